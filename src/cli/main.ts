import type { Program } from '../commands/command.ts';
import { invoke } from '../commands/invoke.ts';
import { suggestion } from '../lib/suggest.ts';
import { VERSION } from '../model/build.ts';
import { UserError } from '../model/errors.ts';
import type { Io, IoOptions } from '../model/io.ts';
import { parseFlags } from './flags.ts';

const asksForHelp = (args: readonly string[]): boolean => args.includes('--help') || args.includes('-h');

function unknownCommand(program: Program, words: readonly string[]): UserError {
  const known = Object.keys(program.commands).filter((name) => program.commands[name]?.summary);
  const family = known.filter((name) => name.startsWith(`${words[0]} `));
  if (family.length > 0) return new UserError(`Use ${family.map((name) => `"${program.name} ${name}"`).join(' or ')}.`);
  const [word] = words;
  if (word === undefined) return new UserError(`Name a command: ${known.join(', ')}. See "${program.name} --help".`);
  const meant = word === 'version' ? `${program.name} --version` : program.suggestCommand?.(word);
  const hint = meant === undefined ? suggestion(word, known) : ` Did you mean "${meant}"?`;
  return new UserError(`Unknown command "${word}".${hint} See "${program.name} --help".`);
}

/** After `baseline`, a stray word may be `diff` mistyped. After the default command's flags, it may be a command. */
function unexpectedWord(program: Program, name: string, word: string): UserError {
  const usage = `${program.name} ${name}`.trim();
  const prefix = name && `${name} `;
  const next = Object.entries(program.commands).flatMap(([other, { summary }]) =>
    summary && other.startsWith(prefix) ? [other.slice(prefix.length)] : [],
  );
  const hint = next.includes(word) ? ` A command comes before the flags.` : suggestion(word, next);
  return new UserError(`Unexpected argument "${word}".${hint} See "${usage} --help".`);
}

/** Handles arguments that name no command: it prints a group's help if that was asked for, and otherwise throws. */
async function listCommands(program: Program, args: readonly string[], io: Io): Promise<void> {
  const words = args.filter((arg) => !arg.startsWith('-'));
  const help = asksForHelp(args) ? (await import('./help.ts')).groupHelpFor(program, words[0]) : undefined;
  if (help === undefined) throw unknownCommand(program, words);
  io.stdout.write(help);
}

async function dispatch(program: Program, argv: readonly string[], io: Io, ioOptions: IoOptions): Promise<number> {
  // pnpm passes on the `--` that npm needs before a script's flags.
  const args = argv[0] === '--' ? argv.slice(1) : argv;
  if (args[0] === '--version' || args[0] === '-v') {
    io.stdout.write(`${VERSION}\n`);
    return 0;
  }
  if (args[0] === 'help') return dispatch(program, [...args.slice(1), '--help'], io, ioOptions);
  const candidates = args[0] === undefined || args[0].startsWith('-') ? [''] : [args.slice(0, 2).join(' '), args[0]];
  const name = candidates.find((candidate) => Object.hasOwn(program.commands, candidate));
  const entry = name === undefined ? undefined : program.commands[name];
  if (name === undefined || !entry) {
    await listCommands(program, args, io);
    return 0;
  }

  const { command } = await entry.load();
  const rest = args.slice(name === '' ? 0 : name.split(' ').length);
  if (asksForHelp(rest)) {
    io.stdout.write((await import('./help.ts')).helpFor(program, name, command));
    return 0;
  }
  const usage = `${program.name} ${name}`.trim();
  const commands = name === '' ? Object.keys(program.commands) : [];
  const { options, words, error } = parseFlags(command, rest, usage, commands);
  const hasUnexpectedWord = words[0] !== undefined && !command.words;
  if (error || hasUnexpectedWord) {
    // In "--json triage" the user meant another command, so the default command has nothing to clean up.
    const meantAnotherCommand = commands.some((other) => words.includes(other));
    if (!meantAnotherCommand) await command.refused?.(options, io);
    throw error ?? unexpectedWord(program, name, words[0] ?? '');
  }
  return (await command.run({ ...options, ...command.words?.(words), ...ioOptions })).exitCode;
}

/** Runs one command line, and resolves to its exit code. */
export async function main(program: Program, argv: readonly string[], options: IoOptions = {}): Promise<number> {
  const body = async (io: Io): Promise<{ exitCode: number }> => ({
    exitCode: await dispatch(program, argv, io, options),
  });
  return (await invoke(options, body, program.name)).exitCode;
}
