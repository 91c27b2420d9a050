import fs from 'node:fs';
import path from 'node:path';

import { digestOf, digestOfFile } from '../../lib/digest.ts';
import { entriesOf, stampOf } from '../../lib/fs/lenient.ts';
import { isInside } from '../../lib/fs/paths.ts';
import { errorCode } from '../../model/errors.ts';
import { digestOfRecord, identifyPackage, installedIn, isRecordOfInstall } from './installed.ts';

/** The role that a path has for the cache. Each is one letter, so that a tree can keep its kinds in one string. */
export const Kind = {
  /** A project file that git does not ignore. */
  visible: 'v',
  ignored: 'i',
  /** A file that the project can import from outside: in the rest of its git repository, or in a linked package. */
  outside: 'o',
  /** A directory, which is watched for names that are added or removed. */
  directory: 'd',
  /** A directory of installed dependencies. Only its top level is watched. */
  store: 's',
  /** A file that says what is installed or what git ignores. Every check depends on it. */
  rule: 'r',
  /** A file that says which commit is checked out. */
  head: 'h',
  /** Git's index and settings, which decide what is visible. */
  git: 'g',
  /** A path that no check depends on as it stands, such as an absent `../node_modules`. A change starts a new scan. */
  lookout: 'l',
  /** A directory that is too large to watch, or a name that is not UTF-8. */
  opaque: 'x',
} as const;

export type Kind = (typeof Kind)[keyof typeof Kind];

/** A larger git-ignored file, such as a database, is known by its stat. Hashing it after each write would be slow. */
const MAX_IGNORED_BYTES = 32 * 1024 * 1024;

const NO_THROW = { throwIfNoEntry: false } as const;

/** Where a link leads, in words that do not depend on where the checkout is. */
function targetOf(link: string, checkout: string): string {
  const text = fs.readlinkSync(link);
  const target = path.resolve(path.dirname(link), text);
  if (!isInside(checkout, target)) return target;
  return path.isAbsolute(text) ? `//${path.relative(checkout, target)}` : text;
}

function listingOf(directory: string, kind: string, checkout: string): string {
  const lines = (kind === Kind.directory ? entriesOf(directory) : installedIn(directory)).map((entry) => {
    const file = `${directory}/${entry.name}`;
    if (entry.isSymbolicLink()) return `${entry.name}>${targetOf(file, checkout)}`;
    if (!entry.isDirectory()) return entry.name;
    return `${entry.name}/${kind === Kind.store ? identifyPackage(file) : ''}`;
  });
  return lines.toSorted().join('\0');
}

function contentOf(file: string, kind: string, stats: fs.Stats | undefined, checkout: string): string {
  if (!stats) return 'absent';
  if (stats.isDirectory()) {
    const isListed = kind === Kind.directory || kind === Kind.store || kind === Kind.lookout;
    return isListed ? digestOf(listingOf(file, kind, checkout)) : 'directory';
  }
  if (!stats.isFile()) return 'special';
  if (kind === Kind.rule || (kind !== Kind.visible && isRecordOfInstall(file))) return digestOfRecord(file);
  const content =
    kind === Kind.ignored && stats.size > MAX_IGNORED_BYTES ? stampOf(file) : digestOfFile(file, stats.size);
  return content + (stats.mode & 0o777).toString(8);
}

/**
 * Returns a short text that changes with the path's content, its mode, or its target if it is a link. It is the same
 * for the same file in another `checkout`.
 */
export function identify(file: string, kind: string, stats: fs.Stats | undefined, checkout: string = '/'): string {
  try {
    const link = fs.lstatSync(file, NO_THROW)?.isSymbolicLink() ? `>${digestOf(targetOf(file, checkout))}` : '';
    return contentOf(file, kind, stats, checkout) + link;
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return `unreadable:${stampOf(file)}`;
  }
}
