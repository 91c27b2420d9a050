import path from 'node:path';

import { syntaxOf } from '../lib/formats/syntax.ts';
import { pathMatcher } from '../lib/fs/globs.ts';
import type { Delta } from './delta.ts';

/** A config's directory, at the two moments. */
export interface ConfigDirectory {
  readonly was: string;
  readonly now: string;
}

const fromRoot = (directory: string, glob: string): string =>
  path.posix.join(directory, glob.replace(/^(<rootDir>|\$\{configDir\})\//, ''));

/** A path or glob of the earlier config, as it would be written now that files have moved. Other text is left alone. */
export function followMoves(value: string, { was, now }: ConfigDirectory, delta: Delta): string {
  const [, prefix = '', body = '', suffix = ''] = /^(!?(?:\.\/|<rootDir>\/|\/)?)(.*?)(\/?)$/s.exec(value) ?? [];
  const original = path.posix.join(was, body);
  const moved = delta.moved(original);
  return moved === original || body === '' ? value : `${prefix}${path.posix.relative(now, moved) || '.'}${suffix}`;
}

/** A source file, there at both moments, that the first globs cover and the second do not. */
export function lostFile(
  before: readonly string[],
  after: readonly string[],
  place: ConfigDirectory,
  delta: Delta,
): string | undefined {
  const covers = (globs: readonly string[]): ((file: string) => boolean) =>
    pathMatcher(globs.map((glob) => fromRoot(place.now, glob)));
  const [didCover, doesCover] = [covers(before), covers(after)];
  const lost = [...delta.after.files].filter((file) => didCover(file) && !doesCover(file));
  // A workspace member is named by its directory, and a referenced project by its config.
  return lost.find((file) => path.posix.extname(file) !== '' && syntaxOf(file) !== undefined) ?? lost[0];
}
