import path from 'node:path';

import { oneLine, plural, truncate } from '../lib/text.ts';
import type { Outcome } from '../model/plan.ts';
import { adviceLines, blockedLines, failureLines, ownFailures } from './terminal/failures.ts';

const MAX_DIGEST_BYTES = 8000;

/** Wraps lines in a code fence that is longer than any run of backticks in them, so that they cannot close it. */
export function fenced(lines: readonly string[]): string {
  const longest = Math.max(2, ...lines.flatMap((line) => (line.match(/`+/g) ?? []).map((run) => run.length)));
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${lines.join('\n')}\n${fence}\n`;
}

function section(outcome: Outcome, outDir: string, maxLines: number, blocked: readonly string[]): string {
  const { check, reason, outputFile, findings } = outcome;
  const { lines, more } = failureLines(outcome);
  const hasFindings = findings.some(({ gates }) => gates);
  const shown = hasFindings ? lines.slice(0, maxLines) : lines.slice(Math.max(0, lines.length - maxLines));
  const body = [
    ...(reason === undefined ? [] : [truncate(oneLine(reason), 400)]),
    ...shown,
    ...adviceLines(outcome),
    ...blocked,
  ];
  const hidden = hasFindings ? more + lines.length - shown.length : 0;
  const raw = outputFile === null ? '' : `[${path.join(outDir, outputFile)}](${encodeURI(outputFile)})`;
  const footer = raw && `\n${hidden > 0 ? `${plural(hidden, 'more finding')} in` : 'Raw output:'} ${raw}\n`;
  return `\n## ${check.name}\n${body.length > 0 ? `\n${fenced(body)}` : ''}${footer}`;
}

/** Renders the failures as Markdown of at most 8 kB. To fit, every check is shortened before any is dropped. */
export function renderDigest(outcomes: readonly Outcome[], outDir: string): string {
  const failed = ownFailures(outcomes);
  const blocked = new Map(failed.map((outcome) => [outcome, blockedLines(outcome, outcomes)]));
  const render = (maxLines: number, maxChecks: number): string => {
    const rest =
      maxChecks < failed.length
        ? `\nThe other ${failed.length - maxChecks} are in ${path.join(outDir, 'summary.json')}.\n`
        : '';
    const sections = failed
      .slice(0, maxChecks)
      .map((outcome) => section(outcome, outDir, maxLines, blocked.get(outcome) ?? []));
    return `# ${plural(failed.length, 'check')} failed\n${sections.join('')}${rest}`;
  };
  let [maxLines, maxChecks] = [20, Math.min(failed.length, 200)];
  while (maxChecks > 0 && Buffer.byteLength(render(maxLines, maxChecks)) > MAX_DIGEST_BYTES) {
    if (maxLines > 1) maxLines -= 1;
    else maxChecks -= 1;
  }
  return render(maxLines, maxChecks);
}
