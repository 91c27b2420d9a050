import fs from 'node:fs';
import path from 'node:path';

import { digestOfData } from '../../lib/digest.ts';
import { entryAt } from '../../lib/fs/files.ts';
import { withoutFilters } from '../../lib/git/changes.ts';
import { git, type GitContext, nulSeparated, runGit } from '../../lib/git/git.ts';
import { compareText } from '../../lib/text.ts';
import { scopeFilter } from '../filters.ts';
import type { Project } from '../project.ts';
import { type Rule, wordingDigestOf } from '../rules/rule.ts';

const FILES_PER_COMMAND = 500;

/** Runs a git command on a list of files of any length, and joins the output. */
export async function gitOnFiles(
  context: GitContext,
  args: readonly string[],
  files: readonly string[],
): Promise<string> {
  let output = '';
  for (let start = 0; start < files.length; start += FILES_PER_COMMAND) {
    output += await git(
      context,
      '--literal-pathspecs',
      ...args,
      '--',
      ...files.slice(start, start + FILES_PER_COMMAND),
    );
  }
  return output;
}

/** Identifies the content of a symbolic link or a nested repository. Anything else gets an empty id. */
async function idOfLinkOrRepository(context: GitContext, file: string, stats: fs.Stats): Promise<string> {
  const absolute = path.join(context.cwd, file);
  if (stats.isSymbolicLink()) {
    return `120000 ${(await runGit(context, ['hash-object', '--stdin'], fs.readlinkSync(absolute))).stdout.trim()}`;
  }
  if (!stats.isDirectory() || !fs.existsSync(path.join(absolute, '.git'))) return '';
  return digestOfData([...(await contentIds({ ...context, cwd: absolute }, () => false))]);
}

/**
 * Each file's mode and blob id, as it would be committed now. Git's own ids are the same before and after a commit,
 * and in a checkout with other line endings.
 */
async function contentIds(context: GitContext, isIgnored: (file: string) => boolean): Promise<Map<string, string>> {
  const noFilters = await withoutFilters(context);
  const [staged, dirty] = await Promise.all([
    git(context, 'ls-files', '--stage', '-z'),
    git(context, ...noFilters, 'ls-files', '--modified', '--others', '--exclude-standard', '-z'),
  ]);
  // Each row is "<mode> <blob id> <stage>\t<file>".
  const ids = new Map(
    nulSeparated(staged).map((row) => {
      const file = row.slice(row.indexOf('\t') + 1);
      const [mode, blob] = row.split(' ', 2);
      return [file, `${mode} ${blob}`];
    }),
  );
  const regular: { file: string; mode: string }[] = [];
  // Git lists a submodule as modified only when its commit changes, and not for an edit inside it.
  const submodules = [...ids].flatMap(([file, id]) =>
    id.startsWith('160000') && fs.existsSync(path.join(context.cwd, file, '.git')) ? file : [],
  );
  for (const file of new Set([...nulSeparated(dirty), ...submodules].filter((name) => !isIgnored(name)))) {
    const stats = entryAt(path.join(context.cwd, file));
    if (stats?.isFile()) regular.push({ file, mode: stats.mode & 0o100 ? '100755' : '100644' });
    else ids.set(file, stats ? await idOfLinkOrRepository(context, file, stats) : '');
  }
  const names = regular.map(({ file }) => file);
  const blobs = (await gitOnFiles(context, [...noFilters, 'hash-object'], names)).split('\n');
  for (const [index, { file, mode }] of regular.entries()) ids.set(file, `${mode} ${blobs[index]}`);
  const present = [...ids].filter(([file, id]) => id !== '' && !isIgnored(file));
  return new Map(present.toSorted(([left], [right]) => compareText(left, right)));
}

/** Maps each rule's id to a digest of its wording and of every file in its scope. */
export type Fingerprints = ReadonlyMap<string, string>;

export async function ruleFingerprintsOf(project: Project, rules: readonly Rule[]): Promise<Fingerprints> {
  const ids = [...(await contentIds(project.git, project.isIgnored))];
  const sharingScope = Map.groupBy(rules, ({ directory, inclusions }) => JSON.stringify([directory, inclusions]));
  const pairs = [...sharingScope.values()].flatMap((sameScope) => {
    const inScope = sameScope[0] && scopeFilter(sameScope[0]);
    const content = digestOfData(ids.filter(([file]) => inScope?.(file)));
    return sameScope.map((rule) => [rule.id, digestOfData(wordingDigestOf(rule), content)] as const);
  });
  return new Map(pairs);
}
