import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

import { moduleResolve } from 'import-meta-resolve';
import { visit } from 'jsonc-parser';

import { deepMerge } from '../lib/deep-merge.ts';
import { parseJsonc } from '../lib/formats/json.ts';
import { DISK, type FileSource } from '../lib/fs/file-source.ts';
import { ancestorsOf } from '../lib/fs/paths.ts';
import { suggestion } from '../lib/suggest.ts';
import { isRecord, stringsIn, valueAt } from '../lib/unknown.ts';
import { UserError } from '../model/errors.ts';
import { CONFIG_FILE } from '../model/names.ts';
import { isSlot, SLOT_NAMES } from '../model/slots.ts';
import { type CheckEntry, type Checks, Config } from './schema.ts';
import { validate } from './validate.ts';

const MAX_CONFIG_BYTES = 1024 * 1024;
const MAX_EXTENDS_DEPTH = 16;
const MAX_CONFIG_FILES = 100;

/** Names end up in file names, and in comma lists. */
const CHECK_NAME = /^[\p{L}\p{N}_@][^,/\\\p{C}]{0,99}$/u;
const TARGET_NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.-]{0,63}$/u;

export interface LoadedConfig {
  readonly config: Config;
  /** The file that errors name. */
  readonly file: string;
  /** Every file that was read; absolute. */
  readonly files: readonly string[];
  /** Each `extends`, with the file that it names, if that is there. */
  readonly bases: readonly ConfigBase[];
}

export interface ConfigBase {
  readonly specifier: string;
  readonly file: string | undefined;
}

export interface LoadOptions {
  readonly source?: FileSource;
  /** Goes on without a base that cannot be found, such as a package that is not installed. */
  readonly allowsMissingBases?: boolean;
}

function exportedFile(specifier: string, from: string): string {
  try {
    return fileURLToPath(moduleResolve(specifier, pathToFileURL(from), new Set(['node', 'import', 'require'])));
  } catch {
    return '';
  }
}

const isPath = (specifier: string): boolean => /^\.{0,2}\//.test(specifier);

function findBase(specifier: string, from: string, source: FileSource): string | undefined {
  const beside = path.resolve(path.dirname(from), specifier);
  const installed = ancestorsOf(path.dirname(from)).map((directory) => path.join(directory, 'node_modules', specifier));
  const exported = isPath(specifier) ? [] : [exportedFile(specifier, from)].filter((file) => /\.jsonc?$/.test(file));
  const candidates = isPath(specifier) ? [beside] : [...exported, ...installed, beside];
  const found = candidates
    .flatMap((candidate) => [candidate, `${candidate}.json`, path.join(candidate, CONFIG_FILE)])
    .find((file) => source.isFile(file));
  return found && source.realPath(found);
}

function missingBase(specifier: string, from: string): UserError {
  const next = isPath(specifier) ? 'Fix the path.' : 'Install that package, or start a file path with "./".';
  return new UserError(`${from}: "extends" names "${specifier}", which cannot be found. ${next}`);
}

function checkTables({ checks, packs = {}, targets = {} }: Config): [at: string, checks: Checks][] {
  const nested = (key: string, owners: Record<string, { checks?: Checks | undefined }>): [string, Checks][] =>
    Object.entries(owners).map(([name, owner]) => [`${key}.${name}.checks`, owner.checks ?? {}]);
  return [['checks', checks ?? {}], ...nested('packs', packs), ...nested('targets', targets)];
}

const saysWhatToRun = (entry: CheckEntry): boolean => isRecord(entry) && ('command' in entry || 'use' in entry);

/** A misspelled slot must not pass for another check. `customNames` gathers those that any layer has defined. */
function assertNames(config: Config, file: string, customNames: Set<string>): void {
  const entries = checkTables(config).flatMap(([at, checks]) =>
    Object.entries(checks).map(([name, entry]) => ({ at, name, entry })),
  );
  for (const { name, entry } of entries) if (saysWhatToRun(entry)) customNames.add(name);
  for (const { at, name, entry } of entries.filter((candidate) => !isSlot(candidate.name))) {
    if (!CHECK_NAME.test(name)) {
      throw new UserError(
        `${file}: "${at}.${name}" cannot name a check. Start with a letter, and use no comma or slash.`,
      );
    }
    const nearSlot = suggestion(name, SLOT_NAMES);
    if (typeof entry === 'string' ? nearSlot !== '' : !customNames.has(name)) {
      const next = `${nearSlot} Any other check needs a "command", or a tool to "use".`;
      throw new UserError(`${file}: unknown key "${at}.${name}", which is not a slot.${next}`);
    }
  }
  for (const name of Object.keys(config.targets ?? {})) assertTargetName(name, file);
}

/** `source` is the file or command named in the error. */
export function assertTargetName(name: string, source: string): void {
  if (TARGET_NAME.test(name) && !isSlot(name)) return;
  throw new UserError(
    `${source}: "${name}" cannot name a target. Use letters, digits, ".", "_" and "-", and no slot's name.`,
  );
}

/** The second of two equal keys would drop the checks under the first. */
function assertDistinctKeys(text: string, file: string): void {
  const objects: Set<string>[] = [];
  visit(text, {
    onObjectBegin: () => void objects.push(new Set()),
    onObjectEnd: () => void objects.pop(),
    onObjectProperty(key, _offset, _length, line) {
      if (objects.at(-1)?.has(key)) throw new UserError(`${file}:${line + 1}: "${key}" is there twice. Keep one.`);
      objects.at(-1)?.add(key);
    },
  });
}

function readLayer(file: string, source: FileSource): unknown {
  const text = source.readText(file, MAX_CONFIG_BYTES);
  if (text === undefined) {
    if (source.has(file)) throw new UserError(`${file} is a link to nothing. Mend it or delete it.`);
    return undefined;
  }
  const layer = parseJsonc(text, file);
  if (/(?<!\\)\\u0000/.test(text))
    throw new UserError(`${file}: no argument or variable can hold "\\u0000". Remove it.`);
  assertDistinctKeys(text, file);
  return layer;
}

/** Reads a config file and all that it extends. A file that is not there gives the empty config. */
export function loadConfig(file: string, { source = DISK, allowsMissingBases }: LoadOptions = {}): LoadedConfig {
  const files: string[] = [];
  const bases: ConfigBase[] = [];
  const customNames = new Set<string>();
  const layerOver = (below: Config, layer: string, chain: readonly string[]): Config => {
    if (chain.includes(layer)) throw new UserError(`${layer}: "extends" leads back to this file. Break the loop.`);
    if (chain.length > MAX_EXTENDS_DEPTH || files.push(layer) > MAX_CONFIG_FILES) {
      const limits = `${MAX_EXTENDS_DEPTH} levels and ${MAX_CONFIG_FILES} files`;
      throw new UserError(`${file}: "extends" goes past the limit of ${limits}. Flatten it.`);
    }
    const own = readLayer(layer, source);
    let inherited = below;
    for (const specifier of stringsIn(valueAt(own, 'extends'))) {
      const base = findBase(specifier, layer, source);
      if (base === undefined && !allowsMissingBases) throw missingBase(specifier, layer);
      bases.push({ specifier, file: base });
      if (base !== undefined) inherited = layerOver(inherited, base, [...chain, layer]);
    }
    const merged = validate(Config, deepMerge(inherited, own), layer);
    // A missing base may be the one that defines a custom check.
    if (bases.every((base) => base.file !== undefined)) assertNames(merged, layer, customNames);
    return merged;
  };
  return { config: layerOver({}, source.realPath(file), []), file, files, bases };
}
