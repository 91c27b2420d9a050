// A file can be missing from this checkout and still be part of the project. No tool has looked at it, so its entries
// are neither fixed nor free to follow a rename.

import path from 'node:path';

import { entryAt } from '../lib/fs/files.ts';
import { type GitContext, nulSeparated, runGit, tryGit } from '../lib/git/git.ts';

/** `left-out` is in a submodule that is not checked out, or outside a sparse checkout. `ignored` may be generated. */
export type Absence = 'left-out' | 'ignored';

/** Lists the submodules, and the files that a sparse checkout leaves out, by their paths from `cwd`. */
async function readIndex(context: GitContext): Promise<{ submodules: string[]; skipped: Set<string> }> {
  const lines = nulSeparated((await tryGit(context, 'ls-files', '-z', '-t', '--stage', '--', ':/')) ?? '');
  // A line is `<tag> <mode> <object> <stage>\t<path>`.
  const pathsOf = (start: RegExp): string[] =>
    lines.filter((line) => start.test(line)).map((line) => line.slice(line.indexOf('\t') + 1));
  return { submodules: pathsOf(/^. 160000 /), skipped: new Set(pathsOf(/^S /)) };
}

async function ignoredAmong(context: GitContext, files: readonly string[]): Promise<string[]> {
  // A path outside the repository would end the command early, and one that starts with a colon would be a pattern.
  const asked = files.filter((file) => !file.startsWith('../')).map((file) => `./${file}\0`);
  if (asked.length === 0) return [];
  const { stdout } = await runGit(context, ['check-ignore', '-z', '--stdin'], asked.join(''));
  return nulSeparated(stdout).map((file) => file.slice('./'.length));
}

async function inSubmodule(context: GitContext, submodule: string, files: string[]): Promise<[string, Absence][]> {
  const cwd = path.resolve(context.cwd, submodule);
  if (!entryAt(path.join(cwd, '.git'))) return files.map((file) => [file, 'left-out']);
  const inside = files.map((file) => file.slice(submodule.length + 1));
  const absences = await absencesOf({ ...context, cwd }, inside);
  return [...absences].map(([file, absence]) => [`${submodule}/${file}`, absence]);
}

/** Says why each of `files` is missing from `cwd`. It omits those that exist, and those that are really gone. */
export async function absencesOf(context: GitContext, files: Iterable<string>): Promise<Map<string, Absence>> {
  const missing = [...files].filter((file) => file !== '' && !entryAt(path.resolve(context.cwd, file)));
  if (missing.length === 0) return new Map();
  const { submodules, skipped } = await readIndex(context);
  const groups = Map.groupBy(missing, (file) => submodules.find((submodule) => file.startsWith(`${submodule}/`)));
  const absences = [...groups].map(async ([submodule, group]): Promise<[string, Absence][]> => {
    if (submodule !== undefined) return inSubmodule(context, submodule, group);
    const ignored = new Set(await ignoredAmong(context, group));
    return group
      .filter((file) => skipped.has(file) || ignored.has(file))
      .map((file) => [file, skipped.has(file) ? 'left-out' : 'ignored']);
  });
  return new Map((await Promise.all(absences)).flat());
}
