/** What a person needs in order to act on a failed test. */
export interface FailedTest {
  /** As in a `TestList`. */
  readonly name: string;
  /** What the runner says after the message's first line, such as a diff. */
  readonly output: string;
  /** The innermost line of the project's that threw, if that is not the finding's own. */
  readonly thrownAt?: { readonly file: string; readonly line: number } | undefined;
  /** The arguments with which the check's program runs this test alone. */
  readonly rerun?: readonly string[] | undefined;
}

export interface Finding {
  /** From the project root, with forward slashes; `null` when the tool names no file. */
  readonly file: string | null;
  /** Counts from 1; `null` for a finding about a whole file. */
  readonly line: number | null;
  /** Counts from 1. */
  readonly column?: number;
  readonly rule: string;
  readonly message: string;
  /** Whether it fails the check. A warning that the tool itself lets pass does not. */
  readonly gates: boolean;
  /** The message without the parts that change on edits elsewhere (counts, quoted types). The baseline keys on it. */
  readonly stableMessage?: string;
  /**
   * What `stableMessage` leaves out and yet makes it another error when it changes, such as a primitive type. An entry
   * without one accepts any, so give `''` where another finding with this `stableMessage` could have one.
   */
  readonly detail?: string;
  /** What it measures, such as a length or a complexity. Once it is grandfathered, each may fall but not rise. */
  readonly sizes?: readonly number[];
  /** Its message may quote a secret, so the baseline stores only a hash of it and of `detail`. */
  readonly isSensitive?: true;
  /** How much it matters beside the other findings of its check. `qa` lists the heaviest first. */
  readonly weight?: number;
  /** The tool says that its fix command mends it. */
  readonly isFixable?: true;
  readonly test?: FailedTest;
}

/** `file:line:col`, as far as it is known. */
export function locationOf({ file, line, column }: Finding): string {
  if (file === null) return '';
  if (line === null) return file;
  return column === undefined ? `${file}:${line}` : `${file}:${line}:${column}`;
}
