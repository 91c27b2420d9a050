export type WeakeningKind =
  /** An entry was added to the baseline. */
  | 'baseline'
  /** A check was disabled or narrowed. */
  | 'check'
  /** A rule was turned off or down. */
  | 'rule'
  | 'threshold'
  | 'suppression'
  /** A test was skipped, emptied or deleted, or asserts less. */
  | 'test'
  /** One of our hooks, or the check's place in CI, was removed. */
  | 'hook';

/** One way in which the check is easier to pass than it was. */
export interface Weakening {
  readonly kind: WeakeningKind;
  /** From the project root. */
  readonly file: string;
  readonly line?: number;
  readonly message: string;
}
