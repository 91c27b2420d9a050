import path from 'node:path';

import { oneLine, plainText, shellWord, splitLines, truncate } from '../../lib/text.ts';
import { type Finding, locationOf } from '../../model/finding.ts';
import type { Outcome } from '../../model/plan.ts';
import { detailLines, type DetailOptions } from './details.ts';
import type { Style } from './style.ts';

const SHOWN_FINDINGS = 10;
const SHOWN_OUTPUT_LINES = 20;
const SHOWN_NAMES = 5;
const MAX_LINE_LENGTH = 300;

export function findingLine(finding: Finding, maxLength: number = MAX_LINE_LENGTH): string {
  // The rest of a test's message is in its details.
  const message = finding.test?.output.trim() ? finding.message.split('\n')[0] : finding.message;
  return truncate(oneLine(`${locationOf(finding)} ${finding.rule} ${message}`), maxLength);
}

export interface FailureOptions extends DetailOptions {
  /** How many findings are listed, or how many lines of output. */
  readonly count?: number;
  /** How many of those findings have their details. */
  readonly detailed?: number;
}

/** Returns a failed check's first findings and how many more there are, or else the end of its output. */
export function failureLines(
  { check, findings, excerpt = '' }: Outcome,
  { count = SHOWN_OUTPUT_LINES, detailed = SHOWN_FINDINGS, ...options }: FailureOptions = {},
): { lines: string[]; more: number } {
  const gating = findings.filter(({ gates }) => gates);
  if (gating.length > 0) {
    const shown = gating.slice(0, Math.min(count, SHOWN_FINDINGS));
    const lines = shown.flatMap((finding, index) => [
      findingLine(finding),
      ...(index < detailed ? detailLines(finding, check, options) : []),
    ]);
    return { lines, more: gating.length - shown.length };
  }
  const output = splitLines(plainText(excerpt)).filter((line) => line.trim() !== '');
  return { lines: output.slice(-count).map((line) => truncate(line, MAX_LINE_LENGTH)), more: 0 };
}

/** Few tools say which findings they can fix. */
function fixHint({ check, findings, reason }: Outcome): string[] {
  const gating = findings.filter(({ gates }) => gates);
  if (check.fixArgs === undefined || gating.length === 0) return [];
  const fixable =
    check.slot === 'format' && !reason ? gating.length : gating.filter(({ isFixable }) => isFixable).length;
  const effect =
    fixable === 0 ? 'may mend some of this' : fixable === gating.length ? 'mends this' : `mends ${fixable} of these`;
  return [`hint: "checkride fix --only ${shellWord(check.name)}" ${effect}.`];
}

/** Returns the tool's hints for the rules that failed. */
export function adviceLines(outcome: Outcome): string[] {
  const { check, findings } = outcome;
  const applies = (rule: string): boolean => findings.some((finding) => finding.gates && finding.rule === rule);
  const advice = Object.entries(check.advice ?? {}).flatMap(([rule, text]) => (applies(rule) ? [`hint: ${text}`] : []));
  return [...new Set(advice), ...fixHint(outcome)];
}

/** Lists the first few names, and counts the rest. */
export function someOf(names: readonly string[]): string {
  const more = names.length > SHOWN_NAMES ? ` and ${names.length - SHOWN_NAMES} more` : '';
  return names.slice(0, SHOWN_NAMES).join(', ') + more;
}

/** The checks that failed on their own, with the needs that blocked others first. */
export function ownFailures(outcomes: readonly Outcome[]): Outcome[] {
  const blockers = new Set(outcomes.map(({ blockedBy }) => blockedBy));
  return outcomes
    .filter(({ status, blockedBy }) => status === 'failed' && blockedBy === undefined)
    .toSorted((a, b) => Number(blockers.has(b.check.name)) - Number(blockers.has(a.check.name)));
}

/** Returns a line that names the checks which a failed need kept from running, if there are any. */
export function blockedLines({ check }: Outcome, outcomes: readonly Outcome[]): string[] {
  const names = outcomes.filter(({ blockedBy }) => blockedBy === check.name).map((each) => each.check.name);
  return names.length === 0 ? [] : [`not run until ${check.name} passes: ${someOf(names)}`];
}

/** Each failed check's first findings, and where the rest are. `outDir` is as the reader should type it. */
export function describeFailures(
  outcomes: readonly Outcome[],
  outDir: string,
  style: Style,
  options: DetailOptions = {},
): string {
  const sections = ownFailures(outcomes).map((outcome) => {
    const { lines, more } = failureLines(outcome, options);
    const title =
      style.bold(style.red(outcome.check.name)) + (outcome.reason === undefined ? '' : `: ${oneLine(outcome.reason)}`);
    const label = more > 0 ? `and ${more} more in` : 'full output:';
    const rest = outcome.outputFile === null ? [] : [style.dim(`${label} ${path.join(outDir, outcome.outputFile)}`)];
    return `\n${[title, ...lines, ...adviceLines(outcome), ...rest, ...blockedLines(outcome, outcomes)].join('\n  ')}\n`;
  });
  return sections.join('');
}
