import fs from 'node:fs';

import { digestOf } from '../../lib/digest.ts';
import { entriesOf, stampOf, statAt } from '../../lib/fs/lenient.ts';
import { errorCode } from '../../model/errors.ts';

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
  /** A directory that is too large to watch, or a name that is not UTF-8. */
  opaque: 'x',
} as const;

export type Kind = (typeof Kind)[keyof typeof Kind];

/** A larger file is identified by its stat instead of a hash of its content. */
const MAX_HASHED_BYTES = { ignored: 64 * 1024, other: 32 * 1024 * 1024 };

/** A build or its runner's cache writes these again with the same content, which their stat would not show. */
const BUILD_OUTPUT = /\.([cm]?[jt]sx?|map|css|wasm)$|\/dist\//;

const NO_THROW = { throwIfNoEntry: false } as const;

/** Tools keep these inside `node_modules`, and rewrite them as they run. */
export const STORE_LEFTOVERS: RegExp =
  /^(\.cache|\.vite.*|\.tmp|\.mf|\.astro|\.pnpm-.*state.*|\.DS_Store|__pycache__)$/;

function listingOf(directory: string, kind: string): string {
  const entries = entriesOf(directory).filter(({ name }) => kind !== Kind.store || !STORE_LEFTOVERS.test(name));
  const lines = entries.map((entry) => {
    const file = `${directory}/${entry.name}`;
    if (entry.isSymbolicLink()) return `${entry.name}>${fs.readlinkSync(file)}`;
    // Installing another version of a package recreates its directory, which changes the inode or birth time.
    const packageStats = kind === Kind.store && entry.isDirectory() ? statAt(file) : undefined;
    const installId = packageStats ? `${packageStats.ino}:${packageStats.birthtimeMs}` : '';
    return `${entry.name}${entry.isDirectory() ? '/' : ''}${installId}`;
  });
  return lines.toSorted().join('\0');
}

function contentOf(file: string, kind: string, stats: fs.Stats | undefined): string {
  if (!stats) return 'absent';
  if (stats.isDirectory())
    return kind === Kind.directory || kind === Kind.store ? digestOf(listingOf(file, kind)) : 'directory';
  if (!stats.isFile()) return 'special';
  // An install that only patches or builds packages rewrites this file with the same text, so its mtime counts.
  if (kind === Kind.rule && file.includes('/node_modules/')) return `${stats.size}:${stats.mtimeMs}`;
  const limit = kind === Kind.ignored && !BUILD_OUTPUT.test(file) ? MAX_HASHED_BYTES.ignored : MAX_HASHED_BYTES.other;
  const content = stats.size > limit ? stampOf(file) : digestOf(fs.readFileSync(file));
  const mode = (stats.mode & 0o777).toString(8);
  return content + mode;
}

/** Returns a short text that changes with the path's content, its mode, or its target if it is a link. */
export function identify(file: string, kind: string, stats: fs.Stats | undefined): string {
  try {
    const link = fs.lstatSync(file, NO_THROW)?.isSymbolicLink() ? `>${digestOf(fs.readlinkSync(file))}` : '';
    return contentOf(file, kind, stats) + link;
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return `unreadable:${stampOf(file)}`;
  }
}
