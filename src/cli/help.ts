import type { Command, Program } from '../commands/command.ts';
import { displayNameOf, flagsOf, type NamedFlag } from './flags.ts';

type Row = readonly [term: string, meaning: string];

const WIDTH = 100;

/** Wraps a text that starts in column `indent`, and indents its later lines to match. */
function wrapped(text: string, indent: number): string {
  const line = new RegExp(String.raw`\S.{0,${WIDTH - indent - 1}}(?=\s|$)|\S+`, 'g');
  return (text.match(line) ?? []).join(`\n${' '.repeat(indent)}`);
}

function section(title: string, rows: readonly Row[]): string {
  if (rows.length === 0) return '';
  const width = Math.max(...rows.map(([term]) => term.length));
  const lines = rows.map(([term, meaning]) => `  ${term.padEnd(width)}  ${wrapped(meaning, width + 4)}\n`);
  return `\n${title}:\n${lines.join('')}`;
}

function placeholderOf({ type, value = 'value' }: NamedFlag): string {
  if (type === 'boolean') return '';
  return type === 'switch' ? ' [0|1]' : ` <${value}>`;
}

function flagRow(flag: NamedFlag): Row {
  const choices = flag.choices ? ` (${flag.choices.join(', ')})` : '';
  return [displayNameOf(flag) + placeholderOf(flag), flag.help + choices];
}

const HELP: Row = ['--help', 'Show this help'];
const VERSION: Row = ['--version', 'Show the version'];

/** Returns the name and summary of each listed command whose name starts with `prefix`. */
function commandRows(program: Program, prefix: string): Row[] {
  return Object.entries(program.commands).flatMap(([name, { summary }]): Row[] =>
    summary && name !== '' && name.startsWith(prefix) ? [[name, summary]] : [],
  );
}

/** Returns the help for a program that has no default command, or for a word such as `hooks` that groups commands. */
export function groupHelpFor(program: Program, group: string | undefined): string | undefined {
  const rows = commandRows(program, group === undefined ? '' : `${group} `);
  const firstCommand = rows[0]?.[0];
  if (firstCommand === undefined) return undefined;
  return [
    `Usage: ${program.name} <command> [flags]\n`,
    section('Commands', rows),
    group === undefined ? section('Flags', [HELP, VERSION]) : '',
    `\nExample:\n  ${program.name} ${firstCommand} --help\n`,
  ].join('');
}

export function helpFor(program: Program, name: string, command: Command): string {
  const usage = [program.name, name || '[command]', command.operands, '[flags]'].filter(Boolean).join(' ');
  const flags: Row[] = [...flagsOf(command).map(flagRow), HELP];
  if (name === '') flags.push(VERSION);
  return [
    `Usage: ${usage}\n\n${wrapped(command.about, 0)}\n`,
    section('Commands', commandRows(program, name && `${name} `)),
    section('Flags', flags),
    `\nExample:\n  ${command.example.replaceAll('\n', '\n  ')}\n`,
  ].join('');
}
