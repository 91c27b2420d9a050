import path from 'node:path';

import { syntaxOf } from '../lib/formats/syntax.ts';
import { Pairing } from '../lib/pairing.ts';
import type { ProjectVersion } from './project-version.ts';
import { mayBeToolConfig } from './tool-configs.ts';

/** Two versions of a project. The text of each changed source or config file is loaded in both. */
export interface Delta {
  readonly before: ProjectVersion;
  readonly after: ProjectVersion;
  /** The files that were added, edited or deleted. */
  readonly changed: ReadonlySet<string>;
  /** The new path of each renamed file, by its old one. */
  readonly renames: ReadonlyMap<string, string>;
  /** Returns where a path of the earlier version is now. It may be a directory, or a glob under one. */
  moved(file: string): string;
  /** Whether a directory held any file in the earlier version. `exists` asks the same of the later one. */
  existed(directory: string): boolean;
  exists(directory: string): boolean;
}

const MIN_RENAME_SIMILARITY = 0.6;

function directoriesAbove(file: string): string[] {
  const parent = path.posix.dirname(file);
  return parent === '.' || parent === '/' ? ['.'] : [parent, ...directoriesAbove(parent)];
}

function directoryTest({ files }: ProjectVersion): (directory: string) => boolean {
  let directories: Set<string> | undefined;
  return (directory) => (directories ??= new Set([...files].flatMap(directoriesAbove))).has(directory);
}

function findRenames(before: ProjectVersion, after: ProjectVersion, changed: readonly string[]): Map<string, string> {
  const textOf = (file: string): string => before.text(file) ?? after.text(file) ?? '';
  const { pairs } = new Pairing(
    changed.filter((file) => !after.files.has(file)),
    changed.filter((file) => !before.files.has(file)),
  )
    .by((file) => `${path.posix.basename(file)}/${textOf(file)}`)
    .by((file) => textOf(file) || undefined)
    .bySimilarity(textOf, MIN_RENAME_SIMILARITY);
  return new Map(pairs);
}

/** A directory moved when it is gone, and one of its files is now at the same relative path under another. */
function directoryMoves(renames: ReadonlyMap<string, string>, exists: Delta['exists']): Map<string, string> {
  const moves = new Map<string, string>();
  for (const [from, to] of renames) {
    for (const directory of directoriesAbove(from).filter((each) => !exists(each))) {
      const rest = from.slice(directory.length);
      if (to.endsWith(rest)) moves.set(directory, to.slice(0, -rest.length));
    }
  }
  return moves;
}

/** Compares two versions. `candidates` must hold every file that may differ. */
export async function deltaBetween(
  before: ProjectVersion,
  after: ProjectVersion,
  candidates: readonly string[],
): Promise<Delta> {
  const readable = candidates.filter((file) => syntaxOf(file) !== undefined || mayBeToolConfig(file));
  await Promise.all([before.load(readable), after.load(readable)]);
  const changed = candidates.filter((file) => {
    if (!before.files.has(file) && !after.files.has(file)) return false;
    // A file whose text was not loaded is taken to have changed.
    const oldText = before.text(file);
    return oldText === undefined || oldText !== after.text(file);
  });
  const exists = directoryTest(after);
  const renames = findRenames(before, after, changed);
  const moves = new Map([...renames, ...directoryMoves(renames, exists)]);
  return {
    before,
    after,
    changed: new Set(changed),
    renames,
    existed: directoryTest(before),
    exists,
    moved(file) {
      const from = [file, ...directoriesAbove(file)].find((each) => moves.has(each));
      return from === undefined ? file : `${moves.get(from)}${file.slice(from.length)}`;
    },
  };
}
