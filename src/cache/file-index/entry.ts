import fs from 'node:fs';

import { digestOf } from '../../lib/digest.ts';
import { entriesOf, stampOf, statAt } from '../../lib/fs/lenient.ts';
import { errorCode } from '../../model/errors.ts';

/** What a path is to the cache. One letter each, so that a tree's kinds are one string. */
export const Kind = {
  /** In the project, and not ignored by git. */
  visible: 'v',
  ignored: 'i',
  /** Beyond the project, but within its reach: the rest of its git repository, or a linked package. */
  outside: 'o',
  /** Watched for names that come and go. */
  directory: 'd',
  /** A directory of installed dependencies, known by its top level alone. */
  store: 's',
  /** Says what is installed, or what git ignores. It counts for every check. */
  rule: 'r',
  /** Says which commit is checked out. */
  head: 'h',
  /** Git's index and settings, which decide what is visible. */
  git: 'g',
  /** A directory that is too large to watch, or a name that is not UTF-8. */
  opaque: 'x',
} as const;

export type Kind = (typeof Kind)[keyof typeof Kind];

/** Larger files go by their stat alone. */
const MAX_HASHED_BYTES = { ignored: 64 * 1024, other: 32 * 1024 * 1024 };

const NO_THROW = { throwIfNoEntry: false } as const;

/** Tools keep these inside `node_modules`, and rewrite them as they run. */
export const STORE_LEFTOVERS: RegExp =
  /^(\.cache|\.vite.*|\.tmp|\.mf|\.astro|\.pnpm-.*state.*|\.DS_Store|__pycache__)$/;

function listingOf(directory: string, kind: string): string {
  const entries = entriesOf(directory).filter(({ name }) => kind !== Kind.store || !STORE_LEFTOVERS.test(name));
  const lines = entries.map((entry) => {
    const file = `${directory}/${entry.name}`;
    if (entry.isSymbolicLink()) return `${entry.name}>${fs.readlinkSync(file)}`;
    // Installing another version of a package makes its directory anew.
    const made = kind === Kind.store && entry.isDirectory() ? statAt(file) : undefined;
    return `${entry.name}${entry.isDirectory() ? '/' : ''}${made ? `${made.ino}:${made.birthtimeMs}` : ''}`;
  });
  return lines.toSorted().join('\0');
}

function contentOf(file: string, kind: string, stats: fs.Stats | undefined): string {
  if (!stats) return 'absent';
  if (stats.isDirectory())
    return kind === Kind.directory || kind === Kind.store ? digestOf(listingOf(file, kind)) : 'directory';
  if (!stats.isFile()) return 'special';
  // An install that only patches or builds packages writes its record again, with the same text.
  if (kind === Kind.rule && file.includes('/node_modules/')) return `${stats.size}:${stats.mtimeMs}`;
  const limit = kind === Kind.ignored ? MAX_HASHED_BYTES.ignored : MAX_HASHED_BYTES.other;
  return `${stats.size > limit ? stampOf(file) : digestOf(fs.readFileSync(file))}${(stats.mode & 0o777).toString(8)}`;
}

/** What is at a path, as a short text: its content, its mode, and where it leads if it is a link. */
export function identify(file: string, kind: string, stats: fs.Stats | undefined): string {
  try {
    const link = fs.lstatSync(file, NO_THROW)?.isSymbolicLink() ? `>${digestOf(fs.readlinkSync(file))}` : '';
    return contentOf(file, kind, stats) + link;
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return `unreadable:${stampOf(file)}`;
  }
}
