import type { Outcome, PlannedCheck } from '../model/plan.ts';
import type { MissingProgram } from '../model/program.ts';
import { explainNotInstalled, type ReasonCode } from '../model/reasons.ts';

const NOT_RUN = { durationMs: 0, findings: [], outputFile: null };

export function skipped(check: PlannedCheck, reason: string, reasonCode?: ReasonCode): Outcome {
  return { ...NOT_RUN, check, status: 'skipped', exitCode: null, reason, reasonCode };
}

/** `blockedBy` ran and failed. It is `need`, or a check that `need` was waiting for. */
export function needFailed(check: PlannedCheck, need: string, blockedBy: string): Outcome {
  const chain = need === blockedBy ? need : `${need}, and so ${blockedBy}`;
  const reason = `not run: it needs ${chain}, which failed`;
  return { ...NOT_RUN, check, status: 'failed', exitCode: -1, reason, reasonCode: 'need-failed', blockedBy };
}

export function programIsMissing(check: PlannedCheck, missing: MissingProgram): Outcome {
  return { ...NOT_RUN, check, status: 'failed', exitCode: -1, ...explainNotInstalled(missing) };
}
