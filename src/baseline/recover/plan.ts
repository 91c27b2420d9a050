import type { GitContext } from '../../lib/git/git.ts';
import { plural } from '../../lib/text.ts';
import { UserError } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import { BASELINE_FILE } from '../../model/names.ts';
import type { Outcome } from '../../model/plan.ts';
import { findRoot } from '../../project/root.ts';
import { type Baseline, NO_BASELINE, sizeOf } from '../entry.ts';
import { pairFindings } from '../matching/match.ts';
import type { BaselineUpdate } from '../record-plan.ts';
import { debtOf, debtOfCheck, type DebtRun, isAccountedFor, type RunForDebt } from '../record.ts';
import { baselineCreation } from '../save.ts';
import { baselineAtRef, parseIfValid, readBaselineText } from '../store.ts';
import { convertKeys, convertLeftoverKeys, hasVersion1Keys } from '../version-1.ts';
import { mergeSides, sidesInIndex, sidesInText, unionOf } from './conflict.ts';
import { lastValidVersion } from './history.ts';
import { describeLoss, findLosses } from './lost.ts';

interface Recovery {
  /** `undefined` leaves the file as it is. */
  readonly baseline: Baseline | undefined;
  readonly summary: string;
  readonly broken?: readonly Outcome[];
}

type RunChecks = () => Promise<DebtRun>;

const countEntries = (count: number): string => plural(count, 'entry', 'entries');

async function fromRef(context: GitContext, ref: string, current: Baseline = NO_BASELINE): Promise<Recovery> {
  const { baseline: atRef } = await baselineAtRef(context, ref);
  if (!atRef) throw new UserError(`${ref} has no ${BASELINE_FILE}. Name a commit from "git log -- ${BASELINE_FILE}".`);
  const baseline = await unionOf(context, current, atRef);
  return { baseline, summary: `Restored ${countEntries(sizeOf(baseline) - sizeOf(current))} from ${ref}.` };
}

/** Without a common ancestor, only running the checks can tell which of the two sides' entries were fixed. */
async function fromBothSides(context: GitContext, runChecks: RunChecks, union: Baseline): Promise<Recovery> {
  const { outcomes } = await runChecks();
  const baseline = new Map(union);
  for (const outcome of outcomes.filter(isAccountedFor)) {
    const match = await pairFindings(context, union.get(outcome.check.name) ?? [], debtOf(outcome));
    const { matched, grown, unseen } = convertLeftoverKeys(match);
    baseline.set(outcome.check.name, [
      ...matched.map(([, now]) => now),
      ...grown.map(({ entry }) => entry),
      ...unseen.map(([entry]) => entry),
    ]);
  }
  return { baseline, summary: `Resolved the conflict: ${countEntries(sizeOf(baseline))} of the two sides remain.` };
}

async function fromDamage(context: GitContext, runChecks: RunChecks, text: string | undefined): Promise<Recovery> {
  const staged = await sidesInIndex(context);
  if (staged) {
    const baseline = await mergeSides(context, staged);
    const next = `Run "git add ${BASELINE_FILE}" to mark it resolved.`;
    return {
      baseline,
      summary: `Resolved the conflict: ${countEntries(sizeOf(baseline))}, less what either side fixed. ${next}`,
    };
  }
  const inText = sidesInText(text ?? '');
  if (inText) return fromBothSides(context, runChecks, await mergeSides(context, inText));
  const last = await lastValidVersion(context);
  if (last)
    return { baseline: last.baseline, summary: `Restored ${countEntries(sizeOf(last.baseline))} from ${last.source}.` };
  const next =
    text === undefined
      ? 'Run "checkride baseline" to record one.'
      : 'Mend it by hand, or delete it and run "checkride baseline".';
  throw new UserError(
    `git has no sound version of ${BASELINE_FILE}. In a shallow clone, run "git fetch --unshallow". ${next}`,
  );
}

async function fromLosses(context: GitContext, runChecks: RunChecks, current: Baseline): Promise<Recovery> {
  const { outcomes, broken } = await runChecks();
  const losses = await findLosses(context, current, outcomes);
  if (losses.length === 0) return { baseline: undefined, summary: 'No failing finding has lost its entry.', broken };
  const baseline = new Map(current);
  for (const [check, lost] of losses.flatMap((loss) => [...loss.entries])) {
    baseline.set(check, [...(baseline.get(check) ?? []), ...lost]);
  }
  return { baseline, summary: losses.map((loss) => `Restored ${describeLoss(loss)}.`).join('\n'), broken };
}

/** Runs the checks only if the baseline has version 1 keys, which need their findings before they are written. */
async function readyToWrite(context: GitContext, runChecks: RunChecks, baseline: Baseline): Promise<Baseline> {
  if (!hasVersion1Keys(baseline)) return baseline;
  try {
    const { outcomes } = await runChecks();
    return await convertKeys(context, baseline, (check) => debtOfCheck(outcomes, check));
  } catch (error) {
    // The checks may be unable to start, as when the config is in conflict too. That must not stop the recovery.
    if (error instanceof UserError) return baseline;
    throw error;
  }
}

/** Works out the repaired baseline. It adds only entries that the file, or a version of it in git, already had. */
export async function planRecovery(io: Io, ref: string | undefined, runForDebt: RunForDebt): Promise<BaselineUpdate> {
  let run: Promise<DebtRun> | undefined;
  const runChecks: RunChecks = () => (run ??= runForDebt(io, {}));
  const context = { cwd: findRoot(io.cwd), env: io.env, signal: io.signal };
  const text = readBaselineText(context.cwd);
  const current = await parseIfValid(text);
  const recover = (): Promise<Recovery> => {
    if (ref !== undefined) return fromRef(context, ref, current);
    return current ? fromLosses(context, runChecks, current) : fromDamage(context, runChecks, text);
  };
  const { baseline, summary, broken = [] } = await recover();
  const creation = baseline
    ? baselineCreation(context.cwd, await readyToWrite(context, runChecks, baseline), text)
    : { root: context.cwd, files: [] };
  return { creation, summary: `${summary}\n`, broken };
}
