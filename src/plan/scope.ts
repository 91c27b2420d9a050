import path from 'node:path';

import type { Scope } from '../adapters/adapter.ts';
import type { Env } from '../core/io.ts';
import type { Plan, Target } from '../core/plan.ts';
import { pathMatcher } from '../repo/globs.ts';
import { readPackageJson } from '../repo/package-json.ts';

const prefixOf = (root: string): string => (root === '.' ? '' : `${root}/`);

/** The files that a target covers, from its root. A target of the same language inside it has its own. */
export function filesOfTarget(target: Target, targets: readonly Target[], files: readonly string[]): string[] {
  const prefix = prefixOf(target.root);
  const nested = targets
    .filter(({ pack, root }) => pack === target.pack && root !== target.root && root.startsWith(prefix))
    .map(({ root }) => prefixOf(root));
  const isIncluded = target.include ? pathMatcher(target.include) : () => true;
  const isExcluded = pathMatcher(target.exclude ?? []);
  return files
    .filter((file) => file.startsWith(prefix) && !nested.some((inner) => file.startsWith(inner)))
    .map((file) => file.slice(prefix.length))
    .filter((file) => isIncluded(file) && !isExcluded(file));
}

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
