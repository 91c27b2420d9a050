import type { IoOptions } from '../model/io.ts';
import type { Summary } from '../model/summary.ts';
import type { Selection } from '../plan/select.ts';
import type { Command } from './command.ts';
import { type CommandResult, invoke } from './invoke.ts';
import { SELECTION_FLAGS } from './run-flags.ts';

export interface WatchOptions extends IoOptions, Selection {
  readonly concurrency?: number;
  /** Called after each run that finished. */
  readonly onRun?: (summary: Summary) => void;
}

export type WatchResult = CommandResult;

/** Reruns what each save affects, and resolves when `signal` aborts. */
export function runWatch(options: WatchOptions = {}): Promise<WatchResult> {
  return invoke(options, async (io) => {
    await (await import('../run/watch.ts')).watchProject(io, options, options.onRun);
    return { exitCode: 0 };
  });
}

export const command: Command<WatchOptions> = {
  about: 'Run the checks, then rerun what each save affects. It fills the cache, so the next check or gate is a hit.',
  example: 'checkride watch --skip spell',
  flags: { ...SELECTION_FLAGS, concurrency: { type: 'integer', value: 'n', help: 'How many checks run at once' } },
  run: runWatch,
};
