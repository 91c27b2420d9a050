import type { Outcome, PlannedCheck } from '../model/plan.ts';
import type { MissingProgram } from '../model/program.ts';
import { explainNotInstalled, type ReasonCode } from '../model/reasons.ts';

const NOT_RUN = { durationMs: 0, findings: [], outputFile: null };

export function skipped(check: PlannedCheck, reason: string, reasonCode?: ReasonCode): Outcome {
  return { ...NOT_RUN, check, status: 'skipped', exitCode: null, reason, reasonCode };
}

export function programIsMissing(check: PlannedCheck, missing: MissingProgram): Outcome {
  return { ...NOT_RUN, check, status: 'failed', exitCode: -1, ...explainNotInstalled(missing) };
}
