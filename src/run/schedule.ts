import { throwIfInterrupted } from '../core/errors.ts';
import type { Outcome, PlannedCheck } from '../core/plan.ts';
import { runPool } from '../core/pool.ts';
import { wavesOf } from '../plan/order.ts';
import type { Progress } from '../report/progress.ts';
import { skipped, toolIsMissing } from './outcomes.ts';
import type { Session } from './session.ts';

export interface Schedule {
  readonly concurrency: number;
  /** Stop at the first failure. */
  readonly bail: boolean;
  readonly progress: Progress;
  /** The last word on each outcome, which is the baseline's. */
  readonly review: (outcome: Outcome) => Promise<Outcome> | Outcome;
}

/** Runs the checks wave by wave. The outcomes are in the checks' order, whichever finished first. */
export async function runWaves(
  checks: readonly PlannedCheck[],
  session: Session,
  schedule: Schedule,
): Promise<Outcome[]> {
  const { progress, bail } = schedule;
  const outcomes = new Map<PlannedCheck, Outcome>();
  let hasFailed = false;

  const outcomeOf = async (check: PlannedCheck): Promise<Outcome> => {
    throwIfInterrupted(session.io.signal);
    if (check.skip !== undefined) return skipped(check, check.skip);
    if (bail && hasFailed) return skipped(check, '--bail stopped the run');
    if (check.missing) return toolIsMissing(check, check.missing);
    progress.start(check.name);
    return (await import('./execute.ts')).executeCheck(check, session);
  };
  const settle = async (check: PlannedCheck): Promise<void> => {
    const outcome = await schedule.review(await outcomeOf(check));
    hasFailed ||= outcome.status === 'failed';
    outcomes.set(check, outcome);
    progress.finish(outcome);
  };
  for (const wave of wavesOf(checks)) {
    await runPool(wave, bail ? 1 : schedule.concurrency, settle, ({ exclusive }) => exclusive);
  }
  return checks.flatMap((check) => outcomes.get(check) ?? []);
}
