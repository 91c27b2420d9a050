import { type GitContext, resolveCommit, tryGit } from '../lib/git/git.ts';
import { splitLines } from '../lib/text.ts';

/** Other people's work that has come into this branch. */
export interface MergedRange {
  /** The commit where that work forked from this branch's history. */
  readonly from: string;
  readonly to: string;
}

/** At most this many merged branches are recognized. The rest count as the turn's own work. */
const MAX_TIPS = 8;

/** Matches a reflog line for a commit that was made in this clone, and captures its id. */
const MADE_HERE = /^(\w+) (?:commit|revert|cherry-pick|am|.*: Merge made|.*\((?:pick|reword|squash|fixup|continue)\))/;

async function linesOf(context: GitContext, ...args: string[]): Promise<string[]> {
  return splitLines((await tryGit(context, ...args)) ?? '').filter(Boolean);
}

/** After a switch to another branch, what only the first one had is gone, though nobody deleted it. */
async function leftBehind(context: GitContext, head: string): Promise<MergedRange[]> {
  const [fork = head] = await linesOf(context, 'merge-base', head, 'HEAD');
  if (fork === head) return [];
  // A reset or an amend moves the branch itself, which then no longer holds `head`.
  const branches = await linesOf(context, 'for-each-ref', '--count=1', '--contains', head, 'refs/heads');
  return branches.length > 0 ? [{ from: head, to: fork }] : [];
}

/** Finds the work that was merged, pulled, checked out or rebased onto since `time`, when `head` was current. */
export async function mergedSince(context: GitContext, head: string, time: number): Promise<MergedRange[]> {
  const pending = await resolveCommit(context, 'MERGE_HEAD');
  const range = ['HEAD', ...(pending === undefined ? [] : [pending]), `^${head}`];
  const commits = (await linesOf(context, 'rev-list', '--timestamp', '--parents', ...range, '--')).map((line) => {
    const [seconds = '', id = '', ...parents] = line.split(' ');
    return { id, parents, isEarlier: Number(seconds) < Math.floor(time / 1000) };
  });
  const left = await leftBehind(context, head);
  if (commits.length === 0) return left;

  const [unpublished, reflog] = await Promise.all([
    linesOf(context, 'rev-list', ...range, '--not', '--remotes', '--'),
    linesOf(context, 'reflog', '--max-count=1000', '--format=%H %gs'),
  ]);
  const own = new Set([...unpublished, ...reflog.flatMap((line) => MADE_HERE.exec(line)?.[1] ?? [])]);
  // Without a reflog, a commit that was made here and pushed would look like someone else's.
  const foreign = commits.filter(({ id, isEarlier }) => isEarlier || (reflog.length > 0 && !own.has(id)));
  const foreignParents = new Set(foreign.flatMap(({ parents }) => parents));
  const tips = foreign.filter(({ id }) => !foreignParents.has(id)).slice(0, MAX_TIPS);
  const forks = await Promise.all(tips.map(({ id }) => linesOf(context, 'merge-base', head, id)));
  return [...left, ...tips.map(({ id }, index) => ({ from: forks[index]?.[0] ?? head, to: id }))];
}
