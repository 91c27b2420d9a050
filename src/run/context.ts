import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

import type { Observer } from '../cache/observe/observer.ts';
import { elapsedMs } from '../lib/clock.ts';
import { type ProcessOptions, type ProcessResult, runProcess } from '../lib/process/process.ts';
import type { PlannedCheck } from '../model/plan.ts';
import { scopeOf } from '../plan/scope.ts';
import { artifactStem, extrasDirectoryOf } from '../report/artifacts.ts';
import { type Adapter, type ExecOptions, type Invocation, resolveField, type RunContext } from '../tools/adapter.ts';
import type { Capture } from './capture.ts';
import { otherCheckouts } from './other-checkouts.ts';
import type { Session } from './session.ts';

/** The tool timed out, was killed or did not start. */
export class ToolFailure extends Error {}

export interface Launcher {
  /** Builds the context that the adapter runs in, with these adjustable arguments. */
  contextWith(args: readonly string[]): RunContext;
  /** The first command whose output went into the artifact, or else the first of all. */
  argv(): readonly string[] | undefined;
  dispose(): void;
}

export function invocationOf(check: PlannedCheck, session: Session): Invocation {
  const scope = scopeOf(session.plan, check.target, session.files(), session.environmentOf(check));
  return { ...scope, cwd: path.join(scope.root, check.cwd), args: check.args, version: check.programs[0]?.version };
}

/** Binds an adapter to the programs, environment, time limit and output files of one check. */
export function createLauncher(
  check: PlannedCheck,
  adapter: Adapter | undefined,
  session: Session,
  capture: Capture,
  observer?: Observer,
): Launcher {
  const { paths, io } = session;
  const invocation = invocationOf(check, session);
  const deadline = elapsedMs() + check.timeout * 1000;
  const cacheDirectory = (name: string): string | undefined =>
    session.useCache ? session.cache?.snapshot.store.subdirectory(name) : undefined;
  // Filling the compile cache takes time, and a checkout's first run is often its only one, as in CI.
  const isWorthWarming = session.cache?.snapshot.isFirst === false;
  let argv: readonly string[] | undefined;
  let firstCommand: readonly string[] | undefined;
  let temporary: string | undefined;

  const ensureDirectory = (directory: string): string => {
    fs.mkdirSync(directory, { recursive: true });
    return directory;
  };
  const temporaryDir = (name: string): string => {
    temporary ??= fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'checkride-')));
    observer?.ignore(temporary);
    return ensureDirectory(path.join(temporary, name));
  };

  async function start(
    args: readonly string[],
    options: ExecOptions,
    output: Partial<ProcessOptions>,
  ): Promise<ProcessResult> {
    const program =
      options.program === undefined ? check.programs[0] : check.programs.find(({ bin }) => bin === options.program);
    if (!program)
      throw new Error(`${check.name} starts ${options.program ?? 'a tool'}, which its adapter does not declare`);
    const command = [...program.command, ...args];
    firstCommand ??= command;
    if (output.stdoutFd !== undefined) argv ??= command;
    const cwd = path.resolve(invocation.cwd, options.cwd ?? '.');
    // V8 reports coverage less exactly for code that comes from the compile cache.
    const cacheEnv =
      isWorthWarming && (check.reads?.kind === 'analyser' || adapter?.allowsCompileCache?.(invocation))
        ? { NODE_COMPILE_CACHE: cacheDirectory('node') }
        : {};
    const env = {
      ...invocation.env,
      ...cacheEnv,
      PWD: cwd,
      ...resolveField(adapter?.env ?? {}, invocation),
      ...options.env,
    };
    const watcher = options.isWatched === false ? undefined : observer;
    const result = await runProcess(command, {
      cwd,
      env: { ...env, ...watcher?.variablesFor({ words: command, cwd, env }, options) },
      signal: io.signal,
      timeoutMs: check.timeout === 0 ? 0 : Math.max(1, deadline - elapsedMs()),
      ...output,
    });
    if (result.failure?.kind === 'timeout') throw new ToolFailure(`timed out after ${check.timeout}s`);
    if (result.failure)
      throw new ToolFailure(
        result.failure.kind === 'start' ? result.failure.message : `${program.bin} ${result.failure.message}`,
      );
    return result;
  }

  const contextWith = (args: readonly string[]): RunContext => ({
    ...invocation,
    args,
    plan: session.plan,
    signal: io.signal,
    base: session.base?.ref,
    reportFile: capture.pathOf('file'),
    readOnly: paths.isReviewer,
    useCache: session.useCache,
    isObserved: observer?.isComplete ?? false,
    get outDir() {
      return ensureDirectory(path.join(paths.outDir, extrasDirectoryOf(check)));
    },
    get scratchDir() {
      return temporaryDir('scratch');
    },
    get stateDir() {
      return cacheDirectory(`tools/${artifactStem(check)}`) ?? temporaryDir('state');
    },
    exec: async (words, options = {}) =>
      (await start(words, options, { stdoutFd: capture.stdoutFd, stderrFd: capture.stderrFd })).exitCode,
    capture: (words, options = {}) => start(words, options, {}),
    dependsOn: (file) => observer?.dependsOn(file),
    otherCheckouts: () => otherCheckouts(session, invocation.cwd, check.args),
    print: (text) => fs.appendFileSync(capture.stdoutFd, text),
    printed: () => capture.read('stdout'),
    neverReplay: (reason) => observer?.neverReplay(reason),
  });

  return {
    contextWith,
    argv: () => argv ?? firstCommand,
    dispose() {
      if (temporary !== undefined) fs.rmSync(temporary, { recursive: true, force: true });
    },
  };
}
