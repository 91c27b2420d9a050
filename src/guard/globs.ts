import path from 'node:path';

import { syntaxOf } from '../lib/formats/syntax.ts';
import { pathMatcher } from '../lib/fs/globs.ts';
import type { Delta } from './delta.ts';

/** A config's directory in the earlier version and in the later one, from the project root. */
export interface ConfigDirectory {
  readonly was: string;
  readonly now: string;
}

const fromRoot = (directory: string, glob: string): string =>
  path.posix.join(directory, glob.replace(/^(<rootDir>|\$\{configDir\})\//, ''));

/** Rewrites a path or glob of the earlier config to follow the files that moved. Other text is left alone. */
export function followMoves(value: string, { was, now }: ConfigDirectory, delta: Delta): string {
  const [, prefix = '', body = '', suffix = ''] = /^(!?(?:\.\/|<rootDir>\/|\/)?)(.*?)(\/?)$/s.exec(value) ?? [];
  const original = path.posix.join(was, body);
  const moved = delta.moved(original);
  return moved === original || body === '' ? value : `${prefix}${path.posix.relative(now, moved) || '.'}${suffix}`;
}

/** Finds a file of the later version that the `before` globs cover and the `after` globs do not. */
export function lostFile(
  before: readonly string[],
  after: readonly string[],
  directories: ConfigDirectory,
  delta: Delta,
): string | undefined {
  const covers = (globs: readonly string[]): ((file: string) => boolean) =>
    pathMatcher(globs.map((glob) => fromRoot(directories.now, glob)));
  const [didCover, doesCover] = [covers(before), covers(after)];
  const lost = [...delta.after.files].filter((file) => didCover(file) && !doesCover(file));
  // A source file is the best example, but a glob may name only a member's directory or another project's config.
  return lost.find((file) => path.posix.extname(file) !== '' && syntaxOf(file) !== undefined) ?? lost[0];
}
