import path from 'node:path';

import type { JsonStyle } from '../lib/formats/json-layout.ts';
import { readJsonc } from '../lib/formats/json.ts';
import { parseYaml } from '../lib/formats/yaml.ts';
import { readText } from '../lib/fs/files.ts';
import { matcher } from '../lib/fs/globs.ts';
import { lineEndingOf } from '../lib/text.ts';
import { stringsIn, valueAt } from '../lib/unknown.ts';
import { readPackageJson } from '../project/package-json.ts';

/** A formatter's own settings, as it spells them. */
interface FormatterSettings {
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

const OVERRIDES = /overrides["']?\s*:\s*\[[^]*\]|^overrides:\s*\n([ -].*\n?)+/m;

/** The first value of a key in JSON, YAML, TOML, INI or a config that is code, which is never run for this. */
function valueIn(text: string, key: string): string | undefined {
  return new RegExp(String.raw`(?<!^\s*(?://|[#;]).*)\b${key}["']?\s*[:=]\s*["']?(\w+)`, 'm').exec(text)?.[1];
}

function fromEditorconfig(root: string, file: string): FormatterSettings {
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

/** The overrides in a formatter's config that apply to a file, the strongest first. */
function overridesFor(config: unknown, file: string): unknown[] {
  const applies = (override: unknown): boolean => {
    const globs = ['files', 'includes', 'include'].flatMap((key) => stringsIn(valueAt(override, key)));
    return [file, path.basename(file)].some(matcher(globs.filter((glob) => /^[^!]/.test(glob))));
  };
  return [valueAt(config, 'overrides')].flat().filter(applies).toReversed();
}

/** A config that is JSON or YAML has its overrides applied. Of one that is code, only the plain settings are read. */
function prettierSettingsIn(text: string, file: string): string {
  try {
    const overrides = overridesFor(parseYaml(text, file), file).map((override) => valueAt(override, 'options'));
    return JSON.stringify(overrides) + text.replace(OVERRIDES, '');
  } catch {
    return text.replace(OVERRIDES, '');
  }
}

/** Looks up the Prettier options for a file, where the project has a config. oxfmt takes the same ones. */
export function prettierOptions(root: string, file: string): ((name: string) => string | undefined) | undefined {
  const inManifest = JSON.stringify(valueAt(readPackageJson(root)?.raw, 'prettier'));
  const oxfmt = readText(path.join(root, '.oxfmtrc.json'))?.concat('\nprintWidth: 100');
  const whole = inManifest ?? PRETTIER_CONFIGS.map((name) => readText(path.join(root, name))).find(Boolean) ?? oxfmt;
  return whole === undefined ? undefined : (name) => valueIn(prettierSettingsIn(whole, file), name);
}

function fromPrettier(root: string, file: string): FormatterSettings | undefined {
  const option = prettierOptions(root, file);
  if (!option) return undefined;
  return {
    indentStyle: { true: 'tab', false: 'space' }[option('useTabs') ?? ''],
    indentWidth: option('tabWidth'),
    lineWidth: option('printWidth'),
    lineEnding: option('endOfLine'),
  };
}

/** Its settings, then what it falls back on: it indents with tabs, and version 1 reads no `.editorconfig`. */
function fromBiome(root: string, file: string, editorconfig: FormatterSettings): FormatterSettings[] | undefined {
  const config = readBiomeConfig(root);
  const tables = [...overridesFor(config, file), config].flatMap((layer) => [
    valueAt(layer, 'json', 'formatter'),
    valueAt(layer, 'formatter'),
  ]);
  if (!config || tables.some((table) => valueAt(table, 'enabled') === false)) return undefined;
  const isFirst = /^\D*1\./.test(readPackageJson(root)?.dependencies['@biomejs/biome'] ?? '');
  const readsEditorconfig = valueAt(config, 'formatter', 'useEditorconfig') ?? !isFirst;
  const defaults = valueAt(config, 'extends') ? [] : [{ indentStyle: 'tab', indentWidth: 2, lineEnding: 'lf' }];
  return [
    ...tables.map((table): FormatterSettings => Object(table)),
    ...(readsEditorconfig ? [editorconfig] : []),
    ...defaults,
  ];
}

function fromExample(text: string): FormatterSettings {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const lineEnding = lineEndingOf(text) === '\n' ? 'lf' : 'crlf';
  return indent.startsWith('\t') ? { indentStyle: 'tab', lineEnding } : { indentWidth: indent.length, lineEnding };
}

/** How the project's formatter would lay out a JSON file, as far as its settings and its `package.json` tell. */
export function jsonStyleOf(root: string, file: string): JsonStyle {
  const editorconfig = fromEditorconfig(root, file);
  const prettier = fromPrettier(root, file);
  const configured = (prettier ? undefined : fromBiome(root, file, editorconfig)) ?? [prettier ?? {}, editorconfig];
  const layers = [...configured, fromExample(readText(path.join(root, 'package.json')) ?? '')];
  const setting = (key: keyof FormatterSettings): unknown => layers.map((layer) => layer[key]).find(Boolean);
  return {
    useTabs: setting('indentStyle') === 'tab',
    indentWidth: Number(setting('indentWidth')) || 2,
    lineWidth: Number(setting('lineWidth')) || 80,
    lineEnding: setting('lineEnding') === 'crlf' ? '\r\n' : '\n',
  };
}
