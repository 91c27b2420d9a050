import { type BaselineChanges, compareBaselines } from '../baseline/compare.ts';
import { describeChanges, describeSize } from '../baseline/describe.ts';
import type { Baseline } from '../baseline/entry.ts';
import { withRecorded } from '../baseline/record.ts';
import { baselineCreation } from '../baseline/save.ts';
import { readBaselineText, soundBaseline } from '../baseline/store.ts';
import type { Creation } from '../core/creation.ts';
import type { Io } from '../core/io.ts';
import type { Outcome, Plan } from '../core/plan.ts';
import type { Selection } from '../plan/select.ts';
import { findRoot } from '../repo/root.ts';
import { runForDebt } from './debt.ts';

const SHOWN_CHANGES = 10;

export interface RecordSettings extends Selection {
  /** Record just these rules, and leave every other entry as it is. */
  readonly rule?: readonly string[];
}

export interface BaselineUpdate {
  readonly creation: Creation;
  /** What changes, for a person. */
  readonly summary: string;
  /** The checks that kept their entries because they did not finish. */
  readonly broken: readonly Outcome[];
}

function withoutRetiredChecks(baseline: Baseline, { checks }: Plan): Baseline {
  return new Map([...baseline].filter(([name]) => checks.some((check) => check.name === name && check.baselinable)));
}

/** Runs the checks, and works out the baseline that grandfathers what they find. It writes no project file. */
export async function planRecording(
  io: Io,
  { only, skip, include, all, rule }: RecordSettings,
): Promise<BaselineUpdate & BaselineChanges> {
  const context = { cwd: findRoot(io.cwd), env: io.env, signal: io.signal };
  const text = readBaselineText(context.cwd);
  const before = await soundBaseline(text);
  const { plan, outcomes, broken } = await runForDebt(io, { only, skip, include, all });
  const after = await withRecorded(
    context,
    (only ?? skip ?? rule) ? before : withoutRetiredChecks(before, plan),
    outcomes,
    rule,
  );
  const changes = await compareBaselines(context, before, after);
  const summary = (text === undefined ? '' : describeChanges(changes, SHOWN_CHANGES)) + describeSize(after);
  return { creation: baselineCreation(context.cwd, after, text), summary, broken, ...changes };
}
