import fs from 'node:fs';
import path from 'node:path';

import { isFile, readText, realPath } from '../lib/fs/files.ts';
import { entriesAtAnyDepth, isRecord, stringsIn } from '../lib/unknown.ts';
import { UserError } from '../model/errors.ts';
import type { Tool } from '../tools/define-tool.ts';
import type { StaticPolicy } from '../tools/facets.ts';
import { baseNameMatcher } from '../tools/shared/config-names.ts';
import { parseConfig } from '../tools/shared/config-reader.ts';

const MAX_CONFIG_BYTES = 1024 * 1024;
const DATA_FILE = /\.(jsonc?|ya?ml|toml)$/i;
const FETCHES = /^(https?|file|data):/i;

/** Lists git-ignored files too: a checkout decides what git ignores, and tools look for configs without asking git. */
function everythingUnder(directory: string): string[] {
  return fs.readdirSync(directory, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(directory, entry.name);
    return entry.isDirectory() ? everythingUnder(file) : [file];
  });
}

type ConfigKeys = NonNullable<StaticPolicy['configs']>;

/** Looks through the checkout's configs for one tool. */
class Inspection {
  readonly #keys: ConfigKeys;
  readonly #top: string;
  readonly #seen = new Set<string>();

  constructor(keys: ConfigKeys, top: string) {
    this.#keys = keys;
    this.#top = top;
  }

  /** Why the file rules the tool out, if it does. With `keys`, only what is under them is the tool's. */
  objection(file: string, keys: readonly string[] = []): string | undefined {
    if (this.#seen.has(file)) return undefined;
    this.#seen.add(file);
    const name = path.relative(this.#top, file);
    if (!DATA_FILE.test(file) || !DATA_FILE.test(realPath(file))) return `${name} is code`;
    try {
      // A broken package.json among the fixtures is no reason to skip a tool that it cannot name.
      if (keys.length > 0 && !new RegExp(String.raw`${keys.join('|')}|\\`).test(readText(file) ?? '')) return undefined;
      const data = parseConfig(readText(file, MAX_CONFIG_BYTES) ?? '', file);
      const section = keys.length === 0 ? data : keys.map((key) => (isRecord(data) ? data[key] : undefined));
      return entriesAtAnyDepth(section)
        .map(([key, value]) => this.#objectionTo(key, value, file))
        .find(Boolean);
    } catch (error) {
      if (error instanceof UserError || error instanceof RangeError) return `${name} cannot be read as data`;
      throw error;
    }
  }

  #objectionTo(key: string, value: unknown, file: string): string | undefined {
    const { refused, inherits = [] } = this.#keys;
    const name = path.relative(this.#top, file);
    const word = key.toLowerCase().replaceAll(/^.*\.|[-_]/g, '');
    const isUnset = value === false || (Array.isArray(value) && value.length === 0);
    if (refused.includes(word) && !isUnset) return `${name} sets ${key}`;
    if (word === 'path' && stringsIn(value).some((text) => FETCHES.test(text.trim()))) return `${name} names a URL`;
    if (!inherits.includes(word)) return undefined;
    // Biome's name for the root config, which is inspected anyway.
    const bases = stringsIn(value).filter((base) => base !== '//');
    return bases
      .map((base) => {
        // Tools differ on whether a link is followed first, and may read other characters as parts of a URL.
        const candidates = [file, realPath(file)].map((from) => path.resolve(path.dirname(from), base));
        const isPlain = /^[\w.][\w./-]*$/.test(base) && !/\w\/\.\./.test(base) && candidates.every(isFile);
        if (!isPlain) return `${name} inherits from "${base}", which is not a file beside it`;
        return candidates.map((candidate) => this.objection(candidate)).find(Boolean);
      })
      .find(Boolean);
  }
}

function firstObjection(
  { config = {}, staticOnly }: Tool,
  top: string,
  files: () => readonly string[],
): string | undefined {
  if (!staticOnly?.configs) return undefined;
  const { files: own = [], otherFiles = [], packageKeys = [] } = config;
  const inspection = new Inspection(staticOnly.configs, top);
  const isConfig = baseNameMatcher([...own, ...otherFiles, ...(staticOnly.configs.sharedFiles ?? [])]);
  for (const file of files()) {
    // On a file system that ignores case, a tool finds its config under any spelling.
    const name = path.basename(file).toLowerCase();
    const isManifest = name === 'package.json' && packageKeys.length > 0;
    const objection =
      isManifest || isConfig(name) ? inspection.objection(file, isManifest ? packageKeys : []) : undefined;
    if (objection !== undefined) return objection;
  }
  return undefined;
}

/** Returns a function that says why a config in the checkout at `top` rules a tool out. It inspects each tool once. */
export function configInspector(top: string): (tool: Tool) => string | undefined {
  let listed: string[] | undefined;
  const files = (): string[] => (listed ??= everythingUnder(top));
  const inspected = new Map<Tool, string | undefined>();
  return (tool) => {
    if (!inspected.has(tool)) inspected.set(tool, firstObjection(tool, top, files));
    return inspected.get(tool);
  };
}
