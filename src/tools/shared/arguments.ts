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
