import type { SlotName } from './slots.ts';

export const FINDINGS_FORMATS = ['lines', 'sarif', 'checkstyle'] as const;

/** In a custom check's arguments, this stands for a file outside the project where the tool writes its report. */
export const REPORT_PLACEHOLDER = '{report}';

/** How to read a custom check's findings. It has either `format` or `pattern`. */
export interface FindingsFormat {
  readonly format?: (typeof FINDINGS_FORMATS)[number] | undefined;
  /** A regular expression with named groups, which matches one finding. */
  readonly pattern?: string | undefined;
  /** Where the tool writes its report, from where it runs, or `REPORT_PLACEHOLDER`. The default is its output. */
  readonly file?: string | undefined;
  /** The exit codes that mean "it ran, and found something". The default is 1. */
  readonly exitCodes?: readonly number[] | undefined;
}

/** `^` and `$` match at each line, and a match may span several. */
export const PATTERN_FLAGS = 'gm';

/** Whether a custom check's findings can be grandfathered. A failing test or build never is. */
export function mayHaveBaseline({ slot, findings }: { slot?: SlotName; findings?: FindingsFormat }): boolean {
  return findings !== undefined && slot !== 'test' && slot !== 'build';
}
