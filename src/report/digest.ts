import path from 'node:path';

import { oneLine, plural, truncate } from '../lib/text.ts';
import type { Outcome } from '../model/plan.ts';
import { adviceLines, failureLines } from './terminal/failures.ts';

const MAX_DIGEST_BYTES = 8000;

/** A fence longer than any run of backticks inside it, so that a tool's text stays text. */
export function fenced(lines: readonly string[]): string {
  const longest = Math.max(2, ...lines.flatMap((line) => (line.match(/`+/g) ?? []).map((run) => run.length)));
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${lines.join('\n')}\n${fence}\n`;
}

function section(outcome: Outcome, outDir: string, keep: number): string {
  const { check, reason, outputFile, findings } = outcome;
  const { lines, more } = failureLines(outcome);
  const hasFindings = findings.some(({ gates }) => gates);
  const shown = hasFindings ? lines.slice(0, keep) : lines.slice(Math.max(0, lines.length - keep));
  const body = [...(reason === undefined ? [] : [truncate(oneLine(reason), 400)]), ...shown, ...adviceLines(outcome)];
  const hidden = hasFindings ? more + lines.length - shown.length : 0;
  const raw = outputFile === null ? '' : `[${path.join(outDir, outputFile)}](${encodeURI(outputFile)})`;
  const footer = raw && `\n${hidden > 0 ? `${plural(hidden, 'more finding')} in` : 'Raw output:'} ${raw}\n`;
  return `\n## ${check.name}\n${body.length > 0 ? `\n${fenced(body)}` : ''}${footer}`;
}

/** The failures as Markdown of at most 8 kB. When they don't fit, every check gives up lines before any is dropped. */
export function renderDigest(outcomes: readonly Outcome[], outDir: string): string {
  const failed = outcomes.filter(({ status }) => status === 'failed');
  const render = (keep: number, count: number): string => {
    const rest =
      count < failed.length
        ? `\nThe other ${failed.length - count} are in ${path.join(outDir, 'summary.json')}.\n`
        : '';
    const sections = failed.slice(0, count).map((outcome) => section(outcome, outDir, keep));
    return `# ${plural(failed.length, 'check')} failed\n${sections.join('')}${rest}`;
  };
  let [keep, count] = [20, Math.min(failed.length, 200)];
  while (count > 0 && Buffer.byteLength(render(keep, count)) > MAX_DIGEST_BYTES) {
    if (keep > 1) keep -= 1;
    else count -= 1;
  }
  return render(keep, count);
}
