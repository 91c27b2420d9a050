// An unknown tool has no way to say that it stopped early, so this goes by the words that tools commonly use.

import type { ReportedFinding } from './report.ts';

/** How programs die. Python, Java and Node then exit with 1, as most tools do for findings. */
const CRASH =
  /^(?:Traceback \(most recent call last\)|panic: |thread '.{0,200} panicked at|Exception in thread |Node\.js v\d|    at .*(?::\d+){2}\)?$|Segmentation fault|Killed$|Aborted\b)/m;

/** An error about no file, as in `error: cannot read the config` or `go: errors parsing go.mod`. */
const UNPLACED_ERROR = /^(?:[^\s:]+: )?(?:fatal\b|error\b|errors parsing).*/gim;

/** Such a line only closes a run that had findings. */
const CLOSING_LINE =
  /\b\d+ (?:\w+ )?(?:error|issue|problem|warning|finding|violation)s?\b|\bexit(?:ed with)? (?:code|status)\b/i;

const DOES_NOT_PARSE = new RegExp(
  [
    String.raw`\b(?:syntax ?error|invalid.syntax|pars(?:e|ing).?error|(?:could ?n[o']t|cannot|unable to|failed to) parse)\b`,
    String.raw`\bunexpected (?:indent|token|EOF|end of)|\bunindent does not|\bnever closed|\bunterminated |\billegal start of`,
    String.raw`\bexpected .{1,40}(?:, found '|before ['‘])|^'.' expected|^unexpected .{0,80}\nexpecting|end of file while parsing`,
  ].join('|'),
  'im',
);

/** The line of a failed tool's other output that shows it did not finish. */
export function signOfCrash(otherText: string): string | undefined {
  const unplaced = otherText.match(UNPLACED_ERROR)?.find((line) => !CLOSING_LINE.test(line));
  return CRASH.exec(otherText)?.[0].trim() ?? unplaced;
}

/** Whether a finding says that its file was not read to the end, which hides the file's other findings. */
export function stopsItsFile({ severity = '', rule = '', message }: ReportedFinding): boolean {
  return /^fatal/i.test(severity) || DOES_NOT_PARSE.test(message) || DOES_NOT_PARSE.test(rule);
}
