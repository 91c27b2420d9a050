import path from 'node:path';

import { oneLine, plural, truncate } from '../lib/text.ts';
import type { Outcome } from '../model/plan.ts';
import type { DetailOptions } from './terminal/details.ts';
import { adviceLines, blockedLines, failureLines, type FailureOptions, ownFailures } from './terminal/failures.ts';
import { findCauses } from './triage.ts';

const MAX_DIGEST_BYTES = 8000;

/** Wraps lines in a code fence that is longer than any run of backticks in them, so that they cannot close it. */
export function fenced(lines: readonly string[]): string {
  const longest = Math.max(2, ...lines.flatMap((line) => (line.match(/`+/g) ?? []).map((run) => run.length)));
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${lines.join('\n')}\n${fence}\n`;
}

function section(outcome: Outcome, outDir: string, options: FailureOptions, blocked: readonly string[]): string {
  const { check, reason, outputFile } = outcome;
  const { lines, more: hidden } = failureLines(outcome, options);
  const body = [
    ...(reason === undefined ? [] : [truncate(oneLine(reason), 400)]),
    ...lines,
    ...adviceLines(outcome),
    ...blocked,
  ];
  const raw = outputFile === null ? '' : `[${path.join(outDir, outputFile)}](${encodeURI(outputFile)})`;
  const footer = raw && `\n${hidden > 0 ? `${plural(hidden, 'more finding')} in` : 'Full output:'} ${raw}\n`;
  return `\n## ${check.name}\n${body.length > 0 ? `\n${fenced(body)}` : ''}${footer}`;
}

/** Each cause comes before the failures that follow from it. */
function rootCauseFirst(outcomes: readonly Outcome[]): Outcome[] {
  const causes = findCauses(outcomes.filter(({ status }) => status === 'failed'));
  const order = causes.flatMap(({ check, explains }) => [check].concat(explains));
  return ownFailures(outcomes).toSorted((a, b) => order.indexOf(a.check.name) - order.indexOf(b.check.name));
}

/** How many findings of each check are listed, and how many have details, from the fullest digest to the shortest. */
const SIZES = [
  [20, 10],
  [20, 5],
  [20, 3],
  [10, 1],
  [5, 1],
  [3, 1],
  [1, 1],
  [1, 0],
] as const;

/** Renders the failures as Markdown of at most 8 kB. To fit, every check is shortened before any is dropped. */
export function renderDigest(outcomes: readonly Outcome[], outDir: string, details: DetailOptions = {}): string {
  const failed = rootCauseFirst(outcomes);
  const blocked = new Map(failed.map((outcome) => [outcome, blockedLines(outcome, outcomes)]));
  const fits = (text: string): boolean => Buffer.byteLength(text) <= MAX_DIGEST_BYTES;
  let sections: string[] = [];
  const render = (): string => {
    const left = failed.length - sections.length;
    const rest = left > 0 ? `\nThe other ${left} are in ${path.join(outDir, 'summary.json')}.\n` : '';
    return `# ${plural(failed.length, 'check')} failed\n${sections.join('')}${rest}`;
  };
  for (const [count, detailed] of SIZES) {
    sections = failed
      .slice(0, 200)
      .map((outcome) => section(outcome, outDir, { ...details, count, detailed }, blocked.get(outcome) ?? []));
    if (fits(render())) break;
  }
  while (sections.length > 0 && !fits(render())) sections.pop();
  return render();
}
