import type { Program } from '../commands/command.ts';
import type { Output } from '../core/io.ts';
import { main } from './main.ts';

const SIGNAL_EXIT_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

/** A reader that went away, as in `checkride | head`, must not change the verdict. */
function survivingClose(open: () => NodeJS.WriteStream): () => Output {
  let stream: NodeJS.WriteStream | undefined;
  return () => (stream ??= open().on('error', () => {}));
}

function lazyOutput(open: () => NodeJS.WriteStream): Output {
  const stream = survivingClose(open);
  return {
    write: (text) => stream().write(text),
    get isTTY() {
      return stream().isTTY ?? false;
    },
    get columns() {
      return stream().columns ?? 80;
    },
  };
}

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
    stdout: lazyOutput(() => process.stdout),
    stderr: lazyOutput(() => process.stderr),
  });
  process.exitCode = signalExitCode ?? exitCode;
}
