import type { ProcessOptions } from '../lib/process/process.ts';
import { splitLines } from '../lib/text.ts';

const PROBE_TIMEOUT_MS = 60_000;

/** Asks a version manager a question. `error` is its complaint, on one line. */
export async function probe(
  command: readonly string[],
  options: Pick<ProcessOptions, 'cwd' | 'env' | 'signal'>,
): Promise<{ readonly stdout: string; readonly error?: string }> {
  const { runProcess } = await import('../lib/process/process.ts');
  const { exitCode, failure, stdout, stderr } = await runProcess(command, {
    ...options,
    env: { ...options.env, NO_COLOR: '1' },
    timeoutMs: PROBE_TIMEOUT_MS,
  });
  if (exitCode === 0) return { stdout };
  const complaint = splitLines(stderr.trim()).filter((line) => !line.startsWith('mise WARN'));
  return { stdout, error: failure?.message ?? (complaint.slice(0, 2).join(' ') || `exit code ${exitCode}`) };
}
