import path from 'node:path';

import { pathMatcher } from '../fs/globs.ts';

export interface SplitArgs {
  readonly flags: readonly string[];
  /** The files, directories and globs that the tool is pointed at. */
  readonly operands: readonly string[];
}

/** `switches` are the flags that take no value. The word after any other flag is taken for its value. */
export function splitArgs(args: readonly string[], switches: RegExp): SplitArgs {
  const takesValue = (arg = ''): boolean => arg.startsWith('-') && !arg.includes('=') && !switches.test(arg);
  const isOperand = (arg: string, index: number): boolean => !arg.startsWith('-') && !takesValue(args[index - 1]);
  return { flags: args.filter((arg, index) => !isOperand(arg, index)), operands: args.filter(isOperand) };
}

/** Those of `files` that the operands reach. An operand that starts with `!` takes files away. */
export function filesWithin(operands: readonly string[], files: readonly string[]): string[] {
  const reaches = (patterns: readonly string[]): ((file: string) => boolean) => {
    const paths = patterns.map((pattern) => path.posix.normalize(pattern).replace(/\/$/, ''));
    const matches = pathMatcher(paths);
    return (file) => matches(file) || paths.some((name) => `${file}/`.startsWith(`${name}/`));
  };
  const included = reaches(operands.filter((operand) => !operand.startsWith('!')));
  const excluded = reaches(operands.filter((operand) => operand.startsWith('!')).map((operand) => operand.slice(1)));
  return files.filter((file) => included(file) && !excluded(file));
}

/** The same flags, pointed at just those of `files` that the operands reach. */
export function narrowedTo(files: readonly string[], { flags, operands }: SplitArgs): string[] | 'none' | undefined {
  if (operands.length === 0 || operands.some((operand) => /^!?(\/|\.\.)/.test(operand))) return undefined;
  const reached = filesWithin(operands, files);
  return reached.length === 0 ? 'none' : [...flags, ...reached.map((file) => `./${file}`)];
}
