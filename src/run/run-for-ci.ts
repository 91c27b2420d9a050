import { writeAtomic } from '../lib/fs/files.ts';
import { type Io, isGitHubActions } from '../model/io.ts';
import { annotationLines } from '../report/github/annotations.ts';
import { escapingWorkflowCommands } from '../report/github/log.ts';
import { annotationsFor, writeJobSummary } from '../report/github/run-report.ts';
import { claimReportFile } from '../report/report-file.ts';
import { sarifOf, sarifResultsOf } from '../report/sarif/results.ts';
import type { RunSettings } from './options.ts';
import { type CompletedRun, executeRun } from './run.ts';

/** Runs the checks, then writes the results in the forms that CI takes: a shard file, SARIF and GitHub's reports. */
export async function runForCi(io: Io, settings: RunSettings): Promise<CompletedRun> {
  const sarifFile = claimReportFile('--sarif', settings.sarif, io.cwd);
  const run = await executeRun(escapingWorkflowCommands(io), settings);
  const { outcomes, paths, summary } = run;
  if (settings.shard !== undefined) (await import('./shards/shard-file.ts')).writeShardFile(run);
  if (sarifFile !== undefined) {
    const results = outcomes.flatMap((outcome) => sarifResultsOf(outcome, paths.root));
    writeAtomic(sarifFile, sarifOf(outcomes, results));
  }
  if (isGitHubActions(io.env)) {
    io.stderr.write(annotationLines(annotationsFor(outcomes), paths.root));
    // `merge` writes one summary for all the shards.
    if (settings.shard === undefined) writeJobSummary(outcomes, summary, io);
  }
  return run;
}
