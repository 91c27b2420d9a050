import type { Finding } from './finding.ts';
import type { PlannedCheck } from './plan.ts';

/** What one check showed in a run. */
export interface CheckRecord extends Pick<PlannedCheck, 'name' | 'slot' | 'adapter'> {
  /** Those that failed it. */
  readonly findings: readonly Finding[];
  /** The id of its list of tests in the journal. */
  readonly tests?: string | undefined;
  /** An installed file that it read, and that had been edited since its last run. */
  readonly editedDependency?: string | undefined;
}

export interface RunRecord {
  readonly time: number;
  /** The id of a git tree with the files as they were. Only a run with findings has one. */
  readonly tree?: string | undefined;
  readonly checks: readonly CheckRecord[];
}

/** A check's tests as they last ran before a turn. */
export interface EarlierTests {
  /** The base name of the check's `testList`. */
  readonly check: string;
  /** The id of the list in the journal. */
  readonly tests: string;
  /** The files that were saved between that run and the turn's start. */
  readonly newer: readonly string[];
}

export interface RanTest {
  /** It is `''` where the runner names none. */
  readonly file: string;
  readonly name: string;
}

/** How the tests that a check runs now differ from those that it ran earlier. */
export interface TestChanges {
  readonly gone: readonly RanTest[];
  readonly added: readonly RanTest[];
  /** For a list from before the turn, as in `EarlierTests`. One from during the turn may hold tests that are new. */
  readonly newer: readonly string[] | undefined;
}

/** A finding of this turn that is gone, and the tree on which it was last seen. */
export interface VanishedFinding {
  readonly check: CheckRecord;
  readonly finding: Finding;
  readonly tree: string;
  /** An installed file that the check read, and that was edited after that. */
  readonly editedDependency: string | undefined;
}

/** What a turn's results show, before the guard has looked for the causes. */
export interface TurnEvidence {
  readonly tests: readonly TestChanges[];
  readonly findings: readonly VanishedFinding[];
}
