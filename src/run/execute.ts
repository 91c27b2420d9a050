import path from 'node:path';

import type { Miss } from '../cache/miss.ts';
import { elapsedMs } from '../lib/clock.ts';
import { errorCode, explainError, Interrupted } from '../model/errors.ts';
import type { Outcome, PlannedCheck } from '../model/plan.ts';
import { artifactStem, MAX_ARTIFACT_BYTES } from '../report/artifacts.ts';
import { type Adapter, resolveField, type RunContext } from '../tools/adapter.ts';
import { EXIT_CODE_ONLY } from '../tools/custom/exit-code-only.ts';
import { adapterOf } from '../tools/registry.ts';
import { type Verdict, verdictOf } from '../tools/verdict.ts';
import { Capture } from './capture.ts';
import { createLauncher, type Launcher, ToolFailure } from './context.ts';
import { type Narrowed, narrowToChanges, narrowToEdits } from './narrow.ts';
import { avoidingOtherCheckouts, withoutOtherCheckouts } from './other-checkouts.ts';
import { skipped } from './outcomes.ts';
import type { Session } from './session.ts';

type ToolResult = Verdict & { readonly exitCode: number };

async function startTool(adapter: Adapter, context: RunContext): Promise<number> {
  const argv = [...(adapter.subcommand ?? []), ...resolveField(adapter.reportArgs ?? [], context), ...context.args];
  return adapter.run ? adapter.run(context, argv) : context.exec(argv);
}

function verdictOfCapture(
  adapter: Adapter,
  capture: Capture,
  { args, cwd, root }: RunContext,
  exitCode: number,
): Verdict {
  const { from } = adapter.output;
  if (!adapter.parse) return verdictOf(adapter, { text: '', stderr: '', exitCode, args, cwd }, root);
  if (capture.sizeOf(from) > MAX_ARTIFACT_BYTES || capture.sizeOf('stderr') > MAX_ARTIFACT_BYTES) {
    const reason = `${adapter.name} printed more than the limit of ${MAX_ARTIFACT_BYTES / 1024 / 1024} MB`;
    return { passed: false, findings: [], isRecognized: false, reason };
  }
  const otherStreams =
    from === 'stderr' ? { stderr: '', stdout: capture.tail('stdout') } : { stderr: capture.read('stderr') };
  return verdictOf(adapter, { text: capture.read(from), ...otherStreams, exitCode, args, cwd }, root);
}

async function runTool(adapter: Adapter, capture: Capture, context: RunContext): Promise<ToolResult> {
  const exitCode = await startTool(adapter, await avoidingOtherCheckouts(adapter, context));
  const verdict = verdictOfCapture(adapter, capture, context, exitCode);
  return { exitCode, ...(await withoutOtherCheckouts(verdict, adapter, context)) };
}

/** Whatever goes wrong inside one check fails that check, and the others still run. */
function asFailure(error: unknown): ToolResult {
  if (error instanceof Interrupted || errorCode(error) === 'ENOSPC') throw error;
  const reason = error instanceof ToolFailure ? error.message : explainError(error);
  return { exitCode: -1, passed: false, findings: [], isRecognized: false, reason };
}

function excerptOf(adapter: Adapter, capture: Capture, isRecognized: boolean): string {
  const isReport = adapter.output.from === 'stdout' && adapter.output.format !== 'text' && isRecognized;
  return [isReport ? '' : capture.tail('stdout'), capture.tail('stderr')].filter(Boolean).join('\n');
}

async function runWith(
  check: PlannedCheck,
  adapter: Adapter,
  session: Session,
  capture: Capture,
  launcher: Launcher,
  since: Miss['since'],
): Promise<Outcome> {
  const started = elapsedMs();
  const changed = check.isWhole ? undefined : session.changed;
  let narrowed: Narrowed;
  const narrowAndRun = async (): Promise<ToolResult | undefined> => {
    const fullContext = launcher.contextWith(check.args);
    if (changed) narrowed = await narrowToChanges(check, adapter, fullContext, changed);
    else if (since) narrowed = narrowToEdits(check, adapter, fullContext, since.changed, since.result.outcome);
    return narrowed === 'none' ? undefined : runTool(adapter, capture, launcher.contextWith(narrowed ?? check.args));
  };
  const result = await narrowAndRun().catch(asFailure);
  if (!result) return since?.result.restore(session.paths.outDir) ?? skipped(check, 'no change affects it');

  const { exitCode, passed, findings, reason, reasonCode, install, isRecognized } = result;
  const excerpt = reason === undefined ? undefined : excerptOf(adapter, capture, isRecognized);
  // An artifact named .json always parses, so anything else is kept as text.
  const output = isRecognized ? adapter.output : { ...adapter.output, format: 'text' as const };
  const artifacts = capture.publish(session.paths.outDir, artifactStem(check), output);
  const ran = {
    check,
    durationMs: Math.round(elapsedMs() - started),
    outputFile: artifacts[0] ?? null,
    artifacts,
    argv: launcher.argv(),
  };
  if (exitCode === check.skipExitCode)
    return { ...skipped(check, `exited with its skipExitCode, ${exitCode}`), ...ran };
  return {
    ...ran,
    status: passed ? 'passed' : 'failed',
    exitCode,
    findings,
    reason,
    reasonCode,
    install,
    excerpt,
    alsoRead: launcher.alsoRead,
    narrowed: changed && narrowed && true,
  };
}

/** Only a custom check with `findings` loads their parsers. */
async function adapterFor(check: PlannedCheck): Promise<Adapter> {
  if (!check.findings) return adapterOf(check) ?? EXIT_CODE_ONLY;
  const { customAdapter } = await import('../tools/custom/adapter.ts');
  return customAdapter(check.programs[0]?.bin ?? check.name, check.findings);
}

/** Runs one check's tool, and leaves its artifacts in the output directory. */
export async function executeCheck(check: PlannedCheck, session: Session, since: Miss['since']): Promise<Outcome> {
  const adapter = await adapterFor(check);
  const capture = new Capture(path.join(session.paths.stateDir, 'work'));
  let launcher: Launcher | undefined;
  try {
    launcher = createLauncher(check, adapter, session, capture);
    return await runWith(check, adapter, session, capture, launcher, since);
  } finally {
    launcher?.dispose();
    capture.dispose();
  }
}
