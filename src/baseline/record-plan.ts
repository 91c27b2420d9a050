import type { GitContext } from '../lib/git/git.ts';
import type { Creation } from '../model/creation.ts';
import type { Io } from '../model/io.ts';
import type { Outcome, Plan } from '../model/plan.ts';
import type { Selection } from '../plan/select.ts';
import { findRoot } from '../project/root.ts';
import { absencesOf } from './absent.ts';
import { type BaselineChanges, compareBaselines } from './compare.ts';
import { describeChanges, describeSize } from './describe.ts';
import type { Baseline, BaselineEntry } from './entry.ts';
import { type RunForDebt, withRecorded } from './record.ts';
import { baselineCreation } from './save.ts';
import { parseOrThrow, readBaselineText } from './store.ts';

const SHOWN_CHANGES = 10;

export interface RecordSettings extends Selection {
  /** Record just these rules, and leave every other entry as it is. */
  readonly rule?: readonly string[];
}

export interface BaselineUpdate {
  readonly creation: Creation;
  /** The text to print about what changes. */
  readonly summary: string;
  /** The checks that kept their entries because they did not finish. */
  readonly broken: readonly Outcome[];
}

/** A check may be missing from the plan only because its files are missing from this checkout. Their entries stay. */
async function withoutRetiredChecks(context: GitContext, baseline: Baseline, { checks }: Plan): Promise<Baseline> {
  const kept = [...baseline].map(async ([name, entries]): Promise<[string, readonly BaselineEntry[]]> => {
    if (checks.some((check) => check.name === name && check.baselinable)) return [name, entries];
    const absences = await absencesOf(context, new Set(entries.map(({ file }) => file)));
    return [name, entries.filter(({ file }) => absences.get(file) === 'left-out')];
  });
  return new Map(await Promise.all(kept));
}

/** Runs the checks, and works out the baseline that grandfathers what they find. It writes no project file. */
export async function planRecording(
  io: Io,
  { only, skip, include, all, rule }: RecordSettings,
  runForDebt: RunForDebt,
): Promise<BaselineUpdate & BaselineChanges> {
  const context = { cwd: findRoot(io.cwd), env: io.env, signal: io.signal };
  const text = readBaselineText(context.cwd);
  const before = await parseOrThrow(text);
  const { plan, outcomes, broken } = await runForDebt(io, { only, skip, include, all });
  const isPartial = Boolean(only ?? skip ?? rule);
  const kept = isPartial ? before : await withoutRetiredChecks(context, before, plan);
  const after = await withRecorded(context, kept, outcomes, rule);
  const changes = await compareBaselines(context, before, after);
  const summary = (text === undefined ? '' : describeChanges(changes, SHOWN_CHANGES)) + describeSize(after);
  return { creation: baselineCreation(context.cwd, after, text), summary, broken, ...changes };
}
