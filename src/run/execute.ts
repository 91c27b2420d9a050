import path from 'node:path';

import type { Miss } from '../cache/miss.ts';
import type { FinishedCheck } from '../cache/record.ts';
import { elapsedMs } from '../lib/clock.ts';
import { writeAtomic } from '../lib/fs/files.ts';
import { entriesOf } from '../lib/fs/lenient.ts';
import { errorCode, explainError, Interrupted } from '../model/errors.ts';
import { STATE_DIR } from '../model/names.ts';
import type { Outcome, PlannedCheck } from '../model/plan.ts';
import { TEST_LISTS_DIR, type TestList } from '../model/test-list.ts';
import { artifactStem, extrasDirectoryOf, MAX_ARTIFACT_BYTES } from '../report/artifacts.ts';
import { type Adapter, resolveField, type RunContext, type Splitting } from '../tools/adapter.ts';
import { EXIT_CODE_ONLY } from '../tools/custom/exit-code-only.ts';
import { adapterOf } from '../tools/registry.ts';
import { type Verdict, verdictOf } from '../tools/verdict.ts';
import { Capture } from './capture.ts';
import { createLauncher, type Launcher, ToolFailure } from './context.ts';
import { narrow, type Narrowed } from './narrow.ts';
import { avoidingOtherCheckouts, withoutOtherCheckouts } from './other-checkouts.ts';
import { skipped } from './outcomes.ts';
import { changesFor, startWatching, type Watch, type WatchedRun } from './observe.ts';
import { assertNoSourcePipe } from './pipes.ts';
import type { Session } from './session.ts';

type ToolResult = Verdict & Pick<Outcome, 'share'> & { readonly exitCode: number };

async function startTool(adapter: Adapter, context: RunContext): Promise<number> {
  const argv = [...(adapter.subcommand ?? []), ...resolveField(adapter.reportArgs ?? [], context), ...context.args];
  return adapter.run ? adapter.run(context, argv) : context.exec(argv);
}

async function runShare(
  { shard }: PlannedCheck,
  { splitting }: Adapter,
  context: RunContext,
  start: (args: readonly string[]) => Promise<number>,
): ReturnType<Splitting['run']> {
  const { args } = context;
  return shard && splitting ? splitting.run(context, shard, start) : { exitCode: await start(args), args };
}

