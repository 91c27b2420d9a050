import path from 'node:path';

import { lineEndingOf } from '../core/text.ts';
import { valueAt } from '../core/unknown.ts';
import { readText } from './files.ts';
import { matcher } from './globs.ts';
import { readJsonc } from './json.ts';
import { readPackageJson } from './package-json.ts';

export interface JsonStyle {
  readonly useTabs: boolean;
  readonly indentWidth: number;
  readonly lineWidth: number;
  readonly lineEnding: string;
}

/** A formatter's own settings, as it spells them. */
interface Settings {
  readonly indentStyle?: unknown;
  readonly indentWidth?: unknown;
  readonly lineWidth?: unknown;
  readonly lineEnding?: unknown;
}

const CODE = ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'];

/** In the order that Prettier looks for them, after `package.json`. */
export const PRETTIER_CONFIGS: readonly string[] = [
  '.prettierrc',
  ...['json', 'yaml', 'yml', 'json5', ...CODE, 'toml'].map((extension) => `.prettierrc.${extension}`),
  ...CODE.map((extension) => `prettier.config.${extension}`),
];

export const BIOME_CONFIGS: readonly string[] = ['biome.json', 'biome.jsonc', '.biome.json', '.biome.jsonc'];

export function readBiomeConfig(directory: string): unknown {
  return BIOME_CONFIGS.map((name) => readJsonc(path.join(directory, name))).find(Boolean);
}

/** The first value of a key in JSON, YAML, TOML, INI or a config that is code, which is never run for this. */
function valueIn(text: string, key: string): string | undefined {
  return new RegExp(String.raw`(?<!^\s*(?://|[#;]).*)\b${key}["']?\s*[:=]\s*["']?(\w+)`, 'm').exec(text)?.[1];
}

function fromEditorconfig(root: string, file: string): Settings {
  const sections = (readText(path.join(root, '.editorconfig')) ?? '').split(/^(?=\[)/m).filter((section) => {
    const glob = /^\[(.+)\]/.exec(section)?.[1];
    return glob !== undefined && matcher([glob])(path.basename(file));
  });
  const text = sections.toReversed().join('\n');
  return {
    indentStyle: valueIn(text, 'indent_style'),
    indentWidth: valueIn(text, 'indent_size'),
    lineWidth: valueIn(text, 'max_line_length'),
    lineEnding: valueIn(text, 'end_of_line'),
  };
}

/** oxfmt takes the same options. */
function fromPrettier(root: string): Settings | undefined {
  const inManifest = JSON.stringify(valueAt(readPackageJson(root)?.raw, 'prettier'));
  const oxfmt = readText(path.join(root, '.oxfmtrc.json'))?.concat('\nprintWidth: 100');
  const whole = inManifest ?? PRETTIER_CONFIGS.map((name) => readText(path.join(root, name))).find(Boolean) ?? oxfmt;
  const text = whole?.replace(/overrides["']?\s*:\s*\[[^]*\]/, '');
  if (text === undefined) return undefined;
  return {
    indentStyle: { true: 'tab', false: 'space' }[valueIn(text, 'useTabs') ?? ''],
    indentWidth: valueIn(text, 'tabWidth'),
    lineWidth: valueIn(text, 'printWidth'),
    lineEnding: valueIn(text, 'endOfLine'),
  };
}

/** Its settings, then what it falls back on: it indents with tabs, and version 1 reads no `.editorconfig`. */
function fromBiome(root: string, editorconfig: Settings): Settings[] | undefined {
  const config = readBiomeConfig(root);
  const tables = [valueAt(config, 'json', 'formatter'), valueAt(config, 'formatter')];
  if (!config || tables.some((table) => valueAt(table, 'enabled') === false)) return undefined;
  const isFirst = /^\D*1\./.test(readPackageJson(root)?.dependencies['@biomejs/biome'] ?? '');
  const readsEditorconfig = valueAt(config, 'formatter', 'useEditorconfig') ?? !isFirst;
  const defaults = valueAt(config, 'extends') ? [] : [{ indentStyle: 'tab', indentWidth: 2, lineEnding: 'lf' }];
  return [...tables.map((table): Settings => Object(table)), ...(readsEditorconfig ? [editorconfig] : []), ...defaults];
}

function fromExample(text: string): Settings {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const lineEnding = lineEndingOf(text) === '\n' ? 'lf' : 'crlf';
  return indent.startsWith('\t') ? { indentStyle: 'tab', lineEnding } : { indentWidth: indent.length, lineEnding };
}

/** How the project's formatter would lay out a JSON file, as far as its settings and its `package.json` tell. */
export function jsonStyleOf(root: string, file: string): JsonStyle {
  const editorconfig = fromEditorconfig(root, file);
  const prettier = fromPrettier(root);
  const configured = (prettier ? undefined : fromBiome(root, editorconfig)) ?? [prettier ?? {}, editorconfig];
  const layers = [...configured, fromExample(readText(path.join(root, 'package.json')) ?? '')];
  const setting = (key: keyof Settings): unknown => layers.map((layer) => layer[key]).find(Boolean);
  return {
    useTabs: setting('indentStyle') === 'tab',
    indentWidth: Number(setting('indentWidth')) || 2,
    lineWidth: Number(setting('lineWidth')) || 80,
    lineEnding: setting('lineEnding') === 'crlf' ? '\r\n' : '\n',
  };
}

export function indentOf({ useTabs, indentWidth }: JsonStyle): string {
  return useTabs ? '\t' : ' '.repeat(indentWidth);
}

const LIST_OF_SCALARS = /^([ \t]*)(.*)\[\n((?:\1[ \t]+[^\s[\]{].*\n)+)\1\](,?)$/gm;

/** JSON as Prettier and Biome lay it out: a short list stays on one line, but for in `package.json`. */
export function layOutJson(data: unknown, file: string, style: JsonStyle): string {
  const text = `${JSON.stringify(data, null, indentOf(style))}\n`;
  const joined = text.replaceAll(
    LIST_OF_SCALARS,
    (whole, indent: string, key: string, items: string, comma: string) => {
      const line = `${indent}${key}[${items.trim().replaceAll(/\n\s*/g, ' ')}]${comma}`;
      const width = line.replaceAll('\t', ' '.repeat(style.indentWidth)).length;
      return width <= style.lineWidth && path.basename(file) !== 'package.json' ? line : whole;
    },
  );
  return joined.replaceAll('\n', style.lineEnding);
}
