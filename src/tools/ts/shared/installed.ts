import { createRequire } from 'node:module';
import path from 'node:path';

import { realPath } from '../../../lib/fs/files.ts';
import { stringAt } from '../../../lib/unknown.ts';
import { findUpward } from '../../../project/find-upward.ts';
import type { Scope } from '../../adapter.ts';

/** Loads a module as the project would, or else as its dependency `through` would. `undefined` when neither has it. */
export function loadInstalled(scope: Scope, specifier: string, through: string): unknown {
  const dependency = findUpward(scope, `node_modules/${through}/package.json`);
  for (const from of [path.join(scope.cwd, 'package.json'), ...(dependency ? [realPath(dependency)] : [])]) {
    try {
      return createRequire(from)(specifier);
    } catch {
      // pnpm keeps a dependency's own dependencies out of the project's reach, so the next place may have it.
    }
  }
  return undefined;
}

/** The version of the TypeScript that a checker runs on. */
export function typeScriptVersion(scope: Scope, checker: string): string | undefined {
  return stringAt(loadInstalled(scope, 'typescript/package.json', checker), 'version');
}
