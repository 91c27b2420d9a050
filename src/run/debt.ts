import { type DebtRun, isAccountedFor } from '../baseline/record.ts';
import { UserError } from '../model/errors.ts';
import type { Io } from '../model/io.ts';
import type { Plan, PlannedCheck } from '../model/plan.ts';
import { selectChecks, type Selection } from '../plan/select.ts';
import { executeRun } from './run.ts';

/** Whether a check may write files that the other checks read. */
const preparesOthers = ({ order, slot }: PlannedCheck): boolean => order === 'first' || slot === 'build';

/** Runs the checks whose findings can be grandfathered, and prints no report. It never ratchets. */
export async function runForDebt(io: Io, selection: Selection): Promise<DebtRun> {
  let isAnnounced = false;
  const refine = (plan: Plan): Selection => {
    const active = selectChecks(plan.checks, selection).filter(({ skip }) => skip === undefined);
    const names = active.filter((check) => check.baselinable || preparesOthers(check)).map(({ name }) => name);
    if (!active.some(({ baselinable }) => baselinable)) {
      const which =
        active.length === 0
          ? 'No check would run'
          : `${active.map(({ name }) => name).join(', ')} cannot be grandfathered`;
      throw new UserError(
        `${which}: a baseline holds only the findings of linters and other analysers, and of custom checks that set "findings". See "checkride --list".`,
      );
    }
    if (!isAnnounced) io.stderr.write(`Running ${names.join(', ')}.\n`);
    isAnnounced = true;
    // A slot's name also stands for the other checks in that slot.
    return { only: names, skip: selection.skip };
  };
  const run = await executeRun({ ...io, stderr: { write: () => {} } }, { refine });
  const outcomes = run.outcomes.filter(({ check, status }) => check.baselinable && status !== 'skipped');
  return { plan: run.plan, outcomes, broken: outcomes.filter((outcome) => !isAccountedFor(outcome)) };
}
