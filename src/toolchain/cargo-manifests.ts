import path from 'node:path';

import { tryReadToml } from '../lib/formats/toml.ts';
import { DISK, type FileSource } from '../lib/fs/file-source.ts';
import { matcher } from '../lib/fs/globs.ts';
import { isInside } from '../lib/fs/paths.ts';
import { isRecord, stringAt, stringsIn, valueAt } from '../lib/unknown.ts';

/** A directory with a `Cargo.toml`, and the files under it. */
interface CargoRoot {
  readonly cwd: string;
  readonly files: readonly string[];
}

export function readCargoToml(directory: string, source: FileSource = DISK): unknown {
  return tryReadToml(path.join(directory, 'Cargo.toml'), source);
}

const DEPENDENCY_TABLE = /dependencies$|^(patch|replace)$/;

function dependencyPaths(table: unknown, isDependency: boolean = false): string[] {
  if (!isRecord(table)) return [];
  const own = isDependency ? stringAt(table, 'path') : undefined;
  const nested = Object.entries(table).flatMap(([key, value]) =>
    dependencyPaths(value, isDependency || DEPENDENCY_TABLE.test(key)),
  );
  return own === undefined ? nested : [own, ...nested];
}

function listedMembers(manifest: unknown, { cwd, files }: CargoRoot): string[] {
  const listed = (key: string): string[] =>
    stringsIn(valueAt(manifest, 'workspace', key)).map((entry) => path.normalize(entry).replace(/\/$/, ''));
  const [members, excluded] = [listed('members'), listed('exclude')];
  const matched = files
    .filter((file) => file.endsWith('/Cargo.toml'))
    .map((file) => path.dirname(file))
    .filter(matcher(members))
    .filter((directory) => !excluded.some((entry) => isInside(entry, directory)));
  const named = members.filter((entry) => entry.startsWith('..') || !/[*?[]/.test(entry));
  return [...matched, ...named].map((directory) => path.resolve(cwd, directory));
}

/** Every crate that cargo builds from source here: the root's, the members, and their path dependencies. Absolute. */
export function crateDirectories(scope: CargoRoot): string[] {
  const { cwd } = scope;
  const configured = dependencyPaths(tryReadToml(path.join(cwd, '.cargo/config.toml'))).map((entry) =>
    path.resolve(cwd, entry),
  );
  const directories = new Set([cwd, ...listedMembers(readCargoToml(cwd), scope), ...configured]);
  // A set's iterator also visits what is added on the way.
  for (const directory of directories) {
    for (const entry of dependencyPaths(readCargoToml(directory))) directories.add(path.resolve(directory, entry));
  }
  return [...directories];
}
