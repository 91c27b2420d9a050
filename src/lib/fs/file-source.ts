import fs from 'node:fs';

import { entryAt, isDirectory, isFile, readStart, readText, realPath } from './files.ts';

/** Files to read, by absolute path: those on disk, or those of a commit as if it were checked out. */
export interface FileSource {
  /** Whether anything is at that path, even a link to nothing. */
  has(file: string): boolean;
  isFile(file: string): boolean;
  isDirectory(file: string): boolean;
  /** Lists the names in a directory, sorted. It may include a name for which `has` is false. */
  list(directory: string): string[];
  /** `undefined` when the file does not exist. */
  readText(file: string, limit?: number): string | undefined;
  /** At least the first `length` bytes of a file that exists. */
  readStart(file: string, length: number): string;
  realPath(file: string): string;
}

export const DISK: FileSource = {
  has: (file) => entryAt(file) !== undefined,
  isFile,
  isDirectory,
  list: (directory) => (isDirectory(directory) ? fs.readdirSync(directory).toSorted() : []),
  readText,
  readStart: (file, length) => readStart(file, length).toString('latin1'),
  realPath,
};
