import path from 'node:path';

import { UserError } from '../../model/errors.ts';
import { diskEntries } from '../fs/disk-names.ts';
import { entryAt } from '../fs/files.ts';
import { compareText } from '../text.ts';
import { EMPTY_VARIABLE, git, type GitContext, nulSeparated, resolveCommit, tryGit } from './git.ts';

export interface Base {
  readonly ref: string;
  /** Where this branch left `ref`. */
  readonly sha: string;
}

export interface Change {
  /** From `cwd`. A rename is a deletion and an addition. */
  readonly file: string;
  readonly status: 'added' | 'modified' | 'deleted';
}

const USUAL_BASES = ['origin/HEAD', 'origin/main', 'origin/master', 'main', 'master'];

async function firstThatExists(context: GitContext, refs: readonly string[]): Promise<Base | undefined> {
  const commits = await Promise.all(refs.map((ref) => resolveCommit(context, ref)));
  return refs.flatMap((ref, index) => (commits[index] ? [{ ref, sha: commits[index] }] : []))[0];
}

/** The merge base of `HEAD` and `ref`, or of the default branch. One that cannot be found is exit 2. */
export async function findBase(context: GitContext, ref?: string): Promise<Base> {
  const tip = await firstThatExists(context, ref === undefined ? USUAL_BASES : [ref, `origin/${ref}`]);
  const sha = tip && (await tryGit(context, 'merge-base', tip.sha, 'HEAD'))?.trim();
  if (tip && sha) return { ref: tip.ref, sha };

  const shallow = await tryGit(context, 'rev-parse', '--is-shallow-repository');
  const wanted = ref === undefined ? `a base (tried ${USUAL_BASES.join(', ')})` : `the base "${ref}"`;
  if (shallow === undefined) {
    throw new UserError(
      `Cannot find ${wanted}: ${context.cwd} is not in a git repository. Run "git init" and commit first.`,
    );
  }
  const next =
    shallow.trim() === 'true'
      ? 'This clone is shallow: run "git fetch --unshallow origin \'+refs/heads/*:refs/remotes/origin/*\'", or set "fetch-depth: 0" on actions/checkout.'
      : 'Fetch it, or name a ref that shares history with HEAD.';
  throw new UserError(`Cannot find ${wanted}. ${next}`);
}

/** Settings that keep git from running the checkout's clean filters when it compares the work tree. */
export async function withoutFilters(context: GitContext): Promise<string[]> {
  const keys = await tryGit(
    context,
    'config',
    '--show-scope',
    '-z',
    '--name-only',
    '--get-regexp',
    String.raw`^filter\.`,
  );
  const fields = nulSeparated(keys ?? '');
  const local = fields.filter((_, index) => index % 2 === 1 && !['global', 'system'].includes(fields[index - 1] ?? ''));
  // `-c` would split a name that holds "=". An empty value is no command, and is false.
  return local.map((key) => `--config-env=${key}=${EMPTY_VARIABLE}`);
}

const STATUS: Readonly<Record<string, Change['status']>> = { A: 'added', D: 'deleted' };

/** Every difference between a commit and the work tree under `cwd`: committed, staged, unstaged or untracked. */
export async function changesSince(
  context: GitContext,
  commit: string,
  skipsSubmoduleEdits: boolean = false,
): Promise<Change[]> {
  const submodules = skipsSubmoduleEdits ? ['--ignore-submodules=dirty'] : [];
  const diff = [
    'diff',
    '--name-status',
    '-z',
    '--no-renames',
    '--no-ext-diff',
    '--relative',
    ...submodules,
    commit,
    '--',
  ];
  const [tracked, untracked] = await Promise.all([
    withoutFilters(context).then((settings) => git(context, ...settings, ...diff)),
    git(context, 'ls-files', '--others', '--exclude-standard', '-z'),
  ]);
  const changes = new Map<string, Change['status']>();
  const fields = nulSeparated(tracked);
  for (let index = 0; index < fields.length; index += 2) {
    changes.set(fields[index + 1] ?? '', STATUS[fields[index] ?? ''] ?? 'modified');
  }
  for (const file of nulSeparated(untracked)) changes.set(file, changes.has(file) ? 'modified' : 'added');
  return [...changes].map(([file, status]) => ({ file, status })).toSorted((a, b) => compareText(a.file, b.file));
}

async function submodulesOf(context: GitContext): Promise<string[]> {
  const entries = nulSeparated(await git(context, 'ls-files', '--stage', '-z'));
  const names = new Set(entries.flatMap((entry) => /^160000 .*?\t(.*)/s.exec(entry)?.[1] ?? []));
  return [...names].filter((name) => entryAt(path.join(context.cwd, name, '.git')));
}

/** The files that differ in a submodule. They are all new when the commit that the base recorded is not at hand. */
async function changedInSubmodule(outer: GitContext, commit: string, submodule: string): Promise<string[]> {
  const context = { ...outer, cwd: path.join(outer.cwd, submodule) };
  const recorded = (await tryGit(outer, 'rev-parse', '--verify', '--quiet', `${commit}:./${submodule}`))?.trim();
  const base =
    (recorded && (await resolveCommit(context, recorded))) ||
    (await git(context, 'hash-object', '-t', 'tree', '/dev/null')).trim();
  return (await filesChangedSince(context, base)).map((file) => `${submodule}/${file}`);
}

/** The files that differ from a commit, as a tool names them: in submodules too, and spelled as they are on disk. */
export async function filesChangedSince(context: GitContext, commit: string): Promise<string[]> {
  // If git itself looked into a submodule, it would run that one's filters.
  const [changes, submodules] = await Promise.all([changesSince(context, commit, true), submodulesOf(context)]);
  const inner = await Promise.all(submodules.map((submodule) => changedInSubmodule(context, commit, submodule)));
  const entryOf = diskEntries(context.cwd);
  const own = changes.flatMap(({ file }) => [file, entryOf(file)?.name ?? file]);
  return [...new Set([...own, ...inner.flat()])].toSorted(compareText);
}
