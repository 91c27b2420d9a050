import { type GitContext, resolveCommit } from '../../lib/git/git.ts';
import type { Io } from '../../model/io.ts';
import { GATE_PREFIX } from '../names.ts';
import type { HookCall } from './call.ts';
import { forgetOldTurns, hasEnded, NEW_TURN, readTurn, turnFileOf, type TurnStart } from './turn.ts';
import { readWorktreeState } from './worktree-state.ts';

async function captureTurnStart(context: GitContext): Promise<TurnStart> {
  const time = Date.now();
  const { digest } = await readWorktreeState(context);
  const { storeWorkTree } = await import('./git-tree.ts');
  const [tree, head] = await Promise.all([storeWorkTree(context), resolveCommit(context, 'HEAD')]);
  return { digest, tree, head, time };
}

/** Records the state of the project at the start of a turn, for the gate to compare with. */
export async function startTurn(call: HookCall, io: Io): Promise<void> {
  // Gemini, Copilot and Cursor hand a block back as a prompt, which starts no turn.
  if (call.input.prompt?.trimStart().startsWith(GATE_PREFIX)) return;
  const file = turnFileOf(call);
  const earlier = readTurn(file);
  // An interrupted turn never passed the gate, so its start is kept and its edits are checked with this turn's.
  const uncheckedStart = hasEnded(earlier) ? undefined : earlier.start;
  const start = uncheckedStart ?? (await captureTurnStart({ cwd: call.root, env: io.env, signal: io.signal }));
  file.write({ turn: { ...NEW_TURN, start, asked: uncheckedStart ? earlier.asked : [] } });
  forgetOldTurns(file);
}
