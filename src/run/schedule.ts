import type { Lookup } from '../cache/results.ts';
import { runPool } from '../lib/pool.ts';
import { throwIfInterrupted } from '../model/errors.ts';
import type { Outcome, PlannedCheck } from '../model/plan.ts';
import type { SlotName } from '../model/slots.ts';
import { wavesOf } from '../plan/order.ts';
import type { Progress } from '../report/terminal/progress.ts';
import { skipped, toolIsMissing } from './outcomes.ts';
import type { Session } from './session.ts';

export interface Schedule {
  readonly concurrency: number;
  /** Run one check at a time, in order, and stop at the first failure. */
  readonly bail: boolean;
  readonly progress: Progress;
  /** The last word on each outcome, which is the baseline's. */
  readonly review: (outcome: Outcome) => Promise<Outcome> | Outcome;
}

/** Stands in, in milliseconds, for the duration of a check that has not run yet. */
const USUAL_DURATIONS: Partial<Record<SlotName, number>> = { test: 1000, spell: 900, lint: 500, docs: 400, types: 300 };

/** What the cache has for a check, if this run may use it. */
export async function lookUp(check: PlannedCheck, { cache, useCache, changed }: Session): Promise<Lookup> {
  const lookup = await cache?.lookUp(check);
  if (!lookup || !useCache) return { miss: { reason: 'the cache is off' } };
  if (!changed) return lookup;
  // Findings in files that did not change are no part of a narrowed run.
  return lookup.hit?.outcome.findings.length === 0
    ? lookup
    : { miss: { reason: lookup.miss?.reason ?? '--changed narrows it' } };
}

async function runWave(
  wave: readonly PlannedCheck[],
  session: Session,
  schedule: Schedule,
  settle: (outcome: Outcome) => Promise<void>,
): Promise<void> {
  const { cache, paths, io } = session;
  const toRun: { check: PlannedCheck; lookup: Lookup }[] = [];
  for (const check of wave) {
    throwIfInterrupted(io.signal);
    if (check.skip !== undefined) await settle(skipped(check, check.skip, check.skipCode));
    else if (check.missing) await settle(toolIsMissing(check, check.missing));
    else {
      const lookup = await lookUp(check, session);
      if (lookup.hit) await settle(lookup.hit.restore(paths.outDir));
      else toRun.push({ check, lookup });
    }
  }
  if (toRun.length === 0) return;

  const { executeCheck } = await import('./execute.ts');
  const ran: Outcome[] = [];
  const run = async ({ check, lookup }: (typeof toRun)[number]): Promise<void> => {
    throwIfInterrupted(io.signal);
    schedule.progress.start(check.name);
    const outcome = await executeCheck(check, session, lookup.miss?.since);
    ran.push(outcome);
    await settle(outcome);
  };
  const durationOf = ({ check }: (typeof toRun)[number]): number =>
    cache?.durationOf(check) ?? (check.slot && USUAL_DURATIONS[check.slot]) ?? 100;
  const longestFirst = toRun.toSorted((a, b) => durationOf(b) - durationOf(a));
  try {
    await runPool(longestFirst, schedule.concurrency, run, ({ check }) => check.exclusive);
  } finally {
    // What finished before an interrupt is kept too, which is how `watch` gets ahead of quick saves.
    await (session.useCache ? cache?.storeResults(ran) : cache?.dropContradicted(ran));
  }
}

/** Runs the checks wave by wave. The outcomes are in the checks' order, whichever finished first. */
export async function runWaves(
  checks: readonly PlannedCheck[],
  session: Session,
  schedule: Schedule,
): Promise<Outcome[]> {
  const outcomes = new Map<PlannedCheck, Outcome>();
  let hasFailed = false;
  const settle = async (raw: Outcome): Promise<void> => {
    const outcome = await schedule.review(raw);
    hasFailed ||= outcome.status === 'failed';
    outcomes.set(raw.check, outcome);
    schedule.progress.finish(outcome);
  };
  for (const wave of schedule.bail ? checks.map((check) => [check]) : wavesOf(checks)) {
    if (!schedule.bail || !hasFailed) await runWave(wave, session, schedule, settle);
  }
  const notReached = (check: PlannedCheck): Outcome =>
    check.skip === undefined
      ? skipped(check, '--bail stopped the run', 'bail')
      : skipped(check, check.skip, check.skipCode);
  return checks.map((check) => outcomes.get(check) ?? notReached(check));
}
