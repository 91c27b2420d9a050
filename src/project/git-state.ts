import { withoutFilters } from '../lib/git/changes.ts';
import { type GitContext, nulSeparated, tryGit } from '../lib/git/git.ts';
import type { GitSummary } from '../model/summary.ts';

/** The commit that is checked out, and whether the files under `cwd` differ from it. `undefined` outside git. */
export async function readGitState(context: GitContext): Promise<GitSummary | undefined> {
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
  const status = await tryGit(context, ...(await withoutFilters(context)), ...args);
  if (status === undefined) return undefined;
  const entries = nulSeparated(status);
  const head = entries.map((entry) => /^# branch\.oid ([0-9a-f]+)$/.exec(entry)?.[1]).find(Boolean);
  return { head: head ?? null, dirty: entries.some((entry) => !entry.startsWith('# ')) };
}
