import path from 'node:path';

import { realPath } from '../../lib/fs/files.ts';
import { checkoutOf } from '../../project/root.ts';
import type { Scope } from '../adapter.ts';
import { isHiddenByIgnoreFile } from './reads.ts';

/**
 * Whether a tool might skip this file when it walks the tree, as it does links and ignored files, yet check it by name.
 */
export function mayEscapeWalk(file: string, { root, cwd }: Scope): boolean {
  const absolute = path.join(cwd, file);
  return realPath(absolute) !== absolute || isHiddenByIgnoreFile(absolute, checkoutOf(root));
}
