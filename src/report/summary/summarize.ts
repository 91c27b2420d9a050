import { timestamp } from '../../lib/clock.ts';
import type { Outcome, Plan } from '../../model/plan.ts';
import type { CheckSummary, GitSummary, RunSummary, Summary } from '../../model/summary.ts';

function summarizeCheck(outcome: Outcome): CheckSummary {
  const { check, status, argv } = outcome;
  const program = check.skip === undefined ? (check.missing ?? check.programs[0]) : undefined;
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
    blocked_by: outcome.blockedBy,
    baselined: outcome.baselined?.length || undefined,
    cached: outcome.cached,
    test_files: outcome.testFiles,
    flaky: outcome.flaky && [...outcome.flaky],
    origin: check.origin,
    detected_by: check.detectedBy,
    argv: argv && [...argv],
    findings_format: check.findings,
    pin_source: program?.pinSource,
    tool_version: program?.version,
    target: check.target,
    slot: check.slot,
    pack: check.pack,
    needs: check.needs && [...check.needs],
    cwd: check.cwd,
  };
}

export interface RunDetails {
  readonly plan: Plan;
  readonly run: RunSummary;
  readonly git: GitSummary | undefined;
  readonly durationMs: number;
}

export function summarize(outcomes: readonly Outcome[], { plan, run, git, durationMs }: RunDetails): Summary {
  const summary: Summary = {
    schema_version: 1,
    timestamp: timestamp(),
    ok: outcomes.every(({ status }) => status !== 'failed'),
    checks_run: outcomes.filter(({ status }) => status !== 'skipped').length,
    total_duration_ms: Math.round(durationMs),
    run,
    git,
    targets: plan.targets.length > 0 ? plan.targets.map(({ name, pack, root }) => ({ name, pack, root })) : undefined,
    checks: outcomes.map(summarizeCheck),
  };
  // The round trip drops `undefined` fields, so that the library returns exactly what the file holds.
  return JSON.parse(JSON.stringify(summary));
}

/** Whether all the checks went to other shards. That is no error: `merge` decides whether anything ran. */
export const isIdleShard = ({ checks_run, checks }: Summary): boolean =>
  checks_run === 0 && checks.some((check) => check.reason_code === 'other-shard');

export function exitCodeOf(summary: Summary, strict: boolean | undefined): 0 | 1 | 2 {
  if (!summary.ok) return 1;
  return strict && summary.checks_run === 0 && !isIdleShard(summary) ? 2 : 0;
}
