import path from 'node:path';

import { oneLine, plainText, splitLines, truncate } from '../../lib/text.ts';
import { type Finding, locationOf } from '../../model/finding.ts';
import type { Outcome } from '../../model/plan.ts';
import type { Style } from './style.ts';

const SHOWN_FINDINGS = 10;
const SHOWN_OUTPUT_LINES = 20;
const SHOWN_NAMES = 5;
const MAX_LINE_LENGTH = 300;

export function findingLine(finding: Finding): string {
  return truncate(oneLine(`${locationOf(finding)} ${finding.rule} ${finding.message}`), MAX_LINE_LENGTH);
}

/** Returns a failed check's first findings and how many more there are, or else the end of its output. */
export function failureLines({ findings, excerpt = '' }: Outcome): { lines: string[]; more: number } {
  const gating = findings.filter(({ gates }) => gates);
  if (gating.length > 0) {
    return {
      lines: gating.slice(0, SHOWN_FINDINGS).map(findingLine),
      more: Math.max(0, gating.length - SHOWN_FINDINGS),
    };
  }
  const output = splitLines(plainText(excerpt)).filter((line) => line.trim() !== '');
  return { lines: output.slice(-SHOWN_OUTPUT_LINES).map((line) => truncate(line, MAX_LINE_LENGTH)), more: 0 };
}

/** Returns the tool's hints for the rules that failed. */
export function adviceLines({ check, findings }: Outcome): string[] {
  const applies = (rule: string): boolean => findings.some((finding) => finding.gates && finding.rule === rule);
  const advice = Object.entries(check.advice ?? {}).flatMap(([rule, text]) => (applies(rule) ? [`hint: ${text}`] : []));
  return [...new Set(advice)];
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
export function describeFailures(outcomes: readonly Outcome[], outDir: string, style: Style): string {
  const sections = ownFailures(outcomes).map((outcome) => {
    const { lines, more } = failureLines(outcome);
    const title =
      style.bold(style.red(outcome.check.name)) + (outcome.reason === undefined ? '' : `: ${oneLine(outcome.reason)}`);
    const label = more > 0 ? `and ${more} more in` : 'full output:';
    const rest = outcome.outputFile === null ? [] : [style.dim(`${label} ${path.join(outDir, outcome.outputFile)}`)];
    return `\n${[title, ...lines, ...adviceLines(outcome), ...rest, ...blockedLines(outcome, outcomes)].join('\n  ')}\n`;
  });
  return sections.join('');
}
