import { fileAtCommit, type GitContext, nulSeparated, runGit, tryGit } from '../../lib/git/git.ts';
import { BASELINE_FILE } from '../../model/names.ts';
import type { Baseline } from '../entry.ts';
import { usableBaseline } from '../store.ts';

export interface Revision {
  readonly sha: string;
  readonly short: string;
}

/** How far back to look. Git walks every commit to find the few that changed the file, so a run limits that too. */
export interface Depth {
  readonly versions: number;
  readonly commits?: number;
}

export const HINT_DEPTH: Depth = { versions: 10, commits: 1000 };
export const RECOVER_DEPTH: Depth = { versions: 200 };

async function logOf(context: GitContext, ...args: readonly string[]): Promise<Revision[]> {
  const log = await tryGit(context, 'log', '--format=%H %h', '-z', '--ignore-missing', ...args);
  return nulSeparated(log ?? '').map((line) => {
    const [sha = '', short = ''] = line.split(' ');
    return { sha, short };
  });
}

/** The commits that changed the file, newest first. A merge that dropped one side's changes is among them. */
export async function revisionsOf(context: GitContext, { versions, commits }: Depth): Promise<Revision[]> {
  const horizon = commits === undefined ? [] : await logOf(context, '--no-walk', `HEAD~${commits}`, '--');
  const range = ['HEAD', 'MERGE_HEAD', ...horizon.map(({ sha }) => `^${sha}`)];
  const changes = await logOf(
    context,
    '--full-history',
    '--date-order',
    `-n${versions}`,
    ...range,
    '--',
    BASELINE_FILE,
  );
  return [...changes, ...horizon].slice(0, versions);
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

/** The newest version that parses, in the index or in history. */
export async function lastSoundVersion(
  context: GitContext,
): Promise<{ baseline: Baseline; source: string } | undefined> {
  for (const { sha, short } of [{ sha: '', short: 'the index' }, ...(await revisionsOf(context, RECOVER_DEPTH))]) {
    const baseline = await usableBaseline(await fileAtCommit(context, sha, BASELINE_FILE));
    if (baseline) return { baseline, source: short };
  }
  return undefined;
}
