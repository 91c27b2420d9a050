import { type HookOptions, readHookCall } from '../agents/hooks/call.ts';
import { startTurn } from '../agents/hooks/dirty.ts';
import type { Command } from './command.ts';
import { HOOK_FLAGS } from './hook-flags.ts';
import { type CommandResult, invoke } from './invoke.ts';

export type DirtyOptions = HookOptions;

export type DirtyResult = CommandResult;

/** Answers the hook that starts a turn: records the tree, for `runGate` with `ifDirty`. */
export function runDirty(options: DirtyOptions = {}): Promise<DirtyResult> {
  return invoke(options, async (io) => {
    const call = await readHookCall(options, io);
    await startTurn(call, io);
    io.stdout.write(`${JSON.stringify(call.client.replies.turnStarted)}\n`);
    return { exitCode: 0 };
  });
}

export const command: Command<DirtyOptions> = {
  about: 'A hook that runs as a turn starts. It records the tree, so that the gate can tell what the turn changed.',
  example: `echo '{"session_id":"a"}' | checkride dirty`,
  flags: HOOK_FLAGS,
  run: runDirty,
};
