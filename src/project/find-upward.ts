import path from 'node:path';

import { isFile } from '../lib/fs/files.ts';
import { ancestorsWithin } from '../lib/fs/paths.ts';
import type { PinContext } from '../toolchain/pin.ts';
import { checkoutOf } from './root.ts';

type Place = Pick<PinContext, 'root' | 'cwd'>;

/** Where a dependency may be declared or hoisted to: from `cwd` up to the top of the repository. */
export function packageDirectories({ root, cwd }: Place): string[] {
  return ancestorsWithin(checkoutOf(root), cwd);
}

/** The nearest of these files, in `cwd` or above it in the repository; absolute. */
export function findUpward(place: Place, ...names: readonly string[]): string | undefined {
  return packageDirectories(place)
    .flatMap((directory) => names.map((name) => path.join(directory, name)))
    .find(isFile);
}

/** The map of packages that Yarn Plug'n'Play writes in place of `node_modules`. */
export function plugAndPlayFile(place: Place): string | undefined {
  return findUpward(place, '.pnp.cjs');
}
