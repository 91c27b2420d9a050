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

/** Removes the flags, each with its value. */
export function withoutOptions(args: readonly string[], ...flags: readonly string[]): string[] {
  return args.filter((arg, index) => !hasFlag([arg], ...flags) && !flags.includes(args[index - 1] ?? ''));
}

/** Keeps only the flags, each with its value. */
export function onlyOptions(args: readonly string[], ...flags: readonly string[]): string[] {
  return args.filter((arg, index) => hasFlag([arg], ...flags) || flags.includes(args[index - 1] ?? ''));
}
