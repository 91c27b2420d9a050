import path from 'node:path';

import { BaselineSession } from '../baseline/session.ts';
import { statOf } from '../lib/fs/files.ts';
import { UserError } from '../model/errors.ts';
import type { Io } from '../model/io.ts';
import { BASELINE_FILE } from '../model/names.ts';
import type { Outcome } from '../model/plan.ts';
import type { CheckSummary, Summary } from '../model/summary.ts';
import { listFiles } from '../project/list-files.ts';
import { resolveRunPaths, type RunPaths } from '../project/run-paths.ts';
import { artifactStem } from './artifacts.ts';
import { outcomeOf, readArtifact, readSummary, verdictOfArtifact } from './summary/stored.ts';

const EXCERPT_LENGTH = 4096;

/** What the last run left in the output directory. */
export interface LastRun {
  readonly paths: RunPaths;
  readonly summary: Summary;
  /** A file that was saved after the run ended, if there is one. */
  readonly editedSince: string | undefined;
}

export async function readLastRun(io: Io, out: string | undefined): Promise<LastRun> {
  const paths = resolveRunPaths(io, { out });
  const summary = readSummary(paths.outDir);
  if (!summary) throw new UserError(`${paths.outDir} holds no finished run. Run the checks first.`);
  const ended = Date.parse(summary.timestamp) + 1;
  const files = await listFiles({ cwd: paths.root, env: io.env, signal: io.signal });
  const isNewer = (file: string): boolean =>
    file !== BASELINE_FILE && (statOf(path.join(paths.root, file))?.mtimeMs ?? 0) > ended;
  return { paths, summary, editedSince: files.find(isNewer) };
}

export function stalenessNote(editedSince: string | undefined): string[] {
  return editedSince === undefined ? [] : [`warning: ${editedSince} changed after that run. Run the checks again.`];
}

/** Rebuilds the outcomes of the failed checks, with only the findings that the baseline does not hold. */
export async function failuresOf({ paths, summary }: LastRun, { env, signal }: Io): Promise<Outcome[]> {
  const failed = summary.checks.filter(({ ok }) => !ok);
  const baseline =
    failed.length > 0 && statOf(path.join(paths.root, BASELINE_FILE))
      ? await BaselineSession.open({ cwd: paths.root, env, signal }, paths.stateDir)
      : undefined;
  const tail = (check: CheckSummary, stream: string): string =>
    readArtifact(paths.outDir, `${artifactStem(check)}.${stream}.txt`)?.slice(-EXCERPT_LENGTH) ?? '';
  return Promise.all(
    failed.map(async (check) => {
      const findings = verdictOfArtifact(check, paths.outDir, paths.root)?.findings ?? [];
      const outcome = outcomeOf(check, { findings, excerpt: `${tail(check, 'stdout')}\n${tail(check, 'stderr')}` });
      const masked = (await baseline?.mask(outcome)) ?? outcome;
      return Object.assign({}, outcome, { findings: masked.findings.filter(({ gates }) => gates) });
    }),
  );
}
