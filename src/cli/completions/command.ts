import type { Command, Program } from '../../commands/command.ts';
import { invoke } from '../../commands/invoke.ts';
import { UserError } from '../../core/errors.ts';
import type { IoOptions } from '../../core/io.ts';
import { bashScript } from './bash.ts';
import { fishScript } from './fish.ts';
import { placesOf } from './model.ts';
import { zshScript } from './zsh.ts';

const SCRIPTS = new Map(Object.entries({ bash: bashScript, zsh: zshScript, fish: fishScript }));

interface CompletionsOptions extends IoOptions {
  readonly shell?: string;
}

/** The scripts hold every name themselves, so a press of Tab starts no program. */
export function completionsCommand(program: Program): Command<CompletionsOptions> {
  const { name } = program;
  const shells = [...SCRIPTS.keys()].join('|');
  return {
    operands: `<${shells}>`,
    about: `Prints a script that completes ${name}'s commands, flags and values in your shell.`,
    example: [
      `${name} completions bash > ~/.local/share/bash-completion/completions/${name}`,
      `${name} completions zsh > "\${fpath[1]}/_${name}"`,
      `${name} completions fish > ~/.config/fish/completions/${name}.fish`,
    ].join('\n'),
    flags: {},
    words: (words) => ({ shell: words.join(' ') }),
    run: (options) =>
      invoke(
        options,
        async (io) => {
          const script = SCRIPTS.get(options.shell ?? '');
          if (!script) throw new UserError(`Name one shell: ${name} completions ${shells}`);
          io.stdout.write(script(name, await placesOf(program)));
          return { exitCode: 0 };
        },
        name,
      ),
  };
}
