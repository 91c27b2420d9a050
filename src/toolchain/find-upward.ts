import path from 'node:path';

import { isFile } from '../repo/files.ts';
import { packageDirectories } from './js-lockfile.ts';
import type { PinContext } from './pin.ts';

/** The nearest of these files, in `cwd` or above it in the repository; absolute. */
export function findUpward(place: Pick<PinContext, 'root' | 'cwd'>, ...names: readonly string[]): string | undefined {
  return packageDirectories(place)
    .flatMap((directory) => names.map((name) => path.join(directory, name)))
    .find(isFile);
}
