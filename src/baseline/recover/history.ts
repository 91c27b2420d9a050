import { fileAtCommit, type GitContext, nulSeparated, runGit, tryGit } from '../../lib/git/git.ts';
import { BASELINE_FILE } from '../../model/names.ts';
import type { Baseline } from '../entry.ts';
import { parseIfValid } from '../store.ts';

export interface Revision {
  readonly sha: string;
  readonly short: string;
}

/** How many versions of the baseline file `recover` looks through. */
const MAX_VERSIONS = 200;

/** The commits that changed the baseline file, newest first, including those whose changes a merge dropped. */
export async function revisionsOf(context: GitContext): Promise<Revision[]> {
  const format = ['--format=%H %h', '-z'];
  const walk = ['--full-history', '--date-order', `-n${MAX_VERSIONS}`, '--ignore-missing', 'HEAD', 'MERGE_HEAD'];
  const log = await tryGit(context, 'log', ...format, ...walk, '--', BASELINE_FILE);
  return nulSeparated(log ?? '').map((line) => {
    const [sha = '', short = ''] = line.split(' ');
    return { sha, short };
  });
}

/** Keeps the revisions whose baseline contains any of the strings, so that the others need not be parsed. */
export async function revisionsContaining(
  context: GitContext,
  revisions: readonly Revision[],
  strings: readonly string[],
): Promise<Revision[]> {
  if (revisions.length === 0) return [];
  const grep = ['grep', '-l', '-F', '--no-color', '-f', '-', ...revisions.map(({ sha }) => sha), '--', BASELINE_FILE];
  const { stdout } = await runGit(context, grep, strings.join('\n'));
  return revisions.filter(({ sha }) => stdout.includes(sha));
}

/** Finds the newest version of the baseline that parses, in the index or in history. */
export async function lastValidVersion(
  context: GitContext,
): Promise<{ baseline: Baseline; source: string } | undefined> {
  for (const { sha, short } of [{ sha: '', short: 'the index' }, ...(await revisionsOf(context))]) {
    const baseline = await parseIfValid(await fileAtCommit(context, sha, BASELINE_FILE));
    if (baseline) return { baseline, source: short };
  }
  return undefined;
}
