import type { IoOptions } from '../../model/io.ts';
import type { ReminderStatus } from '../../prosecheck/reminders/status.ts';
import { type Command, JSON_FLAG } from '../command.ts';
import type { CommandResult } from '../invoke.ts';
import { invokeProsecheck, present } from './shared.ts';

export interface ProsecheckStatusOptions extends IoOptions {
  readonly json?: boolean;
}

export type ProsecheckStatusResult = CommandResult<ReminderStatus>;

/** Reports the reminder hooks, the rules that they deliver, and each conversation's count of tool calls. */
export function runProsecheckStatus(options: ProsecheckStatusOptions = {}): Promise<ProsecheckStatusResult> {
  return invokeProsecheck(options, async (io) => {
    const { describeStatus, reminderStatus } = await import('../../prosecheck/reminders/status.ts');
    const status = await reminderStatus(io);
    present(io, options.json, status, describeStatus(status));
    return { exitCode: 0, ...status };
  });
}

export const command: Command<ProsecheckStatusOptions> = {
  about: "Show whether the reminder hooks are installed, the rules they deliver, and each conversation's tool calls.",
  example: 'prosecheck status',
  flags: { json: JSON_FLAG },
  run: runProsecheckStatus,
};
