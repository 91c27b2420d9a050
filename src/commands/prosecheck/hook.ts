import { readHookInput } from '../../agents/hooks/input.ts';
import type { IoOptions } from '../../model/io.ts';
import { remind } from '../../prosecheck/reminders/hook.ts';
import type { Command } from '../command.ts';
import { invokeProsecheck } from './shared.ts';

export type ProsecheckHookOptions = IoOptions;

export interface ProsecheckHookResult {
  readonly exitCode: 0;
}

/** Answers a reminder hook: reads Claude Code's payload from `stdin`, and writes what is due to `stdout`. */
export async function runProsecheckHook(options: ProsecheckHookOptions = {}): Promise<ProsecheckHookResult> {
  await invokeProsecheck(options, async (io) => {
    const answer = await remind(await readHookInput(options.stdin), io);
    if (answer) io.stdout.write(`${JSON.stringify(answer)}\n`);
    return { exitCode: 0 };
  });
  // Whatever went wrong, a reminder must not get in the agent's way.
  return { exitCode: 0 };
}

export const command: Command = {
  about: 'Does what the hook of "install-hooks" does: counts a tool call, and prints the reminders that are due.',
  example: `echo '{"hook_event_name":"PostToolUse","session_id":"1"}' | prosecheck hook`,
  flags: {},
  run: runProsecheckHook,
};
