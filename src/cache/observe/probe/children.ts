import type * as childProcesses from 'node:child_process';
import path from 'node:path';
import workerThreads from 'node:worker_threads';

import { isRecord, stringAt, stringsIn, valueAt } from '../../../lib/unknown.ts';
import type { Env } from '../../../model/io.ts';
import { PROBE_VARIABLE, type ProbeSettings } from '../../../model/observation.ts';
import { ESBUILD, MACHINE_QUERY, NATIVE_HELPERS } from '../native-helpers.ts';
import { isSeenByProbe, probeVariables, type ProcessStart } from '../programs.ts';
import { pathOf, recordAccess } from './files.ts';
import type { EventRecorder, Hook } from './recorder.ts';

export const THREAD_PRELOAD = `--require=${__filename}`;

/** It is slow to load, and not needed where only files are watched. */
const loadChildProcess = (): typeof childProcesses => process.getBuiltinModule('node:child_process');

let children = 0;

/** A worker of the test runner need not report its start: it may be ended before it gets any work. */
function settingsForChild(recorder: EventRecorder, name: string): ProbeSettings {
  const child = `${name} ${process.pid}.${workerThreads.threadId}.${(children += 1)}`;
  const scope = recorder.childScope?.();
  if (scope === undefined) recorder.record('spawn', child);
  return {
    ...recorder.settings,
    scope: scope ?? recorder.scopeOf('spawn', child) ?? recorder.scope,
    child,
    allowsBundling: false,
  };
}

function recordBundling(recorder: EventRecorder): void {
  if (!recorder.allowsBundling) recorder.record('unknown', 'had a native bundler or compiler read files');
}

function recordEsbuildInput(recorder: EventRecorder, input: unknown): void {
  if (input instanceof Uint8Array && Buffer.from(input).includes(ESBUILD.build)) recordBundling(recorder);
}

const isEsbuild = ([file = '', ...args]: readonly string[]): boolean =>
  ESBUILD.file.test(file) && args.some((arg) => arg.startsWith('--service='));

/** Returns the variables to add to a child's, which are none if the probe cannot go with it. */
function follow(recorder: EventRecorder, command: ProcessStart): Record<string, string> {
  const name = path.basename(command.words[0] ?? '');
  if (isEsbuild(command.words) || MACHINE_QUERY.test(command.words.slice(2).join(' '))) return {};
  // A checkride that a check starts brings its own probe.
  if (!(PROBE_VARIABLE in command.env) && isSeenByProbe(command, (kind, value) => recorder.record(kind, value)))
    return probeVariables(command.env, __filename, settingsForChild(recorder, name));
  recorder.record('unknown', `started ${name}`);
  return {};
}

const cwdOf = (options: unknown): string => pathOf(valueAt(options, 'cwd') || '.') ?? '/';

/** Every asynchronous way to start a process ends in this method, with its arguments parsed. */
function watchSpawn(recorder: EventRecorder): void {
  const childProcess = loadChildProcess();
  const wordsOf = (options: unknown): string[] => [
    stringAt(options, 'file') ?? '',
    ...stringsIn(valueAt(options, 'args')).slice(1),
  ];
  const before: Hook = ([options]) => {
    const pairs = stringsIn(valueAt(options, 'envPairs'));
    const env = Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2)));
    const added = follow(recorder, { words: wordsOf(options), cwd: cwdOf(options), env });
    Object.assign(Object(options), { envPairs: Object.entries({ ...env, ...added }).map((pair) => pair.join('=')) });
  };
  recorder.watch(childProcess.ChildProcess.prototype, 'spawn', before, ([options], child) => {
    const input = child instanceof childProcess.ChildProcess && isEsbuild(wordsOf(options)) && child.stdin;
    if (input) recorder.watch(input, 'write', ([bytes]) => recordEsbuildInput(recorder, bytes));
  });
}

function watchSpawnSync(recorder: EventRecorder, name: 'spawnSync' | 'execFileSync' | 'execSync'): void {
  recorder.watch(loadChildProcess(), name, (args) => {
    const hasList = name !== 'execSync' && (Array.isArray(args[1]) || args.length > 2);
    const index = hasList ? 2 : 1;
    const options: object = Object(args[index]);
    const given = [String(args[0]), ...(hasList ? [args[1] ?? []].flat().map(String) : [])];
    const shell = valueAt(options, 'shell') || name === 'execSync';
    const words = shell ? [typeof shell === 'string' ? shell : '/bin/sh', '-c', given.join(' ')] : given;
    const env: Env = Object(valueAt(options, 'env') ?? process.env);
    if (isEsbuild(words)) recordEsbuildInput(recorder, valueAt(options, 'input'));
    const added = follow(recorder, { words, cwd: cwdOf(options), env });
    // Node passes inherited variables on too.
    const all: Record<string, string | undefined> = {};
    for (const variable in env) all[variable] = env[variable];
    if (PROBE_VARIABLE in added) args[index] = { ...options, env: { ...all, ...added } };
  });
}

/** A thread takes its settings from the environment data, and its preloads from its parent unless it has its own. */
function watchThreads(recorder: EventRecorder): void {
  const before: Hook = (args) => {
    const settings = settingsForChild(recorder, 'a thread');
    workerThreads.setEnvironmentData(PROBE_VARIABLE, settings);
    const [execArgv, env] = [valueAt(args[1], 'execArgv'), valueAt(args[1], 'env')];
    if (Array.isArray(execArgv)) args[1] = { ...Object(args[1]), execArgv: [THREAD_PRELOAD, ...execArgv] };
    else if (isRecord(env))
      args[1] = { ...Object(args[1]), env: { ...env, ...probeVariables(Object(env), __filename, settings) } };
  };
  recorder.watch(workerThreads, 'Worker', before, () =>
    workerThreads.setEnvironmentData(PROBE_VARIABLE, recorder.settings),
  );
}

function watchAddons(recorder: EventRecorder): void {
  recorder.watch(process, 'dlopen', undefined, ([module, name]) => {
    const file = String(name);
    const helper = NATIVE_HELPERS.find((each) => each.file.test(file));
    if (helper) recordAccess(recorder, 'read', file);
    else recorder.record('unknown', `loaded the native addon ${path.basename(file)}`);
    const exports: object = Object(valueAt(module, 'exports'));
    for (const reading of Object.keys(exports).filter((each) => helper?.reading?.test(each)))
      recorder.watch(exports, reading, () => recordBundling(recorder));
  });
}

/** Watches the ways in which work leaves this thread's JavaScript. */
export function watchChildren(recorder: EventRecorder): void {
  watchSpawn(recorder);
  for (const name of ['spawnSync', 'execFileSync', 'execSync'] as const) watchSpawnSync(recorder, name);
  watchThreads(recorder);
  watchAddons(recorder);
  recorder.watch(process, 'execve', ([file]) => recorder.record('unknown', `started ${String(file)}`));
}
