import { jsonText } from '../lib/text.ts';
import type { QaSection } from '../report/qa/qa.ts';
import type { Command } from './command.ts';
import { type CommandResult, invoke } from './invoke.ts';
import { LAST_RUN_FLAGS, type LastRunOptions } from './run-flags.ts';

export type QaOptions = LastRunOptions;

export type QaResult = CommandResult<{ readonly sections: readonly QaSection[] }>;

/** Summarizes the last run's coverage, mutation, duplication and complexity results. It runs no check. */
export function runQa(options: QaOptions = {}): Promise<QaResult> {
  return invoke(options, async (io) => {
    const [{ readLastRun, stalenessNote }, { assess, describeSections }] = await Promise.all([
      import('../report/last-run.ts'),
      import('../report/qa/qa.ts'),
    ]);
    const run = await readLastRun(io, options.out);
    const sections = assess(run);
    io.stderr.write(`${[...describeSections(sections), ...stalenessNote(run.editedSince)].join('\n')}\n`);
    if (options.json) io.stdout.write(jsonText({ stale: run.editedSince !== undefined, sections }));
    return { exitCode: 0, sections };
  });
}

export const command: Command<QaOptions> = {
  about:
    "Summarize the last run's coverage, mutation, duplication and complexity results, worst places first.\nIt runs no check.",
  example: 'checkride --include dupes,health; checkride qa',
  flags: LAST_RUN_FLAGS,
  run: runQa,
};
