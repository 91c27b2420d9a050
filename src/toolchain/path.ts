import fs from 'node:fs';
import path from 'node:path';

import { isFile, realPath } from '../lib/fs/files.ts';
import { isInside } from '../lib/fs/paths.ts';
import { checkoutOf } from '../project/root.ts';
import type { PinContext } from './pin.ts';

function isProgram(file: string): boolean {
  try {
    // The stat comes first, since it is much quicker than an error.
    if (!isFile(file)) return false;
    fs.accessSync(file, fs.constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** A static-only run takes nothing from the checkout, even when `PATH` leads into it. */
export function findOnPath(
  bin: string,
  context: Pick<PinContext, 'root' | 'cwd' | 'env' | 'staticOnly'>,
): string | undefined {
  const directories = bin.includes('/') ? [''] : (context.env['PATH'] ?? '').split(path.delimiter).filter(Boolean);
  return directories
    .map((directory) => path.resolve(context.cwd, directory, bin))
    .find(
      (file) =>
        isProgram(file) &&
        !(context.staticOnly && [file, realPath(file)].some((at) => isInside(checkoutOf(context.root), at))),
    );
}
