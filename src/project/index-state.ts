import path from 'node:path';

import { git, type GitContext, nulSeparated } from '../lib/git/git.ts';
import { UserError } from '../model/errors.ts';
import type { Io } from '../model/io.ts';
import { findGitRoot } from './root.ts';

/** How the index stands between `HEAD` and the work tree. Paths are from the project root. */
export interface IndexState {
  /** Runs git at the top of the checkout, on the index that a commit would record. */
  readonly git: GitContext;
  /** What a commit would add, change or delete. */
  readonly staged: readonly string[];
  /** What the work tree has otherwise than the index, untracked files included. */
  readonly unstaged: readonly string[];
}

export async function readIndexState(root: string, { env, signal }: Pick<Io, 'env' | 'signal'>): Promise<IndexState> {
  const top = findGitRoot(root);
  if (top === undefined) throw new UserError(`--staged needs git, but ${root} is in no repository. Run "git init".`);
  // `git commit --all` and `git commit <path>` give their hooks an index of their own.
  const indexFile = env['GIT_INDEX_FILE'] ? path.resolve(top, env['GIT_INDEX_FILE']) : undefined;
  const context = { cwd: top, env, signal, indexFile };
  const listed = await git(context, 'status', '--porcelain=v1', '-z', '--no-renames', '--untracked-files=all');
  const entries = nulSeparated(listed).map((entry) => ({
    status: entry.slice(0, 2),
    file: path.relative(root, path.join(top, entry.slice(3))),
    // Git names an untracked repository, such as an agent's worktree, as a directory.
    isOtherCheckout: entry.endsWith('/'),
  }));
  const conflict = entries.find(({ status }) => /U|AA|DD/.test(status));
  if (conflict) throw new UserError(`${conflict.file} has a merge conflict. Resolve it and stage it first.`);
  return {
    git: context,
    staged: entries
      .filter(({ status, file }) => /^[^ ?]/.test(status) && !file.startsWith('../'))
      .map(({ file }) => file),
    unstaged: entries
      .filter(({ status, isOtherCheckout }) => status[1] !== ' ' && !isOtherCheckout)
      .map(({ file }) => file),
  };
}
