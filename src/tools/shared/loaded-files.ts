import path from 'node:path';

import { realPath } from '../../lib/fs/files.ts';
import { entriesOf, statAt } from '../../lib/fs/lenient.ts';
import type { RunContext } from '../adapter.ts';

/** `file`, and all that lies under it. Links are followed, except back to a directory on the way there. */
export function pathsUnder(file: string): string[] {
  const walk = (at: string, above: readonly string[]): string[] => {
    const real = statAt(at)?.isDirectory() ? realPath(at) : undefined;
    if (real === undefined || above.includes(real)) return [at];
    return [at, ...entriesOf(at).flatMap(({ name }) => walk(`${at}/${name}`, [...above, real]))];
  };
  return walk(file, []);
}

/** Makes the result depend on each of these absolute paths that the tree does not cover. `began` is when the tool did. */
export function dependOnLoaded(context: RunContext, loaded: Iterable<string>, began: number): void {
  const own = context.files.map((file) => path.join(context.cwd, file));
  const covered = new Set([...own, ...own.map((file) => path.dirname(file))]);
  for (const file of new Set(loaded)) {
    const stats = statAt(file);
    // Through a link, `..` leads elsewhere than it reads.
    for (const name of new Set([path.resolve(file), ...(stats ? [realPath(file)] : [])])) {
      if (covered.has(name)) continue;
      if (stats && stats.ctimeMs > began) context.neverReplay(`${name} changed while it last ran`);
      context.dependsOn(name);
    }
  }
}
