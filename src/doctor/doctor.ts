import { oneLine, plural } from '../lib/text.ts';
import type { Io } from '../model/io.ts';
import type { Origin, Plan, PlannedCheck } from '../model/plan.ts';
import type { PinSource } from '../model/program.ts';
import { explainNotInstalled } from '../model/reasons.ts';
import { buildPlan } from '../plan/build.ts';
import { runByDefault } from '../plan/needs.ts';
import { listFiles } from '../project/list-files.ts';
import { ioAt, resolveRunPaths, type ReviewerOptions } from '../project/run-paths.ts';
import { columnsFor, tagOf } from '../report/terminal/progress.ts';
import { type Style, styleFor } from '../report/terminal/style.ts';
import { type DriftReport, observeDrift } from './drift.ts';
import { observeBase, observeEnvironment } from './environment.ts';
import type { DoctorObservation } from './observation.ts';

export interface DoctorSettings extends ReviewerOptions {
  /** A run's base, to report whether it can be found. */
  readonly base?: string;
}

export interface CheckStatus {
  readonly name: string;
  readonly adapter: string | null;
  readonly status: 'ready' | 'missing' | 'on-request' | 'skipped';
  readonly detail: string;
  readonly origin?: Origin;
  readonly pin_source?: PinSource;
  readonly tool_version?: string;
  /** The command that installs a missing tool. */
  readonly install?: string;
  readonly note?: string;
}

export interface DoctorReport {
  /** A plain run can start every one of its checks. */
  readonly ok: boolean;
  readonly root: string;
  readonly environment: readonly DoctorObservation[];
  readonly checks: readonly CheckStatus[];
  /** The commands that the scripts or CI have gained, and that no check runs. */
  readonly drift: DriftReport['commands'];
}

function statusOf(check: PlannedCheck): CheckStatus {
  const { name, adapter, origin, note, skip, missing, onRequest } = check;
  if (skip !== undefined) return { name, adapter, status: 'skipped', detail: skip, origin, note };
  const program = missing ?? check.programs[0];
  const copy = program ? [program.version, `from ${program.pinSource}`].filter(Boolean).join(' ') : 'built in';
  const detail = missing ? explainNotInstalled(missing).reason : copy;
  const status = onRequest ? 'on-request' : missing ? 'missing' : 'ready';
  return {
    name,
    adapter,
    status,
    detail,
    origin,
    pin_source: program?.pinSource,
    tool_version: program?.version,
    install: missing?.install,
    note,
  };
}

/** A plain run starts the needs of its checks, even those that are on request. */
function withNeedsOn(plan: Plan): Plan {
  const started = new Set(runByDefault(plan.checks));
  return {
    ...plan,
    checks: plan.checks.map((check) => (started.has(check) ? { ...check, onRequest: undefined } : check)),
  };
}

function markOf(status: DoctorObservation['status'] | CheckStatus['status'], style: Style): string {
  if (status === 'ok' || status === 'ready') return style.green('✓');
  if (status === 'problem' || status === 'missing') return style.red('✗');
  return status === 'advice' ? style.yellow('!') : style.dim('-');
}

/** Reports the environment and every slot. It runs no check and writes nothing. */
export async function examine(io: Io, options: DoctorSettings): Promise<DoctorReport> {
  const paths = resolveRunPaths(io, options);
  const files = await listFiles({ cwd: paths.root, env: ioAt(paths, io).env, signal: io.signal });
  const plan = withNeedsOn(await buildPlan(paths, ioAt(paths, io), files));
  // A reviewer checks with settings of their own, so the repository's config is not what decides.
  const drift = paths.isReviewer ? undefined : await observeDrift(plan, files, io);
  const environment = [
    ...(await observeEnvironment(paths, ioAt(paths, io), plan)),
    ...(await observeBase(paths, ioAt(paths, io), options.base)),
    ...(drift?.observations ?? []),
  ];
  const checks = plan.checks.map(statusOf);
  const problems = [...environment, ...checks].filter(
    ({ status }) => status === 'problem' || status === 'missing',
  ).length;

  const style = styleFor(io.stderr, io.env);
  const columnsOf = columnsFor(plan.checks);
  const checkLines = plan.checks.map((check) => {
    const { status, detail, note } = statusOf(check);
    const words = [
      status === 'on-request' && 'on request:',
      detail,
      note && `(${oneLine(note)})`,
      status !== 'skipped' && style.dim(tagOf(check)),
    ];
    return `  ${markOf(status, style)} ${columnsOf(check)}  ${words.filter(Boolean).join(' ')}\n`;
  });
  const width = Math.max(...environment.map(({ name }) => name.length));
  const environmentLines = environment.map(
    ({ name, status, detail }) => `  ${markOf(status, style)} ${name.padEnd(width)}  ${detail}\n`,
  );
  const ready = checks.some(({ status }) => status === 'ready')
    ? style.green('Ready to run.')
    : style.yellow('No check would run. "checkride init" sets some up.');
  const verdict = problems === 0 ? ready : style.red(`${plural(problems, 'problem')} to fix before a run can pass.`);
  io.stderr.write(
    `Environment of ${paths.root}\n${environmentLines.join('')}\nChecks\n${checkLines.join('')}\n${verdict}\n`,
  );
  return { ok: problems === 0, root: paths.root, environment, checks, drift: drift?.commands ?? [] };
}
