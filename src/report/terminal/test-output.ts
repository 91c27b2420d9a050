import { dedent, plainText, splitLines, truncate } from '../../lib/text.ts';

const MAX_LINES = 16;
const MAX_LINE_LENGTH = 200;
const CONTEXT_LINES = 2;
/** How much of two long values is kept before the place where they start to differ. */
const CONTEXT_LENGTH = 60;

const CHANGED = /^[-+?] /;
const LABEL = /^\s*(?:[-+] |\w[\w ]{0,15}: +)?/;

/** Leaves out the unchanged lines of a diff that are far from any change. */
function withoutFarContext(lines: readonly string[]): string[] {
  if (lines.length <= MAX_LINES || !lines.some((line) => CHANGED.test(line))) return [...lines];
  const isKept = lines.map((_, index) =>
    lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).some((line) => CHANGED.test(line)),
  );
  return lines.flatMap((line, index) => (isKept[index] ? [line] : isKept[index - 1] ? ['  …'] : []));
}

/** Cuts the start of a long value that the line beside it shares, so that their difference stays in view. */
function fromFirstDifference(line: string, neighbours: readonly (string | undefined)[]): string {
  if (line.length <= MAX_LINE_LENGTH) return line;
  const label = LABEL.exec(line)?.[0] ?? '';
  const value = line.slice(label.length);
  const sharedWith = (neighbour = ''): number => {
    const other = neighbour.replace(LABEL, '');
    let length = 0;
    while (length < value.length && value[length] === other[length]) length += 1;
    return length;
  };
  const cut = Math.max(...neighbours.map(sharedWith)) - CONTEXT_LENGTH;
  return cut > 0 ? `${label}…${value.slice(cut).toWellFormed()}` : line;
}

export function outputLines(output: string): string[] {
  return dedent(splitLines(plainText(output)).filter((line) => line.trim() !== ''));
}

/** The part of a failed test's output that shows what differed, in a few short lines. */
export function briefOutput(output: string): string[] {
  const lines = withoutFarContext(outputLines(output));
  const shown = lines
    .slice(0, MAX_LINES)
    .map((line, index) => truncate(fromFirstDifference(line, [lines[index - 1], lines[index + 1]]), MAX_LINE_LENGTH));
  return lines.length > MAX_LINES ? [...shown, '…'] : shown;
}