function verdictOfCapture(
  adapter: Adapter,
  capture: Capture,
  { args, cwd, root }: RunContext,
  exitCode: number,
  reusedTests: number | undefined,
): Verdict {
  const { from } = adapter.output;
  if (!adapter.parse) return verdictOf(adapter, { text: '', stderr: '', exitCode, args, cwd }, root);
  if (capture.sizeOf(from) > MAX_ARTIFACT_BYTES || capture.sizeOf('stderr') > MAX_ARTIFACT_BYTES) {
    const reason = `${adapter.name} printed more than the limit of ${MAX_ARTIFACT_BYTES / 1024 / 1024} MB`;
    return { passed: false, findings: [], isRecognized: false, reason };
  }
  const otherStreams =
    from === 'stderr' ? { stderr: '', stdout: capture.tail('stdout') } : { stderr: capture.read('stderr') };
  return verdictOf(adapter, { text: capture.read(from), ...otherStreams, exitCode, args, cwd, reusedTests }, root);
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

function extrasOf(check: PlannedCheck, { extras }: Adapter, { paths }: Session): string[] | undefined {
  if (extras === undefined) return undefined;
  const directory = path.posix.join(extrasDirectoryOf(check), extras);
  return entriesOf(path.join(paths.outDir, directory)).flatMap((entry) =>
    entry.isFile() ? `${directory}/${entry.name}` : [],
  );
}

/** Returns the file's path from the output directory. */
function writeTestList({ name }: PlannedCheck, { paths }: Session, tests: TestList): string {
  const file = `${STATE_DIR}/${TEST_LISTS_DIR}/${encodeURIComponent(name)}`;
  writeAtomic(path.join(paths.outDir, file), JSON.stringify(tests));
  return file;
}

interface Attempt {
  readonly check: PlannedCheck;
  readonly adapter: Adapter;
  readonly session: Session;
  readonly miss: Miss;
  readonly capture: Capture;
  readonly launcher: Launcher;
  readonly watch: Watch | undefined;
}

async function runWith({ check, adapter, session, miss, capture, launcher, watch }: Attempt): Promise<FinishedCheck> {
  const started = elapsedMs();
  const changed = changesFor(check, session);
  let narrowed: Narrowed;
  let seen: WatchedRun | undefined;
  const narrowAndRun = async (): Promise<ToolResult | 'other-shard' | undefined> => {
    if (check.reads?.kind === 'analyser') await assertNoSourcePipe(session);
    narrowed = await narrow(check, adapter, launcher.contextWith(check.args), miss, changed);
    if (narrowed === 'none') return undefined;
    const run = await runShare(check, adapter, launcher.contextWith(narrowed ?? check.args), async (args) =>
      startTool(adapter, await avoidingOtherCheckouts(adapter, launcher.contextWith(args))),
    );
    if (!run) return 'other-shard';
    const { exitCode, args, share } = run;
    const context = launcher.contextWith(args);
    seen = await watch?.finish();
    const verdict = verdictOfCapture(adapter, capture, context, exitCode, seen?.reusedTests);
    return { exitCode, share, ...(await withoutOtherCheckouts(verdict, adapter, context)) };
  };
  const result = await narrowAndRun().catch(asFailure);
  if (result === 'other-shard') return { outcome: skipped(check, `in shard 1/${check.shard?.count}`, result) };
  const isPartial = !changed && narrowed !== undefined;
  const unaffected = { outcome: skipped(check, 'no change affects it') };
  if (!result) {
    const outcome = isPartial ? miss.since?.result.restore(session.paths.outDir) : undefined;
    return outcome ? { outcome, isPartial, observation: (await watch?.finish())?.observation } : unaffected;
  }
  const { testFiles, observation, hasLeftOut = false } = seen ?? {};
  if (hasLeftOut && !testFiles && result.exitCode === 0) return unaffected;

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
    return { outcome: { ...skipped(check, `exited with its skipExitCode, ${exitCode}`), ...ran } };
  const isNarrowed = (changed !== undefined && narrowed !== undefined) || hasLeftOut;
  const hasWholeList = result.tests && !isNarrowed && !check.shard;
  const outcome: Outcome = {
    ...ran,
    status: passed ? 'passed' : 'failed',
    exitCode,
    findings,
    reason,
    reasonCode,
    install,
    excerpt,
    extras: extrasOf(check, adapter, session),
    testFiles,
    share: result.share,
    testList: hasWholeList ? writeTestList(check, session, { ...seen?.reusedList, ...result.tests }) : undefined,
    narrowed: isNarrowed || undefined,
  };
  return { outcome, observation, isPartial, tests: result.tests };
}

/** Only a custom check with `findings` loads their parsers. */
async function adapterFor(check: PlannedCheck): Promise<Adapter> {
  if (!check.findings) return adapterOf(check) ?? EXIT_CODE_ONLY;
  const { customAdapter } = await import('../tools/custom/adapter.ts');
  return customAdapter(check.programs[0]?.bin ?? check.name, check.findings);
}

/** The probe makes `process.env` a proxy, which Node refuses to copy to another thread. */
function mayBeProbesFault({ status, findings, excerpt = '' }: Outcome): boolean {
  return (
    status === 'failed' &&
    [excerpt, ...findings.map(({ message }) => message)].some((text) => text.includes('could not be cloned'))
  );
}

/** Runs one check's tool, and leaves its artifacts in the output directory. */
export async function executeCheck(
  check: PlannedCheck,
  session: Session,
  miss: Miss,
  mayWatch: boolean = true,
): Promise<FinishedCheck> {
  const adapter = await adapterFor(check);
  const capture = new Capture(path.join(session.paths.stateDir, 'work'));
  let launcher: Launcher | undefined;
  try {
    const watch = mayWatch ? startWatching(check, session, miss, capture.directory) : undefined;
    launcher = createLauncher(check, adapter, session, capture, watch?.observer);
    const finished = await runWith({ check, adapter, session, miss, capture, launcher, watch });
    if (!watch || !mayBeProbesFault(finished.outcome)) return finished;
  } finally {
    launcher?.dispose();
    capture.dispose();
  }
  return executeCheck(check, session, { reason: miss.reason }, false);
}
