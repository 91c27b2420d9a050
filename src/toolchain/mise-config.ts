import path from 'node:path';

import { readToml } from '../lib/formats/toml.ts';
import { DISK, type FileSource } from '../lib/fs/file-source.ts';
import { splitLines } from '../lib/text.ts';
import { isRecord, stringAt } from '../lib/unknown.ts';
import type { Env } from '../model/io.ts';
import type { ProgramSpec } from '../model/program.ts';
import { packageDirectories, type SearchStart } from '../project/find-upward.ts';

/** One line of a mise file, read as data: nothing in it is evaluated. */
export interface MiseEntry {
  /** The tool's name in the file, such as `go` or `cargo:cargo-machete`. */
  readonly key: string;
  readonly version: string;
  /** Absolute. */
  readonly file: string;
}

interface MiseSearchStart extends SearchStart {
  readonly env: Env;
}

/** Config files without their `.toml`, the one that mise prefers first. */
const CONFIG_STEMS = [
  '.mise',
  'mise',
  'mise/config',
  '.mise/config',
  '.config/mise',
  '.config/mise/mise',
  '.config/mise/config',
];
const FRAGMENT_DIRECTORIES = ['mise/conf.d', '.mise/conf.d', '.config/mise/conf.d'];

function filesIn(directory: string, env: Env, source: FileSource): string[] {
  const profiles = (env['MISE_ENV'] ?? '').split(',').filter(Boolean).toReversed();
  const suffixes = [...profiles.flatMap((name) => [`.${name}.local`, `.${name}`]), '.local', ''];
  const configs = suffixes.flatMap((suffix) => CONFIG_STEMS.map((stem) => `${stem}${suffix}.toml`));
  const fragments = FRAGMENT_DIRECTORIES.flatMap((name) =>
    source
      .list(path.join(directory, name))
      .filter((file) => file.endsWith('.toml'))
      .toReversed()
      .map((file) => path.join(name, file)),
  );
  return [...configs, ...fragments, '.tool-versions']
    .map((name) => path.join(directory, name))
    .filter((file) => source.isFile(file));
}

export function miseEntriesOf(file: string, source: FileSource = DISK): MiseEntry[] {
  if (path.basename(file) === '.tool-versions') {
    return splitLines(source.readText(file) ?? '').flatMap((line) => {
      const [key, version] = line.replace(/#.*/, '').trim().split(/\s+/);
      return key && version ? [{ key, version, file }] : [];
    });
  }
  const tools = readToml(file, source)?.['tools'];
  return Object.entries(isRecord(tools) ? tools : {}).map(([key, value]) => {
    const [first]: unknown[] = [value].flat();
    return { key, version: typeof first === 'string' ? first : (stringAt(first, 'version') ?? 'latest'), file };
  });
}

/** What the repository's own mise files pin, the entry that wins first. A user's global config is no pin. */
export function projectEntries(start: MiseSearchStart): MiseEntry[] {
  const { env, source = DISK } = start;
  return packageDirectories(start)
    .flatMap((directory) => filesIn(directory, env, source))
    .flatMap((file) => miseEntriesOf(file, source));
}

/** Older names that mise still accepts. */
const ALIASES: Readonly<Record<string, string>> = { golang: 'go', nodejs: 'node' };

/** Drops the backend from a mise tool's name, so that `conda:go` is `go` and `aqua:crate-ci/typos` is `typos`. */
export function shortName(key: string): string {
  const name = key.replace(/\[.*/s, '').replace(/^[\w-]+:/, '');
  return name.startsWith('@') ? name : (ALIASES[name] ?? path.posix.basename(name));
}

export function entryFor(spec: ProgramSpec, entries: readonly MiseEntry[]): MiseEntry | undefined {
  const names = new Set([spec.bin, ...(spec.mise ?? []).map(shortName), spec.npm]);
  const entry = entries.find(({ key }) => names.has(shortName(key)));
  return entry?.version === 'system' ? undefined : entry;
}

/** The name of the mise file that pins the tool, which shows that the project uses it. */
export function pinnedByMise(spec: ProgramSpec, start: MiseSearchStart): string | undefined {
  const entry = entryFor(spec, projectEntries(start));
  return entry && path.relative(start.cwd, entry.file);
}
