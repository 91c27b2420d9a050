import { plural } from '../../lib/text.ts';
import type { Summary } from '../../model/summary.ts';
import { isIdleShard } from '../summary/summarize.ts';
import { formatDuration } from './live.ts';
import type { Style } from './style.ts';

/** Formats the last lines of a run, which say whether it passed. */
export function verdictLines(summary: Summary, strict: boolean | undefined, style: Style): string {
  const { checks, checks_run: ran } = summary;
  if (isIdleShard(summary)) return `Shard ${summary.run.shard} has no check to run.\n`;
  if (ran === 0) {
    const why = checks.map(({ name, reason }) => `  ${name}: ${reason}\n`).join('');
    const title = strict
      ? style.red('error: no check ran, so nothing was verified (--strict).')
      : style.yellow('warning: no check ran, so nothing was verified.');
    const next = checks.some((check) => check.reason_code === 'no-tool')
      ? '"checkride init" sets up a project, and "checkride init --add <slot>" a tool.\n'
      : '';
    return `${style.bold(title)}\n${why}${next}`;
  }
  const failed = checks.filter(({ ok }) => !ok);
  const causes = failed.filter((check) => check.blocked_by === undefined).map(({ name }) => name);
  const blocked = failed.length > causes.length ? `, and ${failed.length - causes.length} that could not run` : '';
  const cached = checks.filter((check) => check.cached).length;
  const notes = [
    cached > 0 && `${cached} cached`,
    checks.length > ran && `${checks.length - ran} skipped`,
    summary.run.partial && 'partial run',
  ];
  const details = [formatDuration(summary.total_duration_ms), ...notes].filter(Boolean).join(', ');
  const verdict =
    failed.length === 0
      ? style.green(`${plural(ran, 'check')} passed`)
      : style.red(`${failed.length} of ${plural(ran, 'check')} failed: ${causes.join(', ')}${blocked}`);
  return `\n${style.bold(verdict)} ${style.dim(`(${details})`)}\n`;
}
