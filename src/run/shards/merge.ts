import path from 'node:path';

import { timestamp } from '../../lib/clock.ts';
import { realPath, writeAtomic } from '../../lib/fs/files.ts';
import { isInside } from '../../lib/fs/paths.ts';
import { UserError } from '../../model/errors.ts';
import { type Io, isGitHubActions } from '../../model/io.ts';
import type { Summary } from '../../model/summary.ts';
import { resolveRunPaths } from '../../project/run-paths.ts';
import { checksOfLastRun, clearArtifacts } from '../../report/artifacts.ts';
import { escapingWorkflowCommands } from '../../report/github/log.ts';
import { writeJobSummary } from '../../report/github/run-report.ts';
import { publishRun, type ReportSettings } from '../../report/publish.ts';
import { claimReportFile } from '../../report/report-file.ts';
import { sarifOf } from '../../report/sarif/results.ts';
import { exitCodeOf } from '../../report/summary/summarize.ts';
import { exclusively } from '../exclusive.ts';
import { mergeChecks } from './merge-checks.ts';
import { readShards, type ShardResult } from './read.ts';
import type { MergedCheck } from './shard-check.ts';

export interface MergeSettings extends ReportSettings {
  /** Where the result goes, in place of `.check/`. */
  readonly out?: string;
  /** The output directory of each shard, or a directory that holds them. */
  readonly directories?: readonly string[];
}

function writeFiles({ files }: MergedCheck, outDir: string): void {
  for (const { name, contents } of files) {
    const destination = path.join(outDir, name);
    if (!isInside(outDir, destination)) throw new UserError(`A shard names the file ${name}, outside its directory.`);
    writeAtomic(destination, contents);
  }
}

function mergedSummary(shards: readonly [ShardResult, ...ShardResult[]], merged: readonly MergedCheck[]): Summary {
  const [{ summary: first }] = shards;
  const { shard: _, ...run } = first.run;
  const checks = merged.map(({ check }) => check);
  const hasBailed = checks.some((check) => check.reason_code === 'bail');
  return {
    ...first,
    timestamp: timestamp(),
    ok: checks.every(({ ok }) => ok),
    checks_run: checks.filter(({ skipped }) => !skipped).length,
    total_duration_ms: Math.max(...shards.map(({ summary }) => summary.total_duration_ms)),
    run: { ...run, partial: Boolean(run.only ?? run.skip ?? run.changed ?? run.static_only) || hasBailed },
    git: first.git && { ...first.git, dirty: shards.some(({ summary }) => summary.git?.dirty) },
    checks,
  };
}

/** Joins the shards of a run into the output directory, as if one machine had run it all. */
export function mergeShards(io: Io, settings: MergeSettings): Promise<{ exitCode: number; summary: Summary }> {
  const paths = resolveRunPaths(io, { out: settings.out });
  const directories = (settings.directories ?? []).map((directory) => path.resolve(io.cwd, directory));
  if (directories.some((directory) => isInside(realPath(directory), paths.outDir))) {
    throw new UserError(`${paths.outDir} is among the shards, so the result cannot go there. Pass --out <dir>.`);
  }
  const sarifFile = claimReportFile('--sarif', settings.sarif, io.cwd);
  return exclusively(paths, io, async () => {
    clearArtifacts(paths.outDir, checksOfLastRun(paths.outDir));
    const shards = readShards(directories);
    const merged = await mergeChecks(shards, paths.root);
    const summary = mergedSummary(shards, merged);
    clearArtifacts(paths.outDir, summary.checks);
    for (const each of merged) writeFiles(each, paths.outDir);

    const outcomes = merged.map(({ outcome }) => outcome);
    await publishRun({ summary, outcomes, outDir: paths.outDir, notes: [] }, settings, escapingWorkflowCommands(io));
    if (sarifFile !== undefined) {
      const results = merged.flatMap(({ sarif }) => sarif);
      writeAtomic(sarifFile, sarifOf(outcomes, results));
    }
    if (isGitHubActions(io.env)) writeJobSummary(outcomes, summary, io);
    return { exitCode: exitCodeOf(summary, settings.strict), summary };
  });
}
