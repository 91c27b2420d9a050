import { UserError } from '../model/errors.ts';
import type { Io, IoOptions } from '../model/io.ts';

export interface Flag {
  /**
   * A `boolean` also takes `--no-<name>`, and a `switch` is a boolean that may be followed by 0 or 1. A `list` is
   * comma-separated and may repeat, while `repeated` collects each value whole. An `integer` is 1 or more, and a
   * `number` is 0 or more.
   */
  readonly type: 'boolean' | 'switch' | 'string' | 'list' | 'repeated' | 'integer' | 'number';
  readonly help: string;
  /** The placeholder in the help, such as `ref`. */
  readonly value?: string;
  readonly choices?: readonly string[];
  /** The flag's name, when it is not the option's in kebab case. */
  readonly name?: string;
  /** The help shows it as `--no-<name>`. */
  readonly onByDefault?: true;
}

/** How the command line reaches one exported function. Help and shell completions come from this too. */
export interface Command<Options extends IoOptions = IoOptions> {
  /** What follows the command's name in the usage line, such as `[dir]`. */
  readonly operands?: string;
  readonly about: string;
  readonly example: string;
  /** The flags, keyed by the option that each one sets. */
  readonly flags: { readonly [Key in keyof Options]?: Flag };
  /** Turns the words that are not flags into options, or throws `UserError`. A command without it accepts no words. */
  words?(words: readonly string[]): Partial<Options>;
  /** Runs in place of `run` when the command line is invalid, to discard results that could pass for this run's. */
  refused?(options: Options, io: Io): Promise<void>;
  run(options: Options): Promise<{ readonly exitCode: number }>;
}

export interface CommandEntry {
  /** One line for the list in the program's help. A command without one is for hooks only, and is not listed. */
  readonly summary?: string;
  readonly load: () => Promise<{ readonly command: Command }>;
}

/** Commands by the words that name them, such as `baseline diff`. The empty name is the default command. */
export interface Program {
  readonly name: string;
  readonly commands: Readonly<Record<string, CommandEntry>>;
  /** Suggests a command line for a first word that is not a command, such as `lint`. */
  suggestCommand?(word: string): string | undefined;
}

export const DRY_RUN_FLAG: Flag = { type: 'boolean', help: 'Show what would change, and write nothing' };
export const JSON_FLAG: Flag = { type: 'boolean', help: 'Print the result as JSON on stdout' };

/** The operand of a command that takes at most one git ref. */
export function optionalRef([word, extra]: readonly string[], command: string): string | undefined {
  if (extra !== undefined) throw new UserError(`${command} takes one ref, but "${extra}" follows it.`);
  return word;
}
