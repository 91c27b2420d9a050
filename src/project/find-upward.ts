import path from 'node:path';

import { isFile } from '../lib/fs/files.ts';
import { ancestorsWithin } from '../lib/fs/paths.ts';
import { checkoutOf } from './root.ts';

/** Both paths are absolute. */
export interface SearchStart {
  /** The project root. */
  readonly root: string;
  readonly cwd: string;
}

/** Where a dependency may be declared or hoisted to: from `cwd` up to the top of the repository. */
export function packageDirectories({ root, cwd }: SearchStart): string[] {
  return ancestorsWithin(checkoutOf(root), cwd);
}

/** The nearest of these files, in `cwd` or above it in the repository; absolute. */
export function findUpward(place: SearchStart, ...names: readonly string[]): string | undefined {
  return packageDirectories(place)
    .flatMap((directory) => names.map((name) => path.join(directory, name)))
    .find(isFile);
}

/** The map of packages that Yarn Plug'n'Play writes in place of `node_modules`. */
export function plugAndPlayFile(place: SearchStart): string | undefined {
  return findUpward(place, '.pnp.cjs');
}
