import type { AdapterDefinition } from '../adapter.ts';

/** Each tool escapes a glob in its own way, but all read `?` as any one character. */
const globOf = (directory: string): string => directory.replaceAll(/[^\w./\P{ASCII}-]/gu, '?');

/** Builds an `exclude` for a tool with an argument that adds to its config's exclusions. It goes in front of any `--`. */
export function excludeWith(
  argumentFor: (glob: string, directory: string) => string,
): NonNullable<AdapterDefinition['exclude']> {
  return (directories, argv) => {
    const added = directories.map((directory) => argumentFor(globOf(directory), directory));
    return argv.toSpliced(argv.includes('--') ? argv.indexOf('--') : argv.length, 0, ...added);
  };
}
