import { findWeakenings } from '../guard/guard.ts';
import type { Weakening } from '../guard/weakening.ts';
import { type GitContext, resolveCommit, tryGit } from '../repo/git.ts';
import type { TurnStart } from './turn.ts';

/** What weakened the check since the turn's start, or with no record of it since `HEAD`. It takes git to tell. */
export async function weakeningsSince(start: TurnStart | undefined, context: GitContext): Promise<Weakening[]> {
  const isStored = start?.tree !== undefined && (await tryGit(context, 'cat-file', '-e', start.tree)) !== undefined;
  const tree = isStored ? start.tree : (start?.head ?? (await resolveCommit(context, 'HEAD')));
  return tree === undefined ? [] : findWeakenings(context, { tree, head: start?.head, time: start?.time });
}
