import path from 'node:path';

import type { FileSource } from '../../lib/fs/file-source.ts';
import { isInside } from '../../lib/fs/paths.ts';

const INSTALLED = /(^|\/)node_modules\//;

/**
 * Hides the project's git-ignored files, because a fresh clone lacks them and so runs no check that they switch on.
 * Installed packages stay visible. `isListed` tells whether git lists a path from `root`.
 */
export function withoutIgnored(source: FileSource, root: string, isListed: (name: string) => boolean): FileSource {
  const isUnlisted = (file: string): boolean => {
    const name = path.relative(root, file);
    return isInside(root, file) && !INSTALLED.test(name) && !isListed(name);
  };
  // Git lists a file that is under a linked directory only by its real path.
  const isIgnored = (file: string): boolean =>
    isUnlisted(file) && source.isFile(file) && isUnlisted(source.realPath(file));
  return {
    has: (file) => source.has(file) && !isIgnored(file),
    isFile: (file) => source.isFile(file) && !isIgnored(file),
    isDirectory: (file) => source.isDirectory(file),
    list: (directory) => source.list(directory),
    readText: (file, limit) => (isIgnored(file) ? undefined : source.readText(file, limit)),
    readStart: (file, length) => source.readStart(file, length),
    realPath: (file) => source.realPath(file),
  };
}
