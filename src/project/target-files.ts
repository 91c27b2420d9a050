import { pathMatcher } from '../lib/fs/globs.ts';
import type { Target } from '../model/plan.ts';

const prefixOf = (root: string): string => (root === '.' ? '' : `${root}/`);

/** The files that a target covers, from its root. A target of the same language inside it has its own. */
export function filesOfTarget(target: Target, targets: readonly Target[], files: readonly string[]): string[] {
  const prefix = prefixOf(target.root);
  const nested = (target.includeNested ? [] : targets)
    .filter(({ pack, root }) => pack === target.pack && root !== target.root && root.startsWith(prefix))
    .map(({ root }) => prefixOf(root));
  const isIncluded = target.include ? pathMatcher(target.include) : () => true;
  const isExcluded = pathMatcher(target.exclude ?? []);
  return files
    .filter((file) => file.startsWith(prefix) && !nested.some((inner) => file.startsWith(inner)))
    .map((file) => file.slice(prefix.length))
    .filter((file) => isIncluded(file) && !isExcluded(file));
}
