import path from 'node:path';

import type { Scope } from '../adapters/adapter.ts';
import type { Env } from '../core/io.ts';
import type { Plan } from '../core/plan.ts';
import { readPackageJson } from '../repo/package-json.ts';
import { filesOfTarget } from '../repo/target-files.ts';

/** What the adapters of one target, or of the root, get to see. `files` are the whole project's. */
export function scopeOf(
  { root, targets, packageManager }: Pick<Plan, 'root' | 'targets' | 'packageManager'>,
  targetName: string | undefined,
  files: readonly string[],
  env: Env,
): Scope {
  const target = targets.find(({ name }) => name === targetName);
  const cwd = path.join(root, target?.root ?? '.');
  return {
    root,
    cwd,
    files: target ? filesOfTarget(target, targets, files) : files,
    packageJson: readPackageJson(cwd),
    packageManager: target?.packageManager ?? packageManager,
    env,
  };
}
