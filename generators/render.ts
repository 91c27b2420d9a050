import fs from 'node:fs';
import path from 'node:path';

import Handlebars from 'handlebars';

import { isFile, statOf } from '../src/lib/fs/files.ts';
import { compareText, shellWord } from '../src/lib/text.ts';
import { packageRoot } from '../src/model/build.ts';
import { UserError } from '../src/model/errors.ts';
import type { BlockFile } from './model.ts';
import { LINE_WIDTH, serialize } from './serialize.ts';

export interface RenderedFile {
  readonly path: string;
  readonly contents: string;
  readonly starter: boolean;
  readonly executable: boolean;
}

export type RenderTemplate = (template: string, values: object) => string;

const CASE_HELPERS = ['camelCase', 'pascalCase', 'snakeCase', 'kebabCase', 'constantCase'];

export const HELPER_NAMES: readonly string[] = [
  ...CASE_HELPERS,
  'json',
  'shell',
  'markdown',
  'eq',
  'fit',
  ...Object.keys(Handlebars.helpers),
];

/** Plop's own renderer escapes HTML and blanks unknown names, so templates get a Handlebars that does neither. */
function rendererWith(helpers: Handlebars.HelperDeclareSpec = {}): RenderTemplate {
  const handlebars = Handlebars.create();
  // The `log` helper would print on stdout.
  handlebars.unregisterHelper('log');
  handlebars.registerHelper({
    ...helpers,
    json: (value) => JSON.stringify(value),
    shell: (word) => shellWord(String(word)),
    markdown: (text) => String(text).replaceAll(/[\\`*_[\]<>#&|~]/g, String.raw`\$&`),
    eq: (left, right) => left === right,
    // Gives its block if every line fits, and otherwise its `else`, which is how a formatter would break it.
    fit(this: unknown, { fn, inverse }: Handlebars.HelperOptions) {
      const text = fn(this);
      return text.split('\n').every((line) => line.length <= LINE_WIDTH) ? text : inverse(this);
    },
  });
  return (template, values) =>
    template.includes('{{') ? handlebars.compile(template, { noEscape: true, strict: true })(values) : template;
}

/** The renderer of a team's templates, which also have plop's helpers for letter case. */
export async function createRenderer(): Promise<RenderTemplate> {
  const plop = await (await import('node-plop')).default();
  return rendererWith(Object.fromEntries(CASE_HELPERS.map((name) => [name, (text) => plop.getHelper(name)(text)])));
}

function filesUnder(directory: string): string[] {
  const entries = fs.readdirSync(directory, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => !entry.isDirectory())
    .map(({ parentPath, name }) => path.relative(directory, path.join(parentPath, name)));
}

function textsOf(source: BlockFile, inputs: object, render: RenderTemplate): [file: string, text: string][] {
  if ('text' in source) return [[source.path, source.text]];
  if ('data' in source) return [[source.path, serialize(source.path, source.data)]];
  const from = path.join(packageRoot(), source.from);
  const values = { ...inputs, ...source.values };
  if (!statOf(from)) throw new UserError(`${from} is missing. Reinstall checkride.`);
  const names = isFile(from) ? [''] : filesUnder(from);
  return names.map((name) => {
    const file = path.join(from, name);
    const text = fs.readFileSync(file, 'utf8');
    const to = path.posix.join(source.to ?? (name === '' ? path.basename(from) : ''), render(name, values));
    const rendered = file.endsWith('.hbs') ? render(text, values) : text;
    return [to.replace(/\.hbs$/, ''), source.adapt?.(rendered) ?? rendered];
  });
}

/** Renders the sources in memory. When two have the same path, the later one wins. */
export function renderFiles(sources: readonly BlockFile[], inputs: object): RenderedFile[] {
  const render = rendererWith();
  const files = new Map<string, RenderedFile>();
  for (const source of sources) {
    const { starter = false, executable = false } = source;
    for (const [file, contents] of textsOf(source, inputs, render))
      files.set(file, { path: file, contents, starter, executable });
  }
  return [...files.values()].toSorted((a, b) => compareText(a.path, b.path));
}
