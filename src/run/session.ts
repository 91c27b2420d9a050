import type { Input } from '../cache/fingerprint/inputs.ts';
import type { Miss } from '../cache/miss.ts';
import type { FinishedCheck } from '../cache/record.ts';
import type { ResultCache } from '../cache/results.ts';
import type { Base } from '../lib/git/changes.ts';
import type { Io } from '../model/io.ts';
import type { Outcome, Plan, PlannedCheck } from '../model/plan.ts';
import type { RunPaths } from '../project/run-paths.ts';

/** Under `--staged`, when the work tree differs from the index. An outcome from here says that a check is left out. */
export interface StagedRun {
  placeOf(check: PlannedCheck): 'work tree' | 'copy' | Outcome;
  /** Spares a run of tests that are already known to read an unstaged file. */
  beforeRun(check: PlannedCheck, miss: Miss): Outcome | undefined;
  afterHit(outcome: Outcome, inputs: () => readonly Input[]): Outcome;
  afterRun(finished: FinishedCheck, miss: Miss): Outcome;
  onCopy(session: Session): Promise<Session>;
  dispose(): Promise<void>;
}

/** What all the checks of one run share. */
export interface Session {
  readonly io: Io;
  readonly paths: RunPaths;
  readonly plan: Plan;
  /** Plans again, after a check has written files. */
  readonly planAgain: () => Promise<Plan>;
  /** The project's files as they are now: a check in an earlier wave may have changed them. */
  readonly files: () => readonly string[];
  readonly environmentOf: (check: PlannedCheck) => Record<string, string>;
  readonly base: Base | undefined;
  /** Under `--changed`: what differs from the base, from the project root. */
  readonly changed: readonly string[] | undefined;
  readonly staged: StagedRun | undefined;
  /** A reviewer's run has no cache. */
  readonly cache: ResultCache | undefined;
  /** It is false under `--no-cache`, and then the tools' own caches are not used either. */
  readonly useCache: boolean;
}
