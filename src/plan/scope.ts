import path from 'node:path';

import { DISK, type FileSource } from '../lib/fs/file-source.ts';
import type { Env } from '../model/io.ts';
import type { Plan } from '../model/plan.ts';
import { readPackageJson } from '../project/package-json.ts';
import { filesOfTarget } from '../project/target-files.ts';
import type { Scope } from '../tools/adapter.ts';

/** Builds the scope that the adapters of one target, or of the root, see. `files` are the whole project's. */
export function scopeOf(
  { root, targets, packageManager }: Pick<Plan, 'root' | 'targets' | 'packageManager'>,
  targetName: string | undefined,
  files: readonly string[],
  env: Env,
  source: FileSource = DISK,
): Scope {
  const target = targets.find(({ name }) => name === targetName);
  const cwd = path.join(root, target?.root ?? '.');
  return {
    root,
    cwd,
    files: target ? filesOfTarget(target, targets, files) : files,
    source,
    packageJson: readPackageJson(cwd, source),
    packageManager: target?.packageManager ?? packageManager,
    env,
  };
}
