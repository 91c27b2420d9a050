import type { GitContext } from '../lib/git/git.ts';
import type { Creation } from '../model/creation.ts';
import { locationOf } from '../model/finding.ts';
import type { Io } from '../model/io.ts';
import type { Outcome, Plan } from '../model/plan.ts';
import type { Selection } from '../plan/select.ts';
import { findRoot } from '../project/root.ts';
import { absencesOf } from './absent.ts';
import { type BaselineChanges, type BaselineItem, compareBaselines } from './compare.ts';
import { describeChanges, describeSize } from './describe.ts';
import type { Baseline, BaselineEntry } from './entry.ts';
import { storedTextOf } from './matching/located-findings.ts';
import { debtOfCheck, type RunForDebt, withRecorded } from './record.ts';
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

/** The file hides a sensitive message, but whoever records it must see what they accept. */
function inTheClear(item: BaselineItem, outcomes: readonly Outcome[], root: string): BaselineItem {
  const finding = debtOfCheck(outcomes, item.check).find(
    (each) => each.isSensitive && each.file === item.file && item.key.endsWith(storedTextOf(each, root)),
  );
  return finding ? { ...item, key: `${locationOf(finding)}:${finding.rule}:${finding.message}` } : item;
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
  const added = changes.added.map((item, index) =>
    index < SHOWN_CHANGES ? inTheClear(item, outcomes, context.cwd) : item,
  );
  const shown = { ...changes, added };
  const summary = (text === undefined ? '' : describeChanges(shown, SHOWN_CHANGES)) + describeSize(after);
  return { creation: baselineCreation(context.cwd, after, text), summary, broken, ...changes };
}
