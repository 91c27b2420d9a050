import fs from 'node:fs';
import path from 'node:path';

import { readToml } from '../lib/formats/toml.ts';
import { isDirectory, isFile, readText } from '../lib/fs/files.ts';
import { shellLine } from '../lib/text.ts';
import { isRecord, stringAt, valueAt } from '../lib/unknown.ts';
import type { MissingProgram, ResolvedProgram } from '../model/program.ts';
import { findUpward, packageDirectories } from '../project/find-upward.ts';
import type { Pin, PinContext } from './pin.ts';

interface LockedPackage {
  readonly name: string | undefined;
  readonly version: string | undefined;
  /** Where a package that is installed from source lives; absolute. */
  readonly directory: string | undefined;
  readonly raw: unknown;
}

export interface UvLock {
  readonly file: string;
  readonly packages: readonly LockedPackage[];
}

/** The nearest `uv.lock`, which in a workspace is the root's. */
export function readUvLock(start: Pick<PinContext, 'root' | 'cwd'>): UvLock | undefined {
  const file = findUpward(start, 'uv.lock');
  if (file === undefined) return undefined;
  const packages = [readToml(file)?.['package']].flat().map((raw): LockedPackage => {
    const source = ['editable', 'directory', 'virtual'].map((key) => stringAt(raw, 'source', key)).find(Boolean);
    const directory = source && path.resolve(path.dirname(file), source);
    return { name: stringAt(raw, 'name'), version: stringAt(raw, 'version'), directory, raw };
  });
  return { file, packages };
}

/** `uv sync` alone installs only the default groups of one member. */
export function syncCommand({ packages }: UvLock, names: readonly string[]): string {
  const members = packages.filter(({ directory }) => directory !== undefined);
  const holders = (table: string, name: string): string[] =>
    members.flatMap(({ raw }) => {
      const lists = valueAt(raw, table);
      return Object.entries(isRecord(lists) ? lists : {})
        .filter(([, list]) => [list].flat().some((item) => stringAt(item, 'name') === name))
        .map(([key]) => key);
    });
  const choices = names.flatMap((name) => {
    const [groups, [extra]] = [holders('dev-dependencies', name), holders('optional-dependencies', name)];
    if (groups.includes('dev')) return [];
    return groups[0] === undefined ? (extra ? [['--extra', extra]] : []) : [['--group', groups[0]]];
  });
  const flags = [...new Map(choices.map((choice) => [choice.join(' '), choice])).values()].flat();
  return shellLine(['uv', 'sync', '--locked', ...(members.length > 1 ? ['--all-packages'] : []), ...flags]);
}

function sitePackages(environment: string): string[] {
  const lib = path.join(environment, 'lib');
  return (isDirectory(lib) ? fs.readdirSync(lib) : [])
    .map((name) => path.join(lib, name, 'site-packages'))
    .filter(isDirectory);
}

function inEnvironment(bin: string, environment: string): Omit<ResolvedProgram, 'pinSource'> {
  const binDir = path.join(environment, 'bin');
  return { bin, command: [path.join(binDir, bin)], pathDirs: [binDir], env: { VIRTUAL_ENV: environment } };
}

/** A package in `uv.lock`, run from the project's environment. `uv run` is not used, since it installs. */
export const uvLockPin: Pin = async ({ bin, python }, context) => {
  if (python === undefined || context.staticOnly) return undefined;
  const lock = await context.once(`uv.lock:${context.cwd}`, async () => readUvLock(context));
  const versions = lock?.packages.flatMap(({ name, version }) => (name === python && version ? [version] : [])) ?? [];
  if (!lock || versions.length === 0) return undefined;

  const environment = path.resolve(path.dirname(lock.file), context.env['UV_PROJECT_ENVIRONMENT'] ?? '.venv');
  const stores = sitePackages(environment);
  const records = stores.flatMap((store) => fs.readdirSync(store));
  const prefix = `${python.replaceAll('-', '_')}-`;
  const version = records
    .find((name) => name.startsWith(prefix) && name.endsWith('.dist-info'))
    ?.slice(prefix.length, -'.dist-info'.length);
  const program = inEnvironment(bin, environment);
  const missing = (why: string): MissingProgram => ({
    bin,
    missing: `${path.relative(context.root, lock.file)} pins ${python} ${versions.join(' or ')}, but ${why}`,
    install: syncCommand(lock, [python]),
    pinSource: 'uv-lock',
    version: versions[0],
  });
  if (version === undefined || !isFile(program.command[0])) return missing('it is not installed');
  if (!versions.includes(version)) return missing(`${version} is installed`);
  // Installing or removing any package changes its store.
  return { ...program, pinSource: 'uv-lock', version, evidence: [lock.file, ...stores] };
};

/** Where a directory may keep its environment. virtualenv leaves a `.venv` file that names one made elsewhere. */
export function environmentsIn(directory: string): string[] {
  const link = path.join(directory, '.venv');
  const named = isFile(link) ? readText(link)?.trim() : undefined;
  const usual = [named || '.venv', 'venv'].map((name) => path.resolve(directory, name));
  // These names have other uses too.
  const others = ['.env', 'env'].map((name) => path.join(directory, name));
  return [...usual, ...others.filter((candidate) => isFile(path.join(candidate, 'pyvenv.cfg')))];
}

/** A `.venv` that pip or Poetry filled. It pins nothing, and a hook never has it activated, so it stands before `PATH`. */
export const virtualEnvPin: Pin = async ({ bin, python }, context) => {
  if (python === undefined || context.staticOnly || context.requirePins) return undefined;
  const environment = packageDirectories(context)
    .flatMap(environmentsIn)
    .find((candidate) => isFile(path.join(candidate, 'bin', bin)));
  return environment === undefined
    ? undefined
    : { ...inEnvironment(bin, environment), pinSource: 'path', evidence: sitePackages(environment) };
};
