import path from 'node:path';

import { readText, writeAtomic } from '../../../lib/fs/files.ts';
import { OUT_DIR } from '../../../model/names.ts';
import type { RunContext } from '../../adapter.ts';

/**
 * Leaves a nested config in the output directory that turns a tool off there. Without it, a tool that does not read
 * `.gitignore` finds fault with our artifacts, in the repository's own scripts too.
 */
export function shieldArtifacts({ root, readOnly }: RunContext, name: string, config: object): void {
  const [file, text] = [path.join(root, OUT_DIR, name), `${JSON.stringify(config)}\n`];
  if (!readOnly && readText(file) !== text) writeAtomic(file, text);
}
