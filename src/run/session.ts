import type { ResultCache } from '../cache/results.ts';
import type { Base } from '../lib/git/changes.ts';
import type { Io } from '../model/io.ts';
import type { Plan, PlannedCheck } from '../model/plan.ts';
import type { RunPaths } from '../project/run-paths.ts';

/** What all the checks of one run share. */
export interface Session {
  readonly io: Io;
  readonly paths: RunPaths;
  readonly plan: Plan;
  /** The project's files as they are now: a check in an earlier wave may have changed them. */
  readonly files: () => readonly string[];
  readonly environmentOf: (check: PlannedCheck) => Record<string, string>;
  readonly base: Base | undefined;
  /** Under `--changed`: what differs from the base, from the project root. */
  readonly changed: readonly string[] | undefined;
  /** Absent for a reviewer. */
  readonly cache: ResultCache | undefined;
  /** Off under `--no-cache`, when tools start from no state of their own either. */
  readonly useCache: boolean;
}
