import fs from 'node:fs';
import path from 'node:path';

import { explainError, Interrupted, UserError } from '../model/errors.ts';
import type { Io, IoOptions } from '../model/io.ts';

/** A command that could not do its job. The message has also gone to `stderr`. */
export interface CommandFailure {
  /** 2 for misuse or a broken setup, 130 for an interrupt. */
  readonly exitCode: 2 | 130;
  readonly error: string;
}

/** What every exported command resolves to. None throws, and none exits the process. */
export type CommandResult<Details extends object = object> =
  | ({ readonly exitCode: number; readonly error?: undefined } & Details)
  | (CommandFailure & { readonly [Key in keyof Details]?: undefined });

function ioFrom(options: IoOptions): Io {
  const cwd = path.resolve(options.cwd ?? process.cwd());
  if (!fs.existsSync(cwd)) throw new UserError(`${cwd} does not exist. Run from a directory that does.`);
  return {
    cwd: fs.realpathSync.native(cwd),
    // The environment is copied once, because each read of `process.env` is a slow native call.
    env: options.env ?? { ...process.env },
    signal: options.signal,
    // Node builds each standard stream when it is first touched, which takes milliseconds.
    get stdin() {
      return options.stdin ?? process.stdin;
    },
    get stdout() {
      return options.stdout ?? process.stdout;
    },
    get stderr() {
      return options.stderr ?? process.stderr;
    },
  };
}

/** Runs a command's body, and turns whatever it throws into a message and an exit code. */
export async function invoke<Details extends object>(
  options: IoOptions,
  body: (io: Io) => Promise<{ readonly exitCode: number } & Details>,
  program: string = 'checkride',
): Promise<CommandResult<Details>> {
  try {
    return await body(ioFrom(options));
  } catch (thrown) {
    const error = explainError(thrown);
    const stack = (options.env ?? process.env)['CHECKRIDE_DEBUG'] && thrown instanceof Error ? `${thrown.stack}\n` : '';
    (options.stderr ?? process.stderr).write(`${program}: ${error}\n${stack}`);
    const failure: CommandFailure = { exitCode: thrown instanceof Interrupted ? 130 : 2, error };
    return failure;
  }
}
