/** The reasons for a skip or a failure that code acts on. The text of a reason is only for people. */
export const REASON_CODES = [
  /** Skipped: no tool fills the slot. */
  'no-tool',
  /** Skipped: another shard runs it. */
  'other-shard',
  /** Skipped: `--bail` stopped the run. */
  'bail',
  /** Skipped: under `--staged`, it reads a file that differs from the index. */
  'unstaged',
  /** Failed: the tool, or something that it needs, must be installed first. */
  'not-installed',
  /** Failed: the tool crashed, or its parser does not know what it printed. */
  'crashed',
  /** Failed: it did not run, because a check that it needs failed. */
  'need-failed',
] as const;

export type ReasonCode = (typeof REASON_CODES)[number];

/** Something that a check needs and that is not there. */
export interface NotInstalled {
  /** What is wrong, naming the pin if there is one. */
  readonly missing: string;
  /** The exact command that mends it. */
  readonly install: string;
}

/** Why a check was skipped, or a failure that its findings do not account for. */
export interface Explanation {
  readonly reason?: string;
  readonly reasonCode?: ReasonCode;
  /** With `not-installed`: the command that mends it. */
  readonly install?: string;
}

export function explainNotInstalled({ missing, install }: NotInstalled): Required<Explanation> {
  return { reason: `${missing}. Run: ${install}`, reasonCode: 'not-installed', install };
}
