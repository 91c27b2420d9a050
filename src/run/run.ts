import path from 'node:path';

import type { BaselineSession } from '../baseline/session.ts';
import { elapsedMs } from '../lib/clock.ts';
import { isDirectory, statOf } from '../lib/fs/files.ts';
import { UserError } from '../model/errors.ts';
import { type Io, isCi } from '../model/io.ts';
import { BASELINE_FILE } from '../model/names.ts';
import type { Outcome, Plan } from '../model/plan.ts';
import type { Summary } from '../model/summary.ts';
import { turnsDirectoryOf } from '../project/journal.ts';
import { ioAt, resolveRunPaths, type RunPaths } from '../project/run-paths.ts';
import { OldArtifacts } from '../report/artifacts.ts';
import { publishRun } from '../report/publish.ts';
import { exitCodeOf, summarize } from '../report/summary/summarize.ts';
import { showProgress } from '../report/terminal/progress.ts';
import { exclusively } from './exclusive.ts';
import { gitSummaryOf, openSession } from './open.ts';
import { checksToRun, describeRun, type RunRequest, type RunSettings } from './options.ts';
import { runWaves } from './schedule.ts';

export interface CompletedRun {
  readonly exitCode: 0 | 1 | 2;
  readonly summary: Summary;
  readonly outcomes: readonly Outcome[];
  readonly plan: Plan;
  readonly paths: RunPaths;
  /** The text of `digest.md`, if one was written. */
  readonly digest: string | undefined;
}

function concurrencyOf({ concurrency }: RunSettings): number | undefined {
  if (concurrency === undefined || (Number.isInteger(concurrency) && concurrency >= 1)) return concurrency;
  throw new UserError(`--concurrency takes a whole number from 1 up, not "${concurrency}".`);
}

/** A project with no baseline loads none of that code. */
async function openBaseline({ root, stateDir }: RunPaths, { env, signal }: Io): Promise<BaselineSession | undefined> {
  if (!statOf(path.join(root, BASELINE_FILE))) return undefined;
  return (await import('../baseline/session.ts')).BaselineSession.open({ cwd: root, env, signal }, stateDir);
}

const flakyNotes = ({ flaky = [] }: Outcome): string[] =>
  flaky.map(
    (name) =>
      `warning: ${name} is flaky. It has both failed and passed on the same inputs, so its result is not stored.`,
  );

async function runReplacing(old: OldArtifacts, paths: RunPaths, io: Io, request: RunRequest): Promise<CompletedRun> {
  const started = elapsedMs();
  const { session, settings } = await openSession(paths, io, request);
  const { plan } = session;
  old.include(plan.checks);
  const checks = await checksToRun(plan, settings);
  // Git is asked while the checks run. Its error can be dropped, because an interrupt also stops the checks.
  const git = gitSummaryOf(session).catch(() => undefined);

  const baseline = await openBaseline(paths, io);
  const progress = showProgress(checks, io);
  const schedule = {
    concurrency: concurrencyOf(settings),
    bail: settings.bail ?? false,
    progress,
    oldArtifacts: old,
    applyBaseline: (outcome: Outcome) => baseline?.mask(outcome) ?? outcome,
    willRecord: request.willRecord,
  };
  let hints: readonly string[] = [];
  const finished = await runWaves(checks, session, schedule).finally(async () => {
    progress.close();
    await git;
    await session.staged?.dispose();
    hints = session.cache?.close(plan.checks.map(({ name }) => name)) ?? [];
  });

  old.remove();
  const outcomes = finished.map((outcome) => ({ ...outcome, flaky: session.cache?.flaky.get(outcome.check.name) }));
  // Only the gate reads the journal, so it is kept only where a hook has fired.
  const isNews = outcomes.some(({ status, cached }) => status === 'failed' || (status === 'passed' && !cached));
  if (isNews && !paths.isReviewer && !settings.staged && isDirectory(turnsDirectoryOf(paths.root)))
    await (await import('./journal.ts')).addToJournal(outcomes, session);
  const hasBailed = schedule.bail && outcomes.some(({ status }) => status === 'failed');
  const run = describeRun(settings, paths, hasBailed);
  const mayRatchet = request.ratchet !== false && !run.partial && !paths.isReviewer && !isCi(io.env);
  const notes = [
    ...((await baseline?.close(outcomes, mayRatchet)) ?? []),
    ...outcomes.flatMap(flakyNotes),
    ...hints,
    ...plan.drift,
  ];
  const summary = summarize(outcomes, {
    plan,
    run,
    git: await git,
    durationMs: elapsedMs() - started,
  });
  const digest = await publishRun({ summary, outcomes, outDir: paths.outDir, root: paths.root, notes }, settings, io);
  return { exitCode: exitCodeOf(summary, settings.strict), summary, outcomes, plan, paths, digest };
}

/** Does a run for a caller that already holds the lock. */
export function runAt(paths: RunPaths, io: Io, request: RunRequest): Promise<CompletedRun> {
  const old = new OldArtifacts(paths.outDir);
  return runReplacing(old, paths, io, request).finally(() => old.remove());
}

/** Does one whole run: plans, checks, writes `.check/`, and reports on `io.stderr`. */
export function executeRun(io: Io, request: RunRequest): Promise<CompletedRun> {
  const paths = resolveRunPaths(io, request);
  return exclusively(paths, io, (hasWaited) =>
    runAt(paths, ioAt(paths, io), hasWaited ? { ...request, snapshot: undefined } : request),
  );
}
