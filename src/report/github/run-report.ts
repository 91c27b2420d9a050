import fs from 'node:fs';

import { oneLine, plural, truncate } from '../../lib/text.ts';
import { explainError } from '../../model/errors.ts';
import type { Io } from '../../model/io.ts';
import type { Outcome } from '../../model/plan.ts';
import type { Summary } from '../../model/summary.ts';
import { fenced } from '../digest.ts';
import { failureLines, ownFailures } from '../terminal/failures.ts';
import { formatDuration } from '../terminal/live.ts';
import { countsOf } from '../terminal/progress.ts';
import type { Annotation } from './annotations.ts';

/** GitHub drops a step's summary past 1 MiB. A section is at most 30 kB. */
const MAX_SECTIONS = 25;
const MAX_ROWS = 300;

function annotationsOf({ check, status, reason, findings }: Outcome): Annotation[] {
  const failure: Annotation[] =
    status === 'failed' && reason !== undefined ? [{ level: 'error', title: check.name, message: reason }] : [];
  return [
    ...failure,
    ...findings.map(({ file, line, column, rule, message, gates }): Annotation => {
      return { level: gates ? 'error' : 'warning', title: `${check.name}: ${rule}`, message, file, line, column };
    }),
  ];
}

/** Annotates failures and new findings. The checks take turns, so that a noisy one cannot crowd out the others. */
export function annotationsFor(outcomes: readonly Outcome[]): Annotation[] {
  return outcomes
    .filter(({ blockedBy }) => blockedBy === undefined)
    .flatMap((outcome) => annotationsOf(outcome).map((annotation, turn) => ({ annotation, turn })))
    .toSorted((a, b) => a.turn - b.turn)
    .map(({ annotation }) => annotation);
}

/** Escapes text for a table cell or a heading, so that none of it is read as markup. */
const escapeInline = (text: string): string =>
  truncate(oneLine(text), 120).replaceAll(/[!-/:-@[-`{-~]/g, (character) => `&#${character.codePointAt(0)};`);

function row(outcome: Outcome): string {
  const { check, status, reason, durationMs } = outcome;
  const details = [...countsOf(outcome), ...(reason === undefined ? [] : [reason])].join(', ');
  const result = status === 'failed' ? '**failed**' : status;
  return `| ${escapeInline(check.name)} | ${result} | ${status === 'skipped' ? '' : formatDuration(durationMs)} | ${escapeInline(details)} |\n`;
}

function section(outcome: Outcome): string {
  const { lines, more } = failureLines(outcome);
  if (lines.length === 0) return '';
  return `\n### ${escapeInline(outcome.check.name)}\n\n${fenced(lines)}${more > 0 ? `\n${plural(more, 'more finding')}.\n` : ''}`;
}

function jobSummary(outcomes: readonly Outcome[], { checks_run: ran, run }: Summary): string {
  const failed = outcomes.filter(({ status }) => status === 'failed');
  const verdict =
    failed.length > 0 ? `${failed.length} of ${plural(ran, 'check')} failed` : `${plural(ran, 'check')} passed`;
  const others = outcomes.filter(
    ({ status, check }) => status === 'passed' || (status === 'skipped' && check.adapter !== null),
  );
  return [
    `\n## checkride: ${ran === 0 ? 'no check ran' : verdict}${run.partial ? ' (partial run)' : ''}\n\n`,
    '| Check | Result | Time | Details |\n| --- | --- | --- | --- |\n',
    ...[...failed, ...others].slice(0, MAX_ROWS).map(row),
    ...ownFailures(outcomes).slice(0, MAX_SECTIONS).map(section),
  ].join('');
}

/** A summary that cannot be written does not change the verdict. */
export function writeJobSummary(outcomes: readonly Outcome[], summary: Summary, { env, stderr }: Io): void {
  const file = env['GITHUB_STEP_SUMMARY'];
  try {
    if (file) fs.appendFileSync(file, jobSummary(outcomes, summary));
  } catch (error) {
    stderr.write(`warning: could not write the job summary. ${explainError(error)}\n`);
  }
}
