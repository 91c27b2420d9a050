import { isFile } from '../../../lib/fs/files.ts';
import { splitLines } from '../../../lib/text.ts';

const MISSING_FILE = /error TS(?:6053|6231|6305): [^']*'(\/[^']+)'/;

/** What tsc prints under `--listFiles` and `--listEmittedFiles`. Every path is absolute. */
export interface CompilerListing {
  /** The rest of the output. */
  readonly diagnostics: string;
  readonly read: readonly string[];
  readonly written: readonly string[];
  /** The files that an error says are not there, such as the output of a referenced project. */
  readonly missing: readonly string[];
}

/** `relocate` gives the path in the project of a file in a copy of it. */
export function parseListing(stdout: string, relocate: (file: string) => string = (file) => file): CompilerListing {
  const kindOf = (line: string): string => {
    if (line.startsWith('TSFILE: ')) return 'written';
    return line.startsWith('/') && !line.includes(': error TS') ? 'read' : 'diagnostic';
  };
  // A last line without its end stays so, since the parser takes that for output that was cut short.
  const lines = Map.groupBy(stdout.split(/(?<=\n)/), kindOf);
  const pathsOf = (kind: string): string[] =>
    [...new Set(lines.get(kind))].map((line) => relocate(line.replace(/^TSFILE:/, '').trim()));
  const diagnostics = lines.get('diagnostic')?.join('') ?? '';
  return {
    diagnostics,
    // Under Plug'n'Play it lists files inside archives, which never change.
    read: pathsOf('read').filter((file) => !file.includes('.zip/') || isFile(file)),
    written: pathsOf('written'),
    missing: splitLines(diagnostics).flatMap((line) => MISSING_FILE.exec(line)?.slice(1).map(relocate) ?? []),
  };
}
