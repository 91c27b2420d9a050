import { plural } from '../../lib/text.ts';
import type { Io } from '../../model/io.ts';
import type { Outcome, PlannedCheck } from '../../model/plan.ts';
import { formatDuration, liveLines } from './live.ts';
import { type Style, styleFor } from './style.ts';

export interface Progress {
  start(name: string): void;
  finish(outcome: Outcome): void;
  close(): void;
}

/** Returns the tag that says why a check runs, such as `[config]`. */
export function tagOf({ origin, detectedBy }: PlannedCheck): string {
  return origin === 'detected' ? `[detected: ${detectedBy}]` : `[${origin}]`;
}

function toolNameOf({ adapter, programs, missing }: PlannedCheck): string {
  return adapter ?? (programs[0] ?? missing)?.bin ?? '';
}

/** Pads a check's name and tool into columns as wide as those of any of `checks`. */
export function columnsFor(checks: readonly PlannedCheck[]): (check: PlannedCheck) => string {
  const nameWidth = Math.max(...checks.map(({ name }) => name.length));
  const toolWidth = Math.max(...checks.map((check) => toolNameOf(check).length));
  return (check) => `${check.name.padEnd(nameWidth)}  ${toolNameOf(check).padEnd(toolWidth)}`;
}

export function countsOf({ findings, baselined = [] }: Outcome): string[] {
  const gating = findings.filter(({ gates }) => gates).length;
  const counts = [
    gating > 0 && plural(gating, baselined.length > 0 ? 'new finding' : 'finding'),
    findings.length > gating && plural(findings.length - gating, 'warning'),
    baselined.length > 0 && `${baselined.length} baselined`,
  ];
  return counts.filter((count) => count !== false);
}

function statusLine(outcome: Outcome, columns: string, style: Style): string {
  if (outcome.status === 'skipped') return style.dim(`- ${columns}  skipped: ${outcome.reason}`);
  if (outcome.blockedBy !== undefined) return `${style.red('✗')} ${columns}  ${style.dim(outcome.reason ?? '')}`;
  const { testFiles } = outcome;
  const mark = outcome.status === 'passed' ? style.green('✓') : style.red('✗');
  const time = (outcome.cached ? 'cached' : formatDuration(outcome.durationMs)).padStart(6);
  const details = [
    ...(outcome.status === 'failed' ? ['failed'] : []),
    ...countsOf(outcome),
    ...(testFiles && !outcome.cached ? [`${plural(testFiles.ran, 'file')} ran, ${testFiles.reused} reused`] : []),
    ...(outcome.narrowed ? ['changes only'] : []),
  ];
  return [`${mark} ${columns}`, style.dim(time), details.join(', '), style.dim(tagOf(outcome.check))]
    .filter(Boolean)
    .join('  ');
}

/** Prints a line on stderr for each check, except those that the plan already skips. */
export function showProgress(checks: readonly PlannedCheck[], { stderr, env }: Io): Progress {
  const lines = liveLines(stderr, env);
  const style = styleFor(stderr, env);
  const columnsOf = columnsFor(checks.filter(({ skip }) => skip === undefined));
  return {
    start: (name) => lines.start(name),
    finish(outcome) {
      const { check } = outcome;
      if (check.skip === undefined) lines.finish(check.name, `${statusLine(outcome, columnsOf(check), style)}\n`);
    },
    close: () => lines.close(),
  };
}
