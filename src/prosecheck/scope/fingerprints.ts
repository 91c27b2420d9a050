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
import type { Grounds, JudgeEvidence } from './grounds.ts';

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
  return digestOfData([...(await contentIds({ ...context, cwd: absolute }))]);
}

/**
 * Each file's mode and blob id, as it would be committed now. Git's own ids are the same before and after a commit,
 * and in a checkout with other line endings.
 */
async function contentIds(context: GitContext): Promise<Map<string, string>> {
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
  for (const file of new Set([...nulSeparated(dirty), ...submodules])) {
    const stats = entryAt(path.join(context.cwd, file));
    if (stats?.isFile()) regular.push({ file, mode: stats.mode & 0o100 ? '100755' : '100644' });
    else ids.set(file, stats ? await idOfLinkOrRepository(context, file, stats) : '');
  }
  const names = regular.map(({ file }) => file);
  const blobs = (await gitOnFiles(context, [...noFilters, 'hash-object'], names)).split('\n');
  for (const [index, { file, mode }] of regular.entries()) ids.set(file, `${mode} ${blobs[index]}`);
  const present = [...ids].filter(([, id]) => id !== '');
  return new Map(present.toSorted(([left], [right]) => compareText(left, right)));
}

/** The project's content at one moment. */
export interface Fingerprints {
  /** A digest of a rule's wording and of every file in its scope. */
  of(ruleId: string): string | undefined;
  /** `undefined` when the judge looked at nothing. */
  groundsOf(evidence: JudgeEvidence): Grounds | undefined;
  /** Whether the files behind an earlier verdict are still the same. */
  upholds(grounds: Grounds | undefined): boolean;
}

export async function ruleFingerprintsOf(project: Project, rules: readonly Rule[]): Promise<Fingerprints> {
  // A judge can open a file that the settings keep out of every scope.
  const all = [...(await contentIds(project.git))];
  const ids = all.filter(([file]) => !project.isIgnored(file));
  const digestOf = ({ read, listed }: JudgeEvidence): string => {
    const isUnder = (places: readonly string[], file: string): boolean =>
      places.some((place) => place === '.' || `${file}/`.startsWith(`${place}/`) || place.startsWith(`${file}/`));
    const names = ids.map(([file]) => file).filter((file) => isUnder(listed, file));
    const isRead = (file: string): boolean => read.includes(file) || (isUnder(read, file) && !project.isIgnored(file));
    return digestOfData(
      all.filter(([file]) => isRead(file)),
      names,
    );
  };
  const sharingScope = Map.groupBy(rules, ({ directory, inclusions }) => JSON.stringify([directory, inclusions]));
  const pairs = [...sharingScope.values()].flatMap((sameScope) => {
    const inScope = sameScope[0] && scopeFilter(sameScope[0]);
    const content = digestOfData(ids.filter(([file]) => inScope?.(file)));
    return sameScope.map((rule) => [rule.id, digestOfData(wordingDigestOf(rule), content)] as const);
  });
  const byRule = new Map(pairs);
  return {
    of: (ruleId) => byRule.get(ruleId),
    groundsOf: (evidence) =>
      evidence.read.length + evidence.listed.length > 0 ? { ...evidence, digest: digestOf(evidence) } : undefined,
    upholds: (grounds) => grounds === undefined || digestOf(grounds) === grounds.digest,
  };
}
