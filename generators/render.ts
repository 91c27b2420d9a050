import fs from 'node:fs';
import path from 'node:path';

import { globbySync } from 'globby';
import Handlebars from 'handlebars';
import nodePlop, { type NodePlopAPI } from 'node-plop';

import { isFile } from '../src/lib/fs/files.ts';
import { compareText, shellWord } from '../src/lib/text.ts';
import { packageRoot } from '../src/model/build.ts';
import { UserError } from '../src/model/errors.ts';
import type { BlockFile } from './model.ts';
import { serialize } from './serialize.ts';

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
  ...Object.keys(Handlebars.helpers),
];

/** Plop's own renderer escapes HTML and blanks unknown names, so templates get a Handlebars that does neither. */
function rendererFor(plop: NodePlopAPI): RenderTemplate {
  const handlebars = Handlebars.create();
  for (const name of CASE_HELPERS) handlebars.registerHelper(name, (text) => plop.getHelper(name)(text));
  // The `log` helper would print on stdout.
  handlebars.unregisterHelper('log');
  handlebars.registerHelper({
    json: (value) => JSON.stringify(value),
    shell: (word) => shellWord(String(word)),
    markdown: (text) => String(text).replaceAll(/[\\`*_[\]<>#&|~]/g, String.raw`\$&`),
    eq: (left, right) => left === right,
  });
  return (template, values) => handlebars.compile(template, { noEscape: true, strict: true })(values);
}

export async function createRenderer(): Promise<RenderTemplate> {
  return rendererFor(await nodePlop());
}

function textsOf(source: BlockFile, inputs: object, render: RenderTemplate): [file: string, text: string][] {
  if ('text' in source) return [[source.path, source.text]];
  if ('data' in source) return [[source.path, serialize(source.path, source.data)]];
  const from = path.join(packageRoot(), source.from);
  const values = { ...inputs, ...source.values };
  const names = isFile(from) ? [''] : globbySync('**', { cwd: from, dot: true });
  if (names.length === 0) throw new Error(`${from} is missing. Reinstall checkride.`);
  return names.map((name) => {
    const file = path.join(from, name);
    const text = fs.readFileSync(file, 'utf8');
    const to = path.posix.join(source.to ?? (name === '' ? path.basename(from) : ''), render(name, values));
    const rendered = file.endsWith('.hbs') ? render(text, values) : text;
    return [to.replace(/\.hbs$/, ''), source.adapt?.(rendered) ?? rendered];
  });
}

/** Renders the sources in memory, as plop actions. When two have the same path, the later one wins. */
export async function renderFiles(sources: readonly BlockFile[], inputs: object): Promise<RenderedFile[]> {
  const plop = await nodePlop();
  const render = rendererFor(plop);
  const files = new Map<string, RenderedFile>();
  const actions = sources.map((source) => async (): Promise<string> => {
    const { starter = false, executable = false } = source;
    const texts = textsOf(source, inputs, render);
    for (const [file, contents] of texts) files.set(file, { path: file, contents, starter, executable });
    return texts.map(([file]) => file).join(', ');
  });
  const { failures } = await plop.setGenerator('files', { prompts: [], actions }).runActions({});
  if (failures[0]) throw new UserError(`A template could not be rendered: ${failures[0].error}`);
  return [...files.values()].toSorted((a, b) => compareText(a.path, b.path));
}
