import type { Adapter } from '../adapter.ts';

/** A config's or a script's arguments, less the adapter's own subcommand and the flags that it never passes on. */
export function adjustableArgs({ subcommand = [], dropFlags = [] }: Adapter, args: readonly string[]): string[] {
  const repeatsSubcommand = subcommand.every((word, index) => args[index] === word);
  const rest = args.slice(repeatsSubcommand ? subcommand.length : 0);
  const kept: string[] = [];
  for (let index = 0; index < rest.length; index += 1) {
    const arg = rest[index] ?? '';
    const [flag = ''] = arg.split('=');
    const takesValue = dropFlags.includes(`${flag}=`);
    if (takesValue && arg === flag) index += 1;
    // A bare word is a subcommand only in first place: `--mode dev` keeps its value.
    else if (!takesValue && (!dropFlags.includes(flag) || (index > 0 && !flag.startsWith('-')))) kept.push(arg);
  }
  return kept;
}

/** Whether any of the flags is passed, alone or as `--flag=value`. */
export function hasFlag(args: readonly string[], ...flags: readonly string[]): boolean {
  return args.some((arg) => flags.includes(arg.split('=')[0] ?? ''));
}

/** The last value given for any of the flags. */
export function flagValue(args: readonly string[], ...flags: readonly string[]): string | undefined {
  const index = args.findLastIndex((arg) => hasFlag([arg], ...flags));
  const arg = args[index];
  if (arg === undefined) return undefined;
  return arg.includes('=') ? arg.slice(arg.indexOf('=') + 1) : args[index + 1];
}

/** Less the flags, each with its value. */
export function withoutOptions(args: readonly string[], ...flags: readonly string[]): string[] {
  return args.filter((arg, index) => !hasFlag([arg], ...flags) && !flags.includes(args[index - 1] ?? ''));
}
