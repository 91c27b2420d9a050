import { type HookOptions, readHookCall } from '../agents/hooks/call.ts';
import { denialOf } from '../agents/hooks/protect.ts';
import type { Command } from './command.ts';
import { HOOK_FLAGS } from './hook-flags.ts';
import { type CommandResult, invoke } from './invoke.ts';

export type ProtectOptions = HookOptions;

export type ProtectResult = CommandResult;

/** Answers the hook that runs before an edit: reads the client's payload from `stdin`, and replies on `stdout`. */
export function runProtect(options: ProtectOptions = {}): Promise<ProtectResult> {
  return invoke(options, async (io) => {
    const call = await readHookCall(options, io);
    const denial = denialOf(call);
    const reply = denial === undefined ? {} : call.client.replies.denyEdit(denial);
    io.stdout.write(`${JSON.stringify(reply)}\n`);
    return { exitCode: 0 };
  });
}

export const command: Command<ProtectOptions> = {
  about: "A hook that runs before an agent's edit. It denies one to the baseline, .check/ or .checkride/.",
  example: `echo '{"tool_input":{"file_path":"checkride.baseline.json"}}' | checkride protect`,
  flags: HOOK_FLAGS,
  run: runProtect,
};
