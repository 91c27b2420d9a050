import { type DebtRun, isAccountedFor } from '../baseline/record.ts';
import { UserError } from '../model/errors.ts';
import type { Io } from '../model/io.ts';
import { needsAmong } from '../model/needs.ts';
import type { Outcome, Plan, PlannedCheck } from '../model/plan.ts';
import { selectWithNeeds } from '../plan/needs.ts';
import { isCoveredBy, selectChecks, type Selection } from '../plan/select.ts';
import { someOf } from '../report/terminal/failures.ts';
import { executeRun } from './run.ts';

/** Whether a check may write files that the other checks read. */
const preparesOthers = ({ order, slot }: PlannedCheck): boolean => order === 'first' || slot === 'build';

const isActive = ({ skip }: PlannedCheck): boolean => skip === undefined;
const namesOf = (checks: readonly PlannedCheck[]): string[] => checks.map(({ name }) => name);

/** Chooses the checks to run. Those that are `unprepared` need one that `--skip` leaves out, so their findings may be false. */
function checksForDebt({ checks }: Plan, selection: Selection): Record<'chosen' | 'unprepared', PlannedCheck[]> {
  // `--only` records just what it names, though the needs of that run too.
  const active = (selection.only ? selectChecks : selectWithNeeds)(checks, selection).filter(isActive);
  if (!active.some(({ baselinable }) => baselinable)) {
    const which = active.length === 0 ? 'No check would run' : `${namesOf(active).join(', ')} cannot be grandfathered`;
    throw new UserError(
      `${which}: a baseline holds only the findings of linters and other analysers, and of custom checks that set "findings". See "checkride --list".`,
    );
  }
  const needsOf = needsAmong(checks.filter(isActive));
  const { chosen = [], unprepared = [] } = Object.groupBy(
    active.filter((check) => check.baselinable || preparesOthers(check)),
    (check) => ([...needsOf([check])].some((need) => isCoveredBy(need, selection.skip)) ? 'unprepared' : 'chosen'),
  );
  if (chosen.some(({ baselinable }) => baselinable)) return { chosen, unprepared };
  throw new UserError(
    `Nothing can be recorded, since --skip leaves out a need of ${someOf(namesOf(unprepared))}. Run it without --skip.`,
  );
}

/** Runs the checks whose findings can be grandfathered, and prints no report. It never ratchets. */
export async function runForDebt(io: Io, selection: Selection): Promise<DebtRun> {
  let names: string[] | undefined;
  const refine = (plan: Plan): Selection => {
    const { chosen, unprepared } = checksForDebt(plan, selection);
    if (!names) {
      io.stderr.write(`Running ${namesOf(chosen).join(', ')}.\n`);
      if (unprepared.length > 0)
        io.stderr.write(`Not recording ${someOf(namesOf(unprepared))}, since --skip leaves out a need.\n`);
    }
    names ??= namesOf(chosen);
    return { only: namesOf(chosen), skip: selection.skip };
  };
  const isChosen = ({ check, status }: Outcome): boolean =>
    check.baselinable === true && status !== 'skipped' && names?.includes(check.name) === true;
  const willRecord = (outcome: Outcome): boolean => isChosen(outcome) && isAccountedFor(outcome);
  const run = await executeRun({ ...io, stderr: { write: () => {} } }, { refine, isExact: true, willRecord });
  const outcomes = run.outcomes.filter(isChosen);
  const blockers = new Set(outcomes.map(({ blockedBy }) => blockedBy));
  const isBroken = (outcome: Outcome): boolean =>
    blockers.has(outcome.check.name) || (isChosen(outcome) && !isAccountedFor(outcome));
  return { plan: run.plan, outcomes, broken: run.outcomes.filter(isBroken) };
}
