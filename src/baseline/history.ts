import { BASELINE_FILE } from '../core/names.ts';
import { fileAtCommit, type GitContext, nulSeparated, runGit, tryGit } from '../repo/git.ts';
import type { Baseline } from './entry.ts';
import { usableBaseline } from './store.ts';

export interface Revision {
  readonly sha: string;
  readonly short: string;
  readonly parents: readonly string[];
}

/** The commits that changed the file, newest first. A merge that dropped one side's changes is among them. */
export async function revisionsOf(context: GitContext, limit: number): Promise<Revision[]> {
  const options = ['--full-history', '--date-order', `--max-count=${limit}`, '--format=%H %h %P', '-z'];
  const log = await tryGit(context, 'log', ...options, '--ignore-missing', 'HEAD', 'MERGE_HEAD', '--', BASELINE_FILE);
  return nulSeparated(log ?? '').map((line) => {
    const [sha = '', short = '', ...parents] = line.trim().split(' ');
    return { sha, short, parents };
  });
}

/** Those of the revisions whose file holds any of the strings. It spares reading the others. */
export async function revisionsHolding(
  context: GitContext,
  revisions: readonly Revision[],
  strings: readonly string[],
): Promise<Revision[]> {
  if (revisions.length === 0) return [];
  const grep = ['grep', '-l', '-F', '--no-color', '-f', '-', ...revisions.map(({ sha }) => sha), '--', BASELINE_FILE];
  const { stdout } = await runGit(context, grep, strings.join('\n'));
  return revisions.filter(({ sha }) => stdout.includes(sha));
}

/** The newest version that parses, in the index or the last `limit` revisions. */
export async function lastSoundVersion(
  context: GitContext,
  limit: number,
): Promise<{ baseline: Baseline; source: string } | undefined> {
  for (const { sha, short } of [{ sha: '', short: 'the index' }, ...(await revisionsOf(context, limit))]) {
    const baseline = await usableBaseline(await fileAtCommit(context, sha, BASELINE_FILE));
    if (baseline) return { baseline, source: short };
  }
  return undefined;
}
