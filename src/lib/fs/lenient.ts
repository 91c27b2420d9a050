import fs from 'node:fs';

import { errorCode } from '../../model/errors.ts';
import { stampFrom } from './files.ts';

// These read the disk without failing: whatever cannot be reached counts as absent.

const NO_THROW = { throwIfNoEntry: false } as const;

/** Follows links. */
export function statAt(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, NO_THROW);
  } catch {
    return undefined;
  }
}

/** What to put before a name in `directory` to reach it. From the working directory, a stat has fewer steps to take. */
export function prefixFor(directory: string): string {
  try {
    if (fs.realpathSync.native('.') === directory) return '';
  } catch {
    // The working directory is gone.
  }
  return `${directory}/`;
}

/** Changes whenever the file does, without reading it. */
export function stampOf(file: string): string {
  return stampFrom(statAt(file));
}

export function entriesOf(directory: string): fs.Dirent[] {
  try {
    return fs.readdirSync(directory, { withFileTypes: true });
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return [];
  }
}

export function isLink(file: string): boolean {
  try {
    return fs.lstatSync(file, NO_THROW)?.isSymbolicLink() ?? false;
  } catch {
    return false;
  }
}
