import { type ChildProcess, spawn, type StdioOptions } from 'node:child_process';
import { Socket } from 'node:net';
import type { Readable } from 'node:stream';

import { onExit } from 'signal-exit';

import { errorCode, Interrupted, throwIfInterrupted } from '../../model/errors.ts';
import type { Env } from '../../model/io.ts';

const GRACE_MS = 2000;
const MAX_CAPTURE_BYTES = 256 * 1024 * 1024;

export interface ProcessOptions {
  readonly cwd: string;
  /** The whole environment: nothing is inherited. */
  readonly env: Env;
  /** Aborting ends the process tree, and `runProcess` throws `Interrupted`. */
  readonly signal?: AbortSignal | undefined;
  /** 0 or absent is no limit. */
  readonly timeoutMs?: number;
  /** Without it, stdin is closed. */
  readonly input?: string;
  /** Open files that take the output, which then costs no memory. Without them it is returned as text. */
  readonly stdoutFd?: number;
  readonly stderrFd?: number;
  /** It soon ends by itself, so it needs no watchdog. */
  readonly isBrief?: boolean;
  /** Gets both streams as they arrive. */
  readonly onOutput?: (text: string) => void;
}

export interface ProcessResult {
  /** -1 when it timed out, was killed or did not start. */
  readonly exitCode: number;
  /** Why there is no real exit code. */
  readonly failure?: { readonly kind: 'timeout' | 'signal' | 'start'; readonly message: string };
  readonly stdout: string;
  readonly stderr: string;
}

/** Whether any process got the signal. */
function signalAll(pids: readonly number[], signal: NodeJS.Signals | 0): boolean {
  const reached = pids.filter((pid) => {
    try {
      return process.kill(pid, signal);
    } catch {
      return false;
    }
  });
  return reached.length > 0;
}

/** A descendant may have left the process group, so they are listed while their parents are still alive. */
async function endTree(pid: number): Promise<void> {
  const { pidtree } = await import('pidtree');
  const tree = [-pid, ...(await pidtree(pid).catch(() => []))];
  signalAll(tree, 'SIGTERM');
  const deadline = Date.now() + GRACE_MS;
  // oxlint-disable-next-line no-await-in-loop -- polls until the tree is gone
  while (signalAll(tree, 0) && Date.now() < deadline) await new Promise((resolve) => setTimeout(resolve, 20));
  signalAll(tree, 'SIGKILL');
}

/** Collects what a stream gives, and calls `onFull` in place of keeping more than the limit. */
function capture(stream: Readable | null, { onOutput }: ProcessOptions, onFull: () => void): () => string {
  const pieces: string[] = [];
  let length = 0;
  stream?.setEncoding('utf8').on('data', (piece: string) => {
    onOutput?.(piece);
    length += piece.length;
    if (length > MAX_CAPTURE_BYTES) onFull();
    else pieces.push(piece);
  });
  return () => pieces.join('');
}

/** Each line that it reads lists the process groups that are running. It ends them when its input closes. */
const WATCHDOG = 'while read -r line; do groups=$line; done; for group in $groups; do kill -s KILL -- "-$group"; done';

const groups = new Set<number>();
let watchdog: ChildProcess | undefined;

/** Has a process group ended even if we get SIGKILL, which no handler sees. Returns the function that undoes this. */
function endWithUs(pid: number): () => void {
  if (!watchdog) {
    watchdog = spawn('/bin/sh', ['-c', WATCHDOG], {
      cwd: '/',
      env: {},
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
    });
    watchdog.on('error', () => {}).unref();
    if (watchdog.stdin instanceof Socket) watchdog.stdin.on('error', () => {}).unref();
  }
  const tell = (): void => void watchdog?.stdin?.write(`${[...groups].join(' ')}\n`);
  groups.add(pid);
  tell();
  return () => {
    groups.delete(pid);
    tell();
  };
}

type Failure = NonNullable<ProcessResult['failure']>;

function startFailure(program: string, error: unknown): Failure {
  return { kind: 'start', message: `could not start ${program} (${errorCode(error) ?? String(error)})` };
}

/** Waits for a process that has started, and ends it if it runs too long, prints too much or is interrupted. */
async function supervise(child: ChildProcess, pid: number, options: ProcessOptions): Promise<ProcessResult> {
  const { signal, timeoutMs } = options;
  let ending: Promise<void> | undefined;
  let failure: Failure | undefined;
  const end = (): void => void (ending ??= endTree(pid));
  const fail = (kind: Failure['kind'], message: string) => (): void => {
    failure ??= { kind, message };
    end();
  };
  const onFull = fail('signal', `printed more than ${MAX_CAPTURE_BYTES / 1024 / 1024} MB`);
  const [stdout, stderr] = [capture(child.stdout, options, onFull), capture(child.stderr, options, onFull)];
  // A program may exit without reading its input.
  child.stdin?.on('error', () => {}).end(options.input);

  const timer = timeoutMs
    ? setTimeout(fail('timeout', `timed out after ${timeoutMs / 1000}s`), Math.min(timeoutMs, 2 ** 31 - 1))
    : undefined;
  signal?.addEventListener('abort', end);
  const forget = onExit(() => void signalAll([-pid], 'SIGTERM'));
  const release = options.isBrief ? undefined : endWithUs(pid);
  // What the tool left in the background would otherwise hold its pipes open.
  child.once('exit', () => {
    if (!ending) signalAll([-pid], 'SIGKILL');
  });

  await new Promise((resolve) => child.once('close', resolve));
  clearTimeout(timer);
  signal?.removeEventListener('abort', end);
  await ending;
  forget();
  release?.();
  if (signal?.aborted) throw new Interrupted();
  if (child.signalCode) failure ??= { kind: 'signal', message: `was killed by ${child.signalCode}` };
  const output = { stdout: stdout(), stderr: stderr() };
  return failure ? { exitCode: -1, failure, ...output } : { exitCode: child.exitCode ?? -1, ...output };
}

/** The only place that starts a process. It never uses a shell, and leaves no descendant running. */
export async function runProcess(command: readonly string[], options: ProcessOptions): Promise<ProcessResult> {
  throwIfInterrupted(options.signal);
  const { cwd, env, input, stdoutFd = 'pipe', stderrFd = 'pipe' } = options;
  const [program = '', ...args] = command;
  const stdio: StdioOptions = [input === undefined ? 'ignore' : 'pipe', stdoutFd, stderrFd];
  let child: ChildProcess;
  try {
    // `detached` gives it a process group of its own, which one signal reaches.
    child = spawn(program, args, { cwd, env: { ...env }, stdio, detached: true });
    if (child.pid === undefined) throw await new Promise((resolve) => child.once('error', resolve));
  } catch (error) {
    return { exitCode: -1, failure: startFailure(program, error), stdout: '', stderr: '' };
  }
  return supervise(child, child.pid, options);
}
