import path from 'node:path';
import { parseArgs } from 'node:util';

export interface ParsedCommand {
  readonly operands: readonly string[];
  /** The values of an option, by its long name. */
  valuesOf(name: string): string[];
  /** Whether any of the options is given, by its long name or else its letter. */
  has(...names: readonly string[]): boolean;
}

/**
 * Parses `words` if they start one of `programs`. `valued` lists the options that take a value, each as `long` or
 * `long|letter`.
 */
export function commandLineOf(
  [program = '', ...args]: readonly string[],
  programs: readonly string[],
  valued: readonly string[],
): ParsedCommand | undefined {
  if (!programs.includes(path.posix.basename(program))) return undefined;
  const options = Object.fromEntries(
    valued.map((option) => {
      const [name = '', short] = option.split('|');
      return [name, { type: 'string' as const, ...(short ? { short } : {}) }];
    }),
  );
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const given = tokens.filter((token) => token.kind === 'option');
  return {
    operands: tokens.flatMap((token) => (token.kind === 'positional' ? token.value : [])),
    valuesOf: (name) => given.flatMap((option) => (option.name === name ? (option.value ?? []) : [])),
    has: (...names) => given.some((option) => names.includes(option.name)),
  };
}
