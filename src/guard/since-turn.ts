import type { TurnStart } from '../agents/hooks/turn.ts';
import { type GitContext, resolveCommit, tryGit } from '../lib/git/git.ts';
import type { Weakening } from '../model/weakening.ts';
import { findWeakenings } from './guard.ts';

/** Finds the weakenings since the turn's start, or since `HEAD` if that was not recorded. Without git it finds none. */
export async function weakeningsSince(start: TurnStart | undefined, context: GitContext): Promise<Weakening[]> {
  const isStored = start?.tree !== undefined && (await tryGit(context, 'cat-file', '-e', start.tree)) !== undefined;
  const tree = isStored ? start.tree : (start?.head ?? (await resolveCommit(context, 'HEAD')));
  return tree === undefined ? [] : findWeakenings(context, { tree, head: start?.head, time: start?.time });
}
