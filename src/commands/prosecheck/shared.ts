import { jsonText } from '../../lib/text.ts';
import type { Io, IoOptions } from '../../model/io.ts';
import type { Flag } from '../command.ts';
import { type CommandResult, invoke } from '../invoke.ts';

export const ENVIRONMENT_FLAG: Flag = {
  type: 'string',
  name: 'env',
  value: 'name',
  help: "The config's environment; the default is ci when CI is set, and otherwise interactive",
};

/** Works like `invoke`, but reports errors under prosecheck's name. */
export function invokeProsecheck<Details extends object>(
  options: IoOptions,
  body: (io: Io) => Promise<{ readonly exitCode: number } & Details>,
): Promise<CommandResult<Details>> {
  return invoke(options, body, 'prosecheck');
}

/** Prints `data` as JSON on stdout, or else `text` on stderr. */
export function present(io: Io, asJson: boolean | undefined, data: unknown, text: string): void {
  if (asJson) io.stdout.write(jsonText(data));
  else io.stderr.write(text);
}
