import type { Command, Program } from '../../commands/command.ts';
import { type CommandResult, invoke } from '../../commands/invoke.ts';
import { UserError } from '../../model/errors.ts';
import type { IoOptions } from '../../model/io.ts';
import { bashScript } from './bash.ts';
import { fishScript } from './fish.ts';
import { commandNodesOf } from './model.ts';
import { zshScript } from './zsh.ts';

const SCRIPTS = new Map(Object.entries({ bash: bashScript, zsh: zshScript, fish: fishScript }));
const SHELLS = [...SCRIPTS.keys()].join('|');

export interface CompletionsOptions extends IoOptions {
  /** `bash`, `zsh` or `fish`. */
  readonly shell?: string;
}

export type CompletionsResult = CommandResult<{ readonly script: string }>;

/** The scripts hold every name themselves, so a press of Tab starts no program. */
export function printCompletions(program: Program, options: CompletionsOptions): Promise<CompletionsResult> {
  const { name } = program;
  return invoke(
    options,
    async (io) => {
      const scriptFor = SCRIPTS.get(options.shell ?? '');
      if (!scriptFor) throw new UserError(`Name one shell: ${name} completions ${SHELLS}`);
      const script = scriptFor(name, await commandNodesOf(program));
      io.stdout.write(script);
      return { exitCode: 0, script };
    },
    name,
  );
}

export function completionsCommand(program: Program): Command<CompletionsOptions> {
  const { name } = program;
  return {
    operands: `<${SHELLS}>`,
    about: `Print a script that completes ${name}'s commands, flags and values in your shell.`,
    example: [
      `${name} completions bash > ~/.local/share/bash-completion/completions/${name}`,
      `${name} completions zsh > "\${fpath[1]}/_${name}"`,
      `${name} completions fish > ~/.config/fish/completions/${name}.fish`,
    ].join('\n'),
    flags: {},
    words: (words) => ({ shell: words.join(' ') }),
    run: (options) => printCompletions(program, options),
  };
}
