import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

import { stringify } from 'smol-toml';

import { realPath } from '../lib/fs/files.ts';
import { isInside } from '../lib/fs/paths.ts';
import { isRecord, stringAt, valueAt } from '../lib/unknown.ts';
import type { Env } from '../model/io.ts';
import type { MiseEntry } from './mise-config.ts';
import type { PinContext } from './pin.ts';
import { probe } from './probe.ts';

export interface MiseInstall {
  readonly key: string;
  readonly version: string;
  readonly directory: string;
  readonly binDirs: readonly string[];
}

/** What mise has installed of the tools that a config asks for, or why it would not say. */
export type MiseState =
  { readonly installs: readonly MiseInstall[]; readonly env: unknown } | { readonly error: string };

/** Keeps mise, and any shim of it, from installing or going online. */
export const MISE_OFFLINE = { MISE_AUTO_INSTALL: '0', MISE_OFFLINE: '1', MISE_DISABLE_UPDATE_WARNING: '1' } as const;

function installsIn(listing: unknown, searchPath: string): MiseInstall[] {
  const directories = searchPath.split(path.delimiter).filter((directory) => path.isAbsolute(directory));
  return Object.entries(isRecord(listing) ? listing : {}).flatMap(([key, versions]) => {
    const [first]: unknown[] = [versions].flat();
    const directory = stringAt(first, 'install_path');
    const version = stringAt(first, 'version');
    if (!directory || !version || valueAt(first, 'installed') !== true) return [];
    const binDirs = directories.filter((entry) => isInside(realPath(directory), realPath(entry)));
    return [{ key, version, directory, binDirs: [...new Set(binDirs)] }];
  });
}

async function ask(mise: string, cwd: string, extra: Env, context: PinContext): Promise<MiseState> {
  // MISE_GO_VERSION and its like would outrank the file.
  const inherited = Object.entries(context.env).filter(([name]) => !/^MISE_\w+_VERSION$/.test(name));
  const options = { cwd, env: { ...Object.fromEntries(inherited), ...MISE_OFFLINE, ...extra }, signal: context.signal };
  const [listing, variables] = await Promise.all([
    probe([mise, 'ls', '--current', '--json'], options),
    probe([mise, 'env', '--json'], options),
  ]);
  const error = listing.error ?? variables.error;
  if (error !== undefined) return { error };
  try {
    const env: unknown = JSON.parse(variables.stdout);
    return { installs: installsIn(JSON.parse(listing.stdout), stringAt(env, 'PATH') ?? ''), env };
  } catch {
    return { error: 'its answer is not JSON' };
  }
}

/** Safe mode needs no trust and runs nothing. A version that is a template needs the trusted mode. */
export async function projectState(mise: string, context: PinContext): Promise<MiseState> {
  const safe = await ask(mise, context.cwd, { MISE_SAFE: '1' }, context);
  return 'error' in safe ? ask(mise, context.cwd, {}, context) : safe;
}

/** mise starts at the top of the file system, so it sees this file and none of the repository's. */
export function fileState(mise: string, file: string, context: PinContext): Promise<MiseState> {
  return ask(mise, '/', { MISE_SAFE: '1', MISE_GLOBAL_CONFIG_FILE: file }, context);
}

/** A name and a number, with no option, path or template that could choose other code. */
export function isPlainEntry({ key, version }: MiseEntry): boolean {
  const isPlainKey = /^((core|aqua|github|ubi|conda|cargo|go|npm|pipx|pypi):)?[\w@][\w./-]*$/.test(key);
  return isPlainKey && !key.includes('..') && /^\w[\w.+-]*$/.test(version);
}

/** For a checkout that is not trusted: mise is shown only a copy of its plain entries. */
export async function copiedState(
  mise: string,
  entries: readonly MiseEntry[],
  context: PinContext,
): Promise<MiseState> {
  const directory = fs.mkdtempSync(path.join(tmpdir(), 'checkride-pins-'));
  try {
    const file = path.join(directory, 'mise.toml');
    const plain = entries.filter(isPlainEntry).toReversed();
    fs.writeFileSync(file, stringify({ tools: Object.fromEntries(plain.map(({ key, version }) => [key, version])) }));
    return await fileState(mise, file, context);
  } finally {
    fs.rmSync(directory, { recursive: true, force: true });
  }
}
