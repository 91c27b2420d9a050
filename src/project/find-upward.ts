import path from 'node:path';

import { DISK, type FileSource } from '../lib/fs/file-source.ts';
import { ancestorsWithin } from '../lib/fs/paths.ts';
import { checkoutOf } from './root.ts';

/** Both paths are absolute. */
export interface SearchStart {
  /** The project root. */
  readonly root: string;
  readonly cwd: string;
  /** The default is the disk. */
  readonly source?: FileSource;
}

/** Where a dependency may be declared or hoisted to: from `cwd` up to the top of the repository. */
export function packageDirectories({ root, cwd }: SearchStart): string[] {
  return ancestorsWithin(checkoutOf(root), cwd);
}

/** The nearest of these files, in `cwd` or above it in the repository; absolute. */
export function findUpward(start: SearchStart, ...names: readonly string[]): string | undefined {
  return packageDirectories(start)
    .flatMap((directory) => names.map((name) => path.join(directory, name)))
    .find((file) => (start.source ?? DISK).isFile(file));
}

/** The map of packages that Yarn Plug'n'Play writes in place of `node_modules`. */
export function plugAndPlayFile(start: SearchStart): string | undefined {
  return findUpward(start, '.pnp.cjs');
}
