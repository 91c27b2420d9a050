import { type Io, isGitHubActions } from '../core/io.ts';
import { writeAtomic } from '../repo/files.ts';
import { annotationLines } from '../report/github.ts';
import { claimReportFile } from '../report/report-file.ts';
import type { RunSettings } from '../run/options.ts';
import { type CompletedRun, executeRun } from '../run/run.ts';
import { annotationsFor, writeJobSummary } from './actions.ts';
import { forTheLog } from './outputs.ts';
import { sarifOf, sarifResultsOf } from './results.ts';

/** A run, and then its results in the forms that CI takes. */
export async function runForCi(io: Io, settings: RunSettings): Promise<CompletedRun> {
  const sarifFile = claimReportFile('--sarif', settings.sarif, io.cwd);
  const run = await executeRun(forTheLog(io), settings);
  const { outcomes, site, summary } = run;
  if (settings.shard !== undefined) (await import('./shard-file.ts')).writeShardFile(run);
  if (sarifFile !== undefined) {
    const results = outcomes.flatMap((outcome) => sarifResultsOf(outcome, site.root));
    writeAtomic(sarifFile, sarifOf(outcomes, results));
  }
  if (isGitHubActions(io.env)) {
    io.stderr.write(annotationLines(annotationsFor(outcomes), site.root));
    // `merge` writes one summary for all the shards.
    if (settings.shard === undefined) writeJobSummary(outcomes, summary, io);
  }
  return run;
}
