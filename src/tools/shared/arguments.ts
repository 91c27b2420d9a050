import { isDeepStrictEqual } from 'node:util';

import { splitArgs } from '../../lib/process/operands.ts';
import type { AdapterDefinition, Invocation, PerFile } from '../adapter.ts';

/** A config's or a script's arguments, less the adapter's own subcommand and the flags that it never passes on. */
export function adjustableArgs(
  { subcommand = [], dropFlags = [] }: Pick<AdapterDefinition, 'subcommand' | 'dropFlags'>,
  args: readonly string[],
): string[] {
  const repeatsSubcommand = subcommand.every((word, index) => args[index] === word);
  const rest = args.slice(repeatsSubcommand ? subcommand.length : 0);
  const kept: string[] = [];
  for (let index = 0; index < rest.length; index += 1) {
    const arg = rest[index] ?? '';
    const [flag = ''] = arg.split('=');
    const takesValue = dropFlags.includes(`${flag}=`);
    if (takesValue) {
      if (arg === flag) index += 1;
      continue;
    }
    // A bare word is a subcommand only when it comes first, so `--mode dev` keeps its value.
    const isLaterWord = index > 0 && !flag.startsWith('-');
    if (isLaterWord || !dropFlags.includes(flag)) kept.push(arg);
  }
  return kept;
}

/** With no list of switches, a word after a flag is never mistaken for an operand. */
const NO_SWITCHES = /^$/;

/** One command line that covers the paths of two. `undefined` when their flags differ. */
export function joinOperands(left: readonly string[], right: readonly string[]): string[] | undefined {
  const [one, other] = [splitArgs(left, NO_SWITCHES), splitArgs(right, NO_SWITCHES)];
  if (!isDeepStrictEqual(one.flags, other.flags)) return undefined;
  // No operand means every file.
  const coversAll = one.operands.length === 0 || other.operands.length === 0;
  return [...(coversAll ? [] : new Set([...one.operands, ...other.operands])), ...one.flags];
}

/** `argv` of a `run`, with `args` in place of the check's adjustable arguments, which come last. */
export function withArgs(
  argv: readonly string[],
  context: Pick<Invocation, 'args'>,
  args: readonly string[],
): string[] {
  return [...argv.slice(0, argv.length - context.args.length), ...args];
}

/** A `fixOnly` for a tool that checks its whole directory. With any other operand it declines. */
export function fixingOnly(kinds: RegExp, ...flags: readonly string[]): PerFile['args'] {
  return (files, { args }) => {
    const own = args.filter((arg) => arg !== '.');
    const operands = files.filter((file) => kinds.test(file)).map((file) => `./${file}`);
    if (own.some((arg) => !arg.startsWith('-'))) return undefined;
    return operands.length === 0 ? 'none' : [...own, ...flags.filter((flag) => !own.includes(flag)), ...operands];
  };
}
