import type { Outcome, PlannedCheck } from '../model/plan.ts';
import type { MissingProgram } from '../model/program.ts';

const NOT_RUN = { durationMs: 0, findings: [], outputFile: null };

export function skipped(check: PlannedCheck, reason: string): Outcome {
  return { ...NOT_RUN, check, status: 'skipped', exitCode: null, reason };
}

export function toolIsMissing(check: PlannedCheck, { missing, install }: MissingProgram): Outcome {
  return { ...NOT_RUN, check, status: 'failed', exitCode: -1, reason: `${missing}. Run: ${install}` };
}
