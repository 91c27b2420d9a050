import type { Miss } from '../cache/miss.ts';
import type { FinishedCheck } from '../cache/record.ts';
import type { Lookup } from '../cache/results.ts';
import type { StoredResult } from '../cache/store/records.ts';
import { runPool } from '../lib/pool.ts';
import { throwIfInterrupted } from '../model/errors.ts';
import type { Outcome, PlannedCheck } from '../model/plan.ts';
import type { SlotName } from '../model/slots.ts';
import { wavesOf } from '../plan/order.ts';
import type { OldArtifacts } from '../report/artifacts.ts';
import type { Progress } from '../report/terminal/progress.ts';
import { needFailed, programIsMissing, skipped } from './outcomes.ts';
import type { Session } from './session.ts';

export interface Schedule {
  /** The default is one check for each core, and at least two. */
  readonly concurrency: number | undefined;
  /** Run one check at a time, in order, and stop at the first failure. */
  readonly bail: boolean;
  readonly progress: Progress;
  readonly oldArtifacts: OldArtifacts;
  /** Masks the findings that the baseline holds, which may turn a failure into a pass. */
  readonly applyBaseline: (outcome: Outcome) => Promise<Outcome> | Outcome;
  /** Whether a failure is about to be grandfathered, and so blocks no dependent. */
  readonly willRecord: ((outcome: Outcome) => boolean) | undefined;
}

/** Estimates, in milliseconds, for the checks that have never run. The longest checks start first. */
const USUAL_DURATIONS: Partial<Record<SlotName, number>> = { test: 1000, spell: 900, lint: 500, docs: 400, types: 300 };

/** Looks a check up in the cache. A result that this run may not use counts as a miss. */
export async function lookUp(check: PlannedCheck, { cache, useCache, changed }: Session): Promise<Lookup> {
  // A stored result with findings is not used, since `--changed` must leave out those in unchanged files.
  const isUnusable = ({ outcome }: StoredResult): boolean =>
    !useCache || (changed !== undefined && !check.isWhole && outcome.findings.length > 0);
  const lookup = await cache?.lookUp(check, isUnusable);
  return lookup && useCache ? lookup : { miss: { reason: 'the cache is off' } };
}

async function runWave(
  wave: readonly PlannedCheck[],
  session: Session,
  schedule: Schedule,
  record: (outcome: Outcome) => Promise<void>,
): Promise<void> {
  const { cache, paths, io, staged } = session;
  const toRun: { check: PlannedCheck; miss: Miss; isOnCopy?: true }[] = [];
  for (const check of wave) {
    throwIfInterrupted(io.signal);
    const place = staged?.placeOf(check);
    if (check.skip !== undefined) await record(skipped(check, check.skip, check.skipCode));
    else if (check.missing) await record(programIsMissing(check, check.missing));
    else if (typeof place === 'object') await record(place);
    else if (place === 'copy') toRun.push({ check, miss: { reason: 'it runs on the staged files' }, isOnCopy: true });
    else {
      const { hit, miss } = await lookUp(check, session);
      const leftOut = miss && staged?.beforeRun(check, miss);
      if (hit) {
        schedule.oldArtifacts.keep(hit.outcome);
        const outcome = hit.restore(paths.outDir);
        await record(staged?.afterHit(outcome, hit.inputs) ?? outcome);
      } else if (leftOut) await record(leftOut);
      else toRun.push({ check, miss });
    }
  }
  if (toRun.length === 0) return;

  schedule.oldArtifacts.remove();
  const concurrency = schedule.concurrency ?? Math.max(2, process.getBuiltinModule('node:os').availableParallelism());
  const { executeCheck } = await import('./execute.ts');
  const ran: FinishedCheck[] = [];
  const run = async ({ check, miss, isOnCopy }: (typeof toRun)[number]): Promise<void> => {
    throwIfInterrupted(io.signal);
    schedule.progress.start(check.name);
    const finished = await executeCheck(check, isOnCopy && staged ? await staged.onCopy(session) : session, miss);
    ran.push(finished);
    await record(staged && !isOnCopy ? staged.afterRun(finished, miss) : finished.outcome);
    // This waits a turn, so that the next check starts first.
    setImmediate(() => cache?.prepare(finished));
  };
  const durationOf = ({ check }: (typeof toRun)[number]): number =>
    cache?.durationOf(check) ?? (check.slot && USUAL_DURATIONS[check.slot]) ?? 100;
  const longestFirst = toRun.toSorted((a, b) => durationOf(b) - durationOf(a));
  try {
    await runPool(longestFirst, concurrency, run, ({ check }) => check.exclusive);
  } finally {
    // The checks that finished before an interrupt are stored too, so that `watch` makes progress between quick saves.
    await cache?.record(ran, !session.useCache);
  }
}

/** A need may write a config or a program, so the later checks take their commands from the plan as it is then. */
function asPlannedIn(latest: ReadonlyMap<string, PlannedCheck> | undefined, check: PlannedCheck): PlannedCheck {
  const { name, skip, needs, wave, isWhole, prepares, shard } = check;
  const current = skip === undefined ? latest?.get(name) : undefined;
  return current ? { ...current, needs, wave, isWhole, prepares, shard } : check;
}

/** Runs the checks wave by wave. The outcomes are in the checks' order, whichever finished first. */
export async function runWaves(
  checks: readonly PlannedCheck[],
  session: Session,
  schedule: Schedule,
): Promise<Outcome[]> {
  const outcomes = new Map<string, Outcome>();
  /** For each check that blocks its dependents, the one that ran and failed. */
  const blockers = new Map<string, string>();
  let hasFailed = false;
  const record = async (raw: Outcome): Promise<void> => {
    const outcome = await schedule.applyBaseline(raw);
    hasFailed ||= outcome.status === 'failed';
    outcomes.set(raw.check.name, outcome);
    if (outcome.status === 'failed' && !schedule.willRecord?.(outcome))
      blockers.set(raw.check.name, outcome.blockedBy ?? raw.check.name);
    schedule.progress.finish(outcome);
  };
  let latest: Map<string, PlannedCheck> | undefined;
  for (const wave of schedule.bail ? checks.map((check) => [check]) : wavesOf(checks)) {
    if (schedule.bail && hasFailed) break;
    const ready: PlannedCheck[] = [];
    for (const check of wave) {
      const need = check.skip === undefined ? check.needs?.find((name) => blockers.has(name)) : undefined;
      if (need === undefined) ready.push(asPlannedIn(latest, check));
      else await record(needFailed(check, need, blockers.get(need) ?? need));
    }
    await runWave(ready, session, schedule, record);
    if (ready.some(({ prepares, skip }) => prepares && skip === undefined))
      latest = new Map((await session.planAgain()).checks.map((check) => [check.name, check]));
  }
  const notReached = (check: PlannedCheck): Outcome =>
    check.skip === undefined
      ? skipped(check, '--bail stopped the run', 'bail')
      : skipped(check, check.skip, check.skipCode);
  return checks.map((check) => outcomes.get(check.name) ?? notReached(check));
}
