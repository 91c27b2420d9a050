import type { Snapshot } from '../../cache/snapshot.ts';
import { explainError, throwIfInterrupted } from '../../model/errors.ts';
import type { TurnEvidence } from '../../model/evidence.ts';
import type { Io } from '../../model/io.ts';
import { REVIEWER_VARIABLE } from '../../model/names.ts';
import type { GateScope } from '../../model/plan.ts';
import type { Weakening } from '../../model/weakening.ts';
import type { CompletedRun } from '../../run/run.ts';
import { gatherEvidence } from './evidence.ts';
import type { TurnStart } from './turn.ts';

/** A timer that is set for longer than this fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** The combined result of the checks and the guard. */
export interface GateFindings {
  readonly check: 'green' | 'red' | 'could-not-run';
  /** The digest of a red run, or the cause of one that could not run. */
  readonly detail: string;
  /** The checks that failed, without those that a failed need kept from running. */
  readonly failed: readonly string[];
  /** How the config narrows the gate, if it does. */
  readonly narrowing: string | undefined;
  readonly weakenings: readonly Weakening[];
  /** The tests that failed, and then passed after only tests were edited. */
  readonly editedTests?: readonly string[];
}

/**
 * Finds what weakened the check since the turn's start. The command passes it in, because the guard imports from this
 * folder and importing it here would make a cycle.
 */
export interface Guard {
  compare(start: TurnStart | undefined, io: Io): Promise<Weakening[]>;
  /** Adds what the results show to the weakenings that `compare` found. */
  explain(
    evidence: TurnEvidence,
    known: readonly Weakening[],
    start: TurnStart,
    io: Io,
  ): Promise<Pick<GateFindings, 'weakenings' | 'editedTests'>>;
}

export interface EvaluationRequest {
  readonly guard: Guard;
  readonly root: string;
  /** The guard compares the project with this, or with `HEAD` when no start was recorded. */
  readonly start: TurnStart | undefined;
  /** When the turn began, if that is known. */
  readonly turnStart: number | undefined;
  readonly snapshot: Snapshot;
  readonly deadlineSeconds: number;
}

export function couldNotRun(detail: string): GateFindings {
  return { check: 'could-not-run', detail, failed: [], narrowing: undefined, weakenings: [] };
}

function describeScope({ only, skip, changed }: GateScope): string | undefined {
  const parts = [
    only?.length && `only ${only.join(', ')}`,
    skip?.length && `without ${skip.join(', ')}`,
    changed && 'only what changed',
  ];
  return parts.filter(Boolean).join('; ') || undefined;
}

function findingsOfRun({ outcomes, plan, digest = '', exitCode }: CompletedRun): GateFindings {
  const narrowing = describeScope(plan.gate);
  const failed = outcomes.filter(({ status, blockedBy }) => status === 'failed' && blockedBy === undefined);
  const missing = failed.filter(({ check }) => check.missing);
  if (exitCode === 2) return { ...couldNotRun('No check ran. "checkride doctor" says why.'), narrowing };
  if (failed.length > 0 && missing.length === failed.length) {
    const causes = missing.slice(0, 20).map(({ check, reason }) => `${check.name}: ${reason}`);
    return { ...couldNotRun(causes.join('\n')), narrowing };
  }
  const names = failed.map(({ check }) => check.name);
  return { check: exitCode === 0 ? 'green' : 'red', detail: digest, failed: names, narrowing, weakenings: [] };
}

/** The guard's result is cached for as long as the work tree and `HEAD` stay the same. */
async function runGuard({ guard, start, snapshot }: EvaluationRequest, io: Io): Promise<Weakening[]> {
  const weakenings = await snapshot.memo(`weakenings since ${start?.tree ?? start?.head} ${start?.head}`, () =>
    guard.compare(start, io),
  );
  snapshot.save();
  return weakenings;
}

async function runCheck(request: EvaluationRequest, known: readonly Weakening[], io: Io): Promise<GateFindings> {
  const { guard, snapshot, start, turnStart } = request;
  const { executeRun } = await import('../../run/run.ts');
  const run = await executeRun(io, { strict: true, digest: true, snapshot, turnStart, refine: (plan) => plan.gate });
  const findings = { ...findingsOfRun(run), weakenings: known };
  if (start?.tree === undefined) return findings;
  const evidence = gatherEvidence(run, start);
  const isEmpty = evidence.tests.length + evidence.findings.length === 0;
  return isEmpty ? findings : { ...findings, ...(await guard.explain(evidence, known, start, io)) };
}

/** Runs the guard and the checks. An error or a missed deadline gives "could not run"; only an interrupt throws. */
export async function evaluateTurn(request: EvaluationRequest, io: Io): Promise<GateFindings> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), Math.min(request.deadlineSeconds * 1000, MAX_TIMER_MS));
  const discard = { write: (): void => {} };
  const quietIo: Io = {
    cwd: request.root,
    // A reviewer's settings must not reach the repository's own verdict.
    env: Object.fromEntries(Object.entries(io.env).filter(([name]) => !REVIEWER_VARIABLE.test(name))),
    signal: io.signal ? AbortSignal.any([io.signal, deadline.signal]) : deadline.signal,
    get stdin() {
      return io.stdin;
    },
    stdout: discard,
    stderr: discard,
  };
  const findingsOfError = (error: unknown): GateFindings => {
    throwIfInterrupted(io.signal);
    if (!deadline.signal.aborted) return couldNotRun(explainError(error));
    return couldNotRun(
      `The checks did not finish within the gate's deadline of ${request.deadlineSeconds}s. Look for one that hangs. Run them in a shell: the gate reuses what passes there.`,
    );
  };
  try {
    // The guard goes first, since a run rewrites the baseline.
    const guardResult = await runGuard(request, quietIo).catch(findingsOfError);
    const known = Array.isArray(guardResult) ? guardResult : [];
    const checkResult = await runCheck(request, known, quietIo).catch((error: unknown) => ({
      ...findingsOfError(error),
      weakenings: known,
    }));
    if (Array.isArray(guardResult)) return checkResult;
    // The guard could not run, which must not pass. A failure of the checks is the more useful one to report.
    return checkResult.check === 'green' ? guardResult : checkResult;
  } finally {
    clearTimeout(timer);
  }
}
