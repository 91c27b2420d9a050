import path from 'node:path';

import type { Snapshot } from '../../cache/snapshot.ts';
import { statOf } from '../../lib/fs/files.ts';
import { entriesOf } from '../../lib/fs/lenient.ts';
import { type GitContext, resolveCommit } from '../../lib/git/git.ts';
import type { EarlierTests } from '../../model/evidence.ts';
import type { Io } from '../../model/io.ts';
import { OUT_DIR, STATE_DIR } from '../../model/names.ts';
import { TEST_LISTS_DIR } from '../../model/test-list.ts';
import { RunJournal } from '../../project/journal.ts';
import { GATE_PREFIX } from '../names.ts';
import type { HookCall } from './call.ts';
import { forgetOldTurns, hasEnded, NEW_TURN, readTurn, turnFileOf, type TurnStart } from './turn.ts';
import { readWorktreeState } from './worktree-state.ts';

/** After more edits than this, an earlier run says little about the turn's start. */
const MAX_NEWER_FILES = 500;
/** A file's time can lag behind the clock by this much. */
const CLOCK_TICK_MS = 10;

function earlierTests({ root, tree }: Snapshot): EarlierTests[] {
  const directory = path.join(root, OUT_DIR, STATE_DIR, TEST_LISTS_DIR);
  return entriesOf(directory).flatMap(({ name }) => {
    const file = path.join(directory, name);
    const newer = tree.filesNewerThan((statOf(file)?.mtimeMs ?? 0) - CLOCK_TICK_MS);
    if (newer.length > MAX_NEWER_FILES) return [];
    return [{ check: name, tests: new RunJournal(root).addTests(file), newer }];
  });
}

async function captureTurnStart(context: GitContext): Promise<TurnStart> {
  const time = Date.now();
  const { digest, snapshot } = await readWorktreeState(context);
  const { storeWorkTree } = await import('../../project/store-work-tree.ts');
  const [tree, head] = await Promise.all([storeWorkTree(context), resolveCommit(context, 'HEAD')]);
  return { digest, tree, head, time, tests: earlierTests(snapshot) };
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
