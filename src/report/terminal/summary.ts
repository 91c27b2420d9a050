import { plural } from '../../lib/text.ts';
import type { Outcome, Plan } from '../../model/plan.ts';
import type { CheckSummary, GitSummary, RunSummary, Summary } from '../../model/summary.ts';
import { formatDuration } from './live.ts';
import type { Style } from './style.ts';

function summarizeCheck(outcome: Outcome): CheckSummary {
  const { check, status, argv } = outcome;
  const tool = check.skip === undefined ? (check.missing ?? check.programs[0]) : undefined;
  return {
    name: check.name,
    adapter: check.adapter,
    description: check.description,
    ok: status !== 'failed',
    exit_code: outcome.exitCode,
    duration_ms: outcome.durationMs,
    output_file: outcome.outputFile,
    skipped: status === 'skipped' || undefined,
    reason: outcome.reason,
    reason_code: outcome.reasonCode,
    install: outcome.install,
    baselined: outcome.baselined?.length || undefined,
    cached: outcome.cached,
    origin: check.origin,
    detected_by: check.detectedBy,
    argv: argv && [...argv],
    pin_source: tool?.pinSource,
    tool_version: tool?.version,
    target: check.target,
    slot: check.slot,
    pack: check.pack,
    cwd: check.cwd,
  };
}

export interface RunFacts {
  readonly plan: Plan;
  readonly run: RunSummary;
  readonly git: GitSummary | undefined;
  readonly durationMs: number;
}

export function summarize(outcomes: readonly Outcome[], { plan, run, git, durationMs }: RunFacts): Summary {
  const summary: Summary = {
    schema_version: 1,
    timestamp: new Date().toISOString(),
    ok: outcomes.every(({ status }) => status !== 'failed'),
    checks_run: outcomes.filter(({ status }) => status !== 'skipped').length,
    total_duration_ms: Math.round(durationMs),
    run,
    git,
    targets: plan.targets.length > 0 ? plan.targets.map(({ name, pack, root }) => ({ name, pack, root })) : undefined,
    checks: outcomes.map(summarizeCheck),
  };
  // The library's value has no more keys than the file.
  return JSON.parse(JSON.stringify(summary));
}

/** With more shards than work some have none, and it is for `merge` to say whether anything ran. */
const isIdleShard = ({ checks_run, checks }: Summary): boolean =>
  checks_run === 0 && checks.some((check) => check.reason_code === 'other-shard');

export function exitCodeOf(summary: Summary, strict: boolean | undefined): 0 | 1 | 2 {
  if (!summary.ok) return 1;
  return strict && summary.checks_run === 0 && !isIdleShard(summary) ? 2 : 0;
}

/** The last lines of a run. */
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
  const failed = checks.filter(({ ok }) => !ok).map(({ name }) => name);
  const cached = checks.filter((check) => check.cached).length;
  const notes = [
    cached > 0 && `${cached} cached`,
    checks.length > ran && `${checks.length - ran} skipped`,
    summary.run.partial && 'partial run',
  ];
  const aside = [formatDuration(summary.total_duration_ms), ...notes].filter(Boolean).join(', ');
  const verdict =
    failed.length === 0
      ? style.green(`${plural(ran, 'check')} passed`)
      : style.red(`${failed.length} of ${plural(ran, 'check')} failed: ${failed.join(', ')}`);
  return `\n${style.bold(verdict)} ${style.dim(`(${aside})`)}\n`;
}
