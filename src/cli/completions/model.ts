import type { Program } from '../../commands/command.ts';
import { SLOT_NAMES } from '../../model/slots.ts';
import { displayNameOf, flagsOf, isOnOff, type NamedFlag } from '../flags.ts';

/** What the shell offers for a value. It offers nothing for `text`, and a `list` is comma-separated. */
export type CompletionValues =
  | { readonly kind: 'text' | 'files' | 'directories' }
  | { readonly kind: 'words' | 'list'; readonly words: readonly string[] };

export interface CompletionFlag {
  /** The flag's name, with its dashes. */
  readonly flag: string;
  readonly help: string;
  /** Absent when it takes no value. */
  readonly values?: CompletionValues;
}

/** The program itself, a command, or a word such as `hooks` that only groups commands. */
export interface CommandNode {
  readonly words: readonly string[];
  readonly subcommands: readonly { readonly word: string; readonly summary: string }[];
  readonly options: readonly CompletionFlag[];
  readonly operands: CompletionValues;
}

/** Infers the kind of value from the placeholder that the help shows, such as `dir`. */
function valuesFor(placeholder: string, choices: readonly string[] | undefined, isList: boolean): CompletionValues {
  const words = choices ?? (['checks', 'slots'].includes(placeholder) ? SLOT_NAMES : undefined);
  if (words) return { kind: isList ? 'list' : 'words', words };
  if (placeholder === 'dir') return { kind: 'directories' };
  return { kind: /^(file|\w+\.\w+)$/.test(placeholder) ? 'files' : 'text' };
}

function optionFor(flag: NamedFlag): CompletionFlag {
  const values = isOnOff(flag) ? undefined : valuesFor(flag.value ?? '', flag.choices, flag.type === 'list');
  return { flag: displayNameOf(flag), help: flag.help, values };
}

function operandsFor(usage: string = ''): CompletionValues {
  const placeholder = /^[<[]([^>\]…]+)/.exec(usage)?.[1] ?? '';
  const choices = /[|,]/.test(placeholder) ? placeholder.split(/[|,]/) : undefined;
  return valuesFor(placeholder, choices, placeholder.includes(','));
}

function subcommandsOf(program: Program, words: readonly string[]): CommandNode['subcommands'] {
  const prefix = words.map((word) => `${word} `).join('');
  const under = Object.entries(program.commands).flatMap(([name, { summary }]) =>
    summary && name.startsWith(prefix) ? [{ rest: name.slice(prefix.length).split(' '), summary }] : [],
  );
  return [...Map.groupBy(under, ({ rest }) => rest[0] ?? '')].map(([word, family]) => ({
    word,
    summary: family.find(({ rest }) => rest.length === 1)?.summary ?? family.map(({ summary }) => summary).join('; '),
  }));
}

async function commandNodesUnder(program: Program, words: readonly string[]): Promise<CommandNode[]> {
  const command = (await program.commands[words.join(' ')]?.load())?.command;
  const subcommands = subcommandsOf(program, words);
  const options = [
    ...(command ? flagsOf(command).map(optionFor) : []),
    { flag: '--help', help: 'Show the help' },
    ...(words.length === 0 ? [{ flag: '--version', help: 'Show the version' }] : []),
  ];
  const deeper = await Promise.all(subcommands.map(({ word }) => commandNodesUnder(program, [...words, word])));
  return [...deeper.flat(), { words, subcommands, options, operands: operandsFor(command?.operands) }];
}

/** Lists each command after its subcommands, so that a script can take the first one that matches the typed words. */
export function commandNodesOf(program: Program): Promise<CommandNode[]> {
  return commandNodesUnder(program, []);
}
