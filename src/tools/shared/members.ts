import path from 'node:path';

import { ancestorsOf, isInside } from '../../lib/fs/paths.ts';

/** One module or crate of a workspace. */
export interface Member {
  /** An absolute path. */
  readonly directory: string;
  /** The directories of the members that it uses. */
  readonly uses: readonly string[];
}

/** The nearest of `directories` that holds a file. */
export function ownerOf(file: string, directories: ReadonlySet<string>): string | undefined {
  return ancestorsOf(path.dirname(file)).find((directory) => directories.has(directory));
}

/**
 * The members that hold a changed file (from `cwd`), and all that depend on them. `undefined` when that is every one,
 * or when a file belongs to none, since any of them may read it.
 */
export function affectedMembers<Each extends Member>(
  members: readonly Each[],
  changed: readonly string[],
  cwd: string,
): Each[] | undefined {
  const directories = new Set(members.map(({ directory }) => directory));
  const affected = new Set(changed.map((file) => ownerOf(path.resolve(cwd, file), directories)));
  if (affected.has(undefined)) return undefined;
  // A set's iterator also visits what is added on the way.
  for (const used of affected) {
    for (const { directory, uses } of members) if (uses.some((each) => each === used)) affected.add(directory);
  }
  const here = members.filter(({ directory }) => isInside(cwd, directory));
  const chosen = here.filter(({ directory }) => affected.has(directory));
  return chosen.length === here.length ? undefined : chosen;
}
