import util from 'node:util';

import type { Command, Flag } from '../commands/command.ts';
import { suggestion } from '../lib/suggest.ts';
import { stringsIn } from '../lib/unknown.ts';
import { UserError } from '../model/errors.ts';

export interface NamedFlag extends Flag {
  readonly name: string;
  /** The key that the flag sets in the command's options. */
  readonly option: string;
}

export function flagsOf(command: Command): NamedFlag[] {
  return Object.entries<Flag>(command.flags).map(([option, flag]) => {
    const name = flag.name ?? option.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    return Object.assign({ option }, flag, { name });
  });
}

/** Returns the flag as the help shows it, such as `--no-cache`. */
export function displayNameOf({ name, onByDefault }: NamedFlag): string {
  return `--${onByDefault ? 'no-' : ''}${name}`;
}

const SWITCH_VALUE = /^(0|1|true|false)$/;

export const isOnOff = ({ type }: Flag): boolean => type === 'boolean' || type === 'switch';

/** Joins each switch to the value after it, since `parseArgs` knows no optional values. */
function withSwitchValues(args: readonly string[], flags: readonly NamedFlag[]): string[] {
  const hasValue = (index: number): boolean =>
    flags.some(({ name, type }) => type === 'switch' && args[index] === `--${name}`) &&
    SWITCH_VALUE.test(args[index + 1] ?? '');
  return args.flatMap((arg, index) => {
    const isValueOfPrevious = hasValue(index - 1);
    if (isValueOfPrevious) return [];
    return hasValue(index) ? `${arg}=${args[index + 1]}` : arg;
  });
}

function assertChoice({ name, choices }: NamedFlag, value: string): string {
  if (!choices || choices.includes(value)) return value;
  throw new UserError(`--${name} takes ${choices.join(', ')}, not "${value}".${suggestion(value, choices)}`);
}

function numberFrom({ name, type }: NamedFlag, text: string): number {
  const [pattern, expected] =
    type === 'integer' ? [/^[1-9]\d*$/, 'a whole number from 1 up'] : [/^\d+(\.\d+)?$/, 'a number'];
  if (!pattern.test(text)) throw new UserError(`--${name} takes ${expected}, not "${text}".`);
  return Number(text);
}

function valueFrom(flag: NamedFlag, text: string, earlier: unknown): unknown {
  if (flag.type === 'string') return assertChoice(flag, text);
  if (flag.type === 'repeated') return [...stringsIn(earlier), text];
  if (flag.type !== 'list') return numberFrom(flag, text);
  const items = text.split(',').flatMap((item) => (item.trim() === '' ? [] : [assertChoice(flag, item.trim())]));
  if (items.length === 0) throw new UserError(`--${flag.name} needs at least one name.`);
  return [...stringsIn(earlier), ...items];
}

interface OptionToken {
  readonly name: string;
  readonly rawName: string;
  readonly value: string | undefined;
  readonly inlineValue: boolean | undefined;
}

function suggestFlag({ name, rawName }: OptionToken, flags: readonly NamedFlag[]): string {
  const known = flags.map(displayNameOf);
  // A unique prefix is tried first, because by edit distance `-y` is no nearer to `--yes` than to any other flag.
  const [only, another] = known.filter((flag) => flag.startsWith(`--${name}`));
  return only !== undefined && another === undefined ? ` Did you mean "${only}"?` : suggestion(rawName, known);
}

function applyToken(
  options: Record<string, unknown>,
  token: OptionToken,
  flags: readonly NamedFlag[],
  usage: string,
  commands: readonly string[],
): void {
  const { name, rawName, value } = token;
  const exact = flags.find((flag) => flag.name === name);
  const flag = exact ?? flags.find((other) => isOnOff(other) && `no-${other.name}` === name);
  if (!flag) {
    const hint = commands.includes(name) ? ` Did you mean "${usage} ${name}"?` : suggestFlag(token, flags);
    throw new UserError(`Unknown flag ${rawName}.${hint} See "${usage} --help".`);
  }
  if (flag.type === 'switch' && flag === exact && value !== undefined) {
    if (!SWITCH_VALUE.test(value)) throw new UserError(`${rawName} takes 0 or 1, not "${value}".`);
    options[flag.option] = value === '1' || value === 'true';
  } else if (isOnOff(flag)) {
    if (value !== undefined) throw new UserError(`${rawName} takes no value.`);
    options[flag.option] = flag === exact;
  } else if (value === undefined || (!token.inlineValue && value.startsWith('--'))) {
    throw new UserError(`${rawName} needs a value, as in ${rawName} <${flag.value ?? 'value'}>.`);
  } else options[flag.option] = valueFrom(flag, value, options[flag.option]);
}

/**
 * Returns the command's options, the words that are not flags, and the error of the first wrong flag. Errors name the
 * command as `usage`, and may suggest one of `commands`.
 */
export function parseFlags(
  command: Command,
  args: readonly string[],
  usage: string,
  commands: readonly string[] = [],
): { options: object; words: string[]; error?: unknown } {
  if (args.length === 0) return { options: {}, words: [] };
  const flags = flagsOf(command);
  const types = flags.map((flag) => [flag.name, { type: isOnOff(flag) ? 'boolean' : 'string' }] as const);
  const { tokens, positionals } = util.parseArgs({
    args: withSwitchValues(args, flags),
    options: Object.fromEntries(types),
    strict: false,
    tokens: true,
  });
  const options: Record<string, unknown> = {};
  const errors: unknown[] = [];
  for (const token of tokens) {
    try {
      if (token.kind === 'option') applyToken(options, token, flags, usage, commands);
    } catch (error) {
      errors.push(error);
    }
  }
  return { options, words: positionals, error: errors[0] };
}
