import type { Program } from '../commands/command.ts';
import { main } from './main.ts';
import { standardOutput } from './output.ts';

const SIGNAL_EXIT_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

/** Binds a program to this process: its arguments, streams, signals and exit code. */
export async function start(program: Program): Promise<void> {
  const controller = new AbortController();
  let signalExitCode: number | undefined;
  for (const [signal, exitCode] of Object.entries(SIGNAL_EXIT_CODES)) {
    process.on(signal, () => {
      signalExitCode ??= exitCode;
      controller.abort();
    });
  }
  const exitCode = await main(program, process.argv.slice(2), {
    signal: controller.signal,
    stdout: standardOutput(1),
    stderr: standardOutput(2),
  });
  process.exitCode = signalExitCode ?? exitCode;
  // Once all output is written, this saves Node from freeing its memory piece by piece.
  process.once('beforeExit', () => process.exit());
}
