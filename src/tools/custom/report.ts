/** One finding, as the tool's report gives it. */
export interface ReportedFinding {
  readonly file: string | undefined;
  readonly line?: number | string | undefined;
  readonly column?: number | string | undefined;
  readonly rule?: string | undefined;
  readonly severity?: string | undefined;
  /** What it measures, such as a complexity. */
  readonly size?: string | undefined;
  readonly message: string;
}

export interface CustomReport {
  readonly diagnostics: readonly ReportedFinding[];
  /** What the report says went wrong with the tool itself. */
  readonly failure?: string | undefined;
  /** The parts of a report in plain text that are no finding. */
  readonly otherText?: string;
}

/** Drops the lines before a document, such as the banner that `npm run` prints. `start` matches its first line. */
export function withoutBanner(text: string, start: RegExp): string {
  return text.slice(Math.max(text.search(start), 0));
}
