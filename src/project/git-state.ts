import { readText } from '../lib/fs/files.ts';
import { withoutFilters } from '../lib/git/changes.ts';
import { type GitContext, nulSeparated, tryGit } from '../lib/git/git.ts';
import type { GitSummary } from '../model/summary.ts';
import { findGitRoot, gitDirOf, repositoryOf } from './root.ts';

/** Whether the checkout's git settings may name a filter. Reading them is quicker than asking git. */
function mayHaveFilters(cwd: string): boolean {
  const gitRoot = findGitRoot(cwd);
  if (gitRoot === undefined) return true;
  const settings = readText(`${repositoryOf(gitRoot)}/config`);
  return settings === undefined || /filter|include/i.test(settings + readText(`${gitDirOf(gitRoot)}/config.worktree`));
}

/** The commit that is checked out, and whether the files under `cwd` differ from it. `undefined` outside git. */
export async function readGitState(context: GitContext, isUntrusted: boolean = true): Promise<GitSummary | undefined> {
  // Looking into a submodule would run its own filters.
  const args = [
    'status',
    '--porcelain=v2',
    '--branch',
    '--no-ahead-behind',
    '--ignore-submodules=dirty',
    '-unormal',
    '-z',
    '.',
  ];
  const settings = isUntrusted || mayHaveFilters(context.cwd) ? await withoutFilters(context) : [];
  const status = await tryGit(context, ...settings, ...args);
  if (status === undefined) return undefined;
  const entries = nulSeparated(status);
  const head = entries.map((entry) => /^# branch\.oid ([0-9a-f]+)$/.exec(entry)?.[1]).find(Boolean);
  return { head: head ?? null, dirty: entries.some((entry) => !entry.startsWith('# ')) };
}
