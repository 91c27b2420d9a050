import { setTimeout as sleep } from 'node:timers/promises';

import { execa, type Options } from 'execa';
import { pidtree } from 'pidtree';

import { Interrupted, throwIfInterrupted } from '../../model/errors.ts';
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
  const tree = [-pid, ...(await pidtree(pid).catch(() => []))];
  signalAll(tree, 'SIGTERM');
  const deadline = Date.now() + GRACE_MS;
  // oxlint-disable-next-line no-await-in-loop -- polls until the tree is gone
  while (signalAll(tree, 0) && Date.now() < deadline) await sleep(20);
  signalAll(tree, 'SIGKILL');
}

function stdioOf({ input, stdoutFd, stderrFd }: ProcessOptions): Options {
  // execa passes any descriptor on, though its types name only the first ten.
  const stdio: unknown = [input === undefined ? 'ignore' : 'pipe', stdoutFd ?? 'pipe', stderrFd ?? 'pipe'];
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion
  return { stdio, ...(input === undefined ? {} : { input }) } as Options;
}

const textOf = (output: unknown): string => (typeof output === 'string' ? output : '');

/** The only place that starts a process. It never uses a shell, and leaves no descendant running. */
export async function runProcess(command: readonly string[], options: ProcessOptions): Promise<ProcessResult> {
  const { signal, timeoutMs, onOutput } = options;
  throwIfInterrupted(signal);
  const [program = '', ...args] = command;
  const child = execa(program, args, {
    ...stdioOf(options),
    cwd: options.cwd,
    env: options.env,
    extendEnv: false,
    reject: false,
    killDescendants: true,
    stripFinalNewline: false,
    maxBuffer: MAX_CAPTURE_BYTES,
  });
  if (onOutput)
    for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk) => onOutput(String(chunk)));

  const { pid } = child;
  let ending: Promise<void> | undefined;
  let timedOut = false;
  const end = (): void => {
    if (pid !== undefined) ending ??= endTree(pid);
  };
  const expire = (): void => {
    timedOut = true;
    end();
  };
  const timer = timeoutMs ? setTimeout(expire, Math.min(timeoutMs, 2 ** 31 - 1)) : undefined;
  signal?.addEventListener('abort', end);
  // What the tool left in the background would otherwise hold its pipes open.
  child.nodeChildProcess.once('exit', () => {
    if (pid !== undefined && !ending) signalAll([-pid], 'SIGKILL');
  });

  const result = await child;
  clearTimeout(timer);
  signal?.removeEventListener('abort', end);
  await ending;
  if (signal?.aborted) throw new Interrupted();

  const output = { stdout: textOf(result.stdout), stderr: textOf(result.stderr) };
  const failed = (kind: 'timeout' | 'signal' | 'start', message: string): ProcessResult => ({
    exitCode: -1,
    failure: { kind, message },
    ...output,
  });
  if (timedOut) return failed('timeout', `timed out after ${(timeoutMs ?? 0) / 1000}s`);
  if (result.isMaxBuffer) return failed('signal', `printed more than ${MAX_CAPTURE_BYTES / 1024 / 1024} MB`);
  if (result.signal) return failed('signal', `was killed by ${result.signal}`);
  if (result.exitCode === undefined)
    return failed('start', `could not start ${program} (${result.code ?? result.shortMessage})`);
  return { exitCode: result.exitCode, ...output };
}
