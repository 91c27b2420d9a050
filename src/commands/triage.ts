import { jsonText } from '../lib/text.ts';
import type { Cause } from '../report/triage.ts';
import type { Command } from './command.ts';
import { type CommandResult, invoke } from './invoke.ts';
import { LAST_RUN_FLAGS, type LastRunOptions } from './run-flags.ts';

export type TriageOptions = LastRunOptions;

/** `causes` is empty after a green run. */
export type TriageResult = CommandResult<{ readonly causes: readonly Cause[] }>;

/** Names the likely root cause of the last run's failures. It runs no check, and exits 0 whatever that run found. */
export function runTriage(options: TriageOptions = {}): Promise<TriageResult> {
  return invoke(options, async (io) => {
    const [{ failuresOf, readLastRun, stalenessNote }, { describeCauses, findCauses }, { shownPath }] =
      await Promise.all([
        import('../report/last-run.ts'),
        import('../report/triage.ts'),
        import('../report/publish.ts'),
      ]);
    const run = await readLastRun(io, options.out);
    const { ok, checks_run: ran, run: scope } = run.summary;
    const causes = findCauses(await failuresOf(run, io));
    const greenNote =
      ran === 0
        ? 'No check ran in the last run, so nothing was verified.'
        : `The last run was green${scope.partial ? ', but partial' : ''}.`;
    const lines = ok ? [greenNote] : describeCauses(causes, shownPath(run.paths.outDir, io.cwd));
    io.stderr.write(`${[...lines, ...stalenessNote(run.editedSince)].join('\n')}\n`);
    if (options.json) io.stdout.write(jsonText({ ok, stale: run.editedSince !== undefined, causes }));
    return { exitCode: 0, causes };
  });
}

export const command: Command<TriageOptions> = {
  about:
    "Name the likely root cause of the last run's failures, and the failures that follow from it. It runs no check.",
  example: 'checkride || checkride triage',
  flags: LAST_RUN_FLAGS,
  run: runTriage,
};
