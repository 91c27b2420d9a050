import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';

import { oneLine } from '../../lib/text.ts';
import type { Style } from '../../report/terminal/style.ts';
import { labelOf } from '../judge/label.ts';
import { isVerdict } from '../judge/verdict.ts';
import type { LintReport, RuleOutcome } from './report.ts';

const STATUS_HEADING = 'STATUS';
/** The columns that the borders, the padding and the status take up. */
const FRAME_WIDTH = 13;

const padded = (text: string, width: number): string => text + ' '.repeat(Math.max(0, width - stringWidth(text)));

function table(outcomes: readonly RuleOutcome[], style: Style, columns: number): string {
  const rows = outcomes.map(({ rule, judgement, isReused }) => ({
    status: labelOf(judgement, style),
    name: oneLine(rule.name) + (isReused ? style.dim(' (cached)') : ''),
  }));
  const width = Math.min(
    Math.max(4, ...rows.map(({ name }) => stringWidth(name))),
    Math.max(20, columns - FRAME_WIDTH),
  );
  const border = (ends: string): string =>
    `${ends[0]}${'─'.repeat(STATUS_HEADING.length + 2)}${ends[1]}${'─'.repeat(width + 2)}${ends[2]}`;
  const row = (status: string, name: string): string[] =>
    wrapAnsi(name, width, { hard: true })
      .split('\n')
      .map((part, index) => `│ ${padded(index === 0 ? status : '', STATUS_HEADING.length)} │ ${padded(part, width)} │`);
  const body = rows.flatMap(({ status, name }) => row(status, name));
  return [border('┌┬┐'), ...row(STATUS_HEADING, 'RULE'), border('├┼┤'), ...body, border('└┴┘')].join('\n');
}

function details({ rule, judgement }: RuleOutcome, style: Style): string[] {
  if (!isVerdict(judgement) || judgement.status === 'pass') return [];
  const title = `${labelOf(judgement, style)} ${oneLine(rule.name)} ${style.dim(oneLine(`(${rule.source}:${rule.line})`))}`;
  const comments = judgement.comments.map(
    ({ file, line, message }) => `${[file, line].filter(Boolean).join(':')} ${message}`,
  );
  return [[title, ...[judgement.headline, ...comments].map(oneLine).filter(Boolean)].join('\n  ')];
}

/** Explains the rules that got no verdict, with one paragraph for each cause. */
function droppedDetails({ dropped }: LintReport, style: Style): string[] {
  return [...Map.groupBy(dropped, ({ reason }) => reason)].map(([reason, rules]) =>
    [...rules.map(({ rule }) => `${style.red('DROP')} ${oneLine(rule)}`), `  ${oneLine(reason)}`].join('\n'),
  );
}

function totals({ overallStatus, results, dropped, cached }: LintReport): string {
  const count = (status: string): number => results.filter((result) => result.status === status).length;
  const counts = { failed: count('fail'), dropped: dropped.length, warned: count('warn'), passed: count('pass') };
  const line = Object.entries(counts).flatMap(([word, total]) => (total > 0 ? [`${total} ${word}`] : []));
  const failsOnWarningsAlone = overallStatus === 'fail' && counts.failed + counts.dropped === 0;
  const reused = cached.length > 0 ? ` (${cached.length} cached)` : '';
  return `${line.join(' | ')}${reused}${failsOnWarningsAlone ? '\nWarnings fail this run, because "warnAsError" is on.' : ''}`;
}

export function stylishOf(outcomes: readonly RuleOutcome[], report: LintReport, style: Style, columns: number): string {
  if (outcomes.length === 0) return '';
  const paragraphs = [...outcomes.flatMap((outcome) => details(outcome, style)), ...droppedDetails(report, style)];
  return `${[table(outcomes, style, columns), ...paragraphs, totals(report)].join('\n\n')}\n`;
}
