// Looks up settings for an adapter, which must plan and run even when its tool's config is code or is broken.
import { DISK, type FileSource } from '../../lib/fs/file-source.ts';
import { valueAt } from '../../lib/unknown.ts';
import { UserError } from '../../model/errors.ts';
import { isScriptConfig, parseConfig } from './config-reader.ts';

/** A config that exists. It has one of the two fields. */
export interface ToolSettings {
  readonly data?: unknown;
  /** The text of a config that is code or is broken. It is empty when the file cannot be read. */
  readonly unparsedText?: string;
}

type ConfigParser = (text: string, file: string) => unknown;

/** An adapter asks for one config several times, and a long list of words in YAML is slow to parse. */
const lastParsed = new Map<string, { text: string; parse: ConfigParser; data: unknown }>();

/** Reads a config by its absolute path, and leaves its faults for its tool to report. `undefined` when it is absent. */
export function loadSettings(
  file: string,
  source: FileSource = DISK,
  parse: ConfigParser = parseConfig,
): ToolSettings | undefined {
  let text: string | undefined;
  try {
    text = source.readText(file);
    if (text === undefined) return undefined;
    if (isScriptConfig(file)) return { unparsedText: text };
    const last = lastParsed.get(file);
    const data = last?.text === text && last.parse === parse ? last.data : parse(text, file);
    lastParsed.set(file, { text, parse, data });
    return { data };
  } catch (error) {
    if (error instanceof UserError) return { unparsedText: text ?? '' };
    throw error;
  }
}

/** Such a config may set anything, so the cache and `--changed` must assume the worst of it. */
export const isUnparsed = (config: ToolSettings | undefined): boolean => config?.unparsedText !== undefined;

function literalOf(word: string): unknown {
  if (word === 'true' || word === 'false') return word === 'true';
  return /^\d+$/.test(word) ? Number(word) : word;
}

/** The first word of each value that a key has in text, at any depth. It is `''` for a list, a table or a shorthand. */
function guessValuesFromText(text: string, key: string): unknown[] {
  const assigned = String.raw`(?:^|[\s{,"'.])${key}["']?\s*[:=]\s*["']?(\w*)`;
  const shorthand = String.raw`[{,]\s*${key}\s*(?=[,}])`;
  const tomlTable = String.raw`^[ \t]*\[[\w.]*\.${key}[\].]`;
  const withoutComments = text.replaceAll(/(^|\s)(#|\/\/).*/g, '');
  const matches = withoutComments.matchAll(new RegExp(`${assigned}|${shorthand}|${tomlTable}`, 'gm'));
  return [...matches].map(([, word = '']) => literalOf(word));
}

function valuesAt(config: ToolSettings | undefined, keys: readonly string[]): unknown[] {
  if (config?.unparsedText === undefined) return [valueAt(config?.data, ...keys)];
  return guessValuesFromText(config.unparsedText, keys.at(-1) ?? '');
}

/** The value at a path of keys. In an unparsed config it is a guess, which goes by the last key alone. */
export function settingAt(config: ToolSettings | undefined, ...keys: readonly string[]): unknown {
  return valuesAt(config, keys)[0];
}

export function hasSetting(config: ToolSettings | undefined, ...keys: readonly string[]): boolean {
  return settingAt(config, ...keys) !== undefined;
}

export function isTurnedOn(config: ToolSettings | undefined, ...keys: readonly string[]): boolean {
  return valuesAt(config, keys).includes(true);
}

/** Every key of a parsed config with its value, at any depth. */
export function allSettings({ data }: ToolSettings): [key: string, value: unknown][] {
  const settings: [string, unknown][] = [];
  // A set's iterator visits what is added on the way, and only once, though a YAML alias may form a cycle.
  const values = new Set([data]);
  for (const parent of values) {
    if (typeof parent !== 'object' || parent === null) continue;
    for (const [key, value] of Object.entries(parent)) {
      settings.push([key, value]);
      values.add(value);
    }
  }
  return settings;
}

/** The strings that may name a file or a URL which the tool loads. An unparsed config gives its lines instead. */
export function stringsInConfig(config: ToolSettings): string[] {
  if (config.unparsedText !== undefined)
    return config.unparsedText.split('\n').filter((line) => !/^\s*(#|\/\/)|\$schema/.test(line));
  return allSettings(config).flatMap(([key, value]) => (typeof value === 'string' && key !== '$schema' ? value : []));
}
