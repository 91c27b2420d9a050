import path from 'node:path';

import { realPath } from '../lib/fs/files.ts';
import { isInside } from '../lib/fs/paths.ts';
import type { PlannedCheck, Reads } from '../model/plan.ts';
import { Kind } from './file-index/entry.ts';
import { type Difference, Tree } from './file-index/tree.ts';
import { relevantTo } from './fingerprint/files.ts';
import type { NonFileInputs } from './fingerprint/non-file-inputs.ts';
import { hashValues, type LatestResult } from './history.ts';
import type { Snapshot } from './snapshot.ts';
import { readResult, type StoredResult } from './store/records.ts';

/** Why a check has to run. */
export interface Miss {
  readonly reason: string;
  /** The git-ignored path that caused the miss, when nothing else changed. */
  readonly ignoredPath?: string;
  /** Set when the only changes since `result` are edited or added files. A per-file tool can then skip the rest. */
  readonly since?: { readonly result: StoredResult; readonly changed: readonly string[] };
}

const comparisons = new WeakMap<Tree, Map<string, Difference[] | undefined>>();

/** Most checks last ran on the same tree, so each comparison is made once. */
function differencesSince(treeId: string, { tree, store }: Snapshot): Difference[] | undefined {
  const compared = comparisons.get(tree) ?? new Map<string, Difference[] | undefined>();
  comparisons.set(tree, compared);
  if (!compared.has(treeId)) {
    const earlier = Tree.load(store, `tree-${treeId}`);
    compared.set(treeId, earlier && tree.differencesFrom(earlier));
  }
  return compared.get(treeId);
}

function describe({ name, kind, change }: Difference): string {
  if (kind === Kind.head) return 'HEAD moved';
  if (kind === Kind.store || name.includes('node_modules/')) return 'the installed dependencies changed';
  return change === 'changed' ? `${name} changed` : `${name} was ${change}`;
}

/** Returns the outermost directory above the file that holds only ignored files, or else the file itself. */
function ignoredAreaOf(name: string, tree: Tree): string {
  const files = tree.files();
  const directories = [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index + 1));
  return directories.find((directory) => !files.some((file) => file.startsWith(directory)))?.slice(0, -1) ?? name;
}

/** Whether a changed file is also reachable through a linked directory, a path that a tool may treat differently. */
function isReachableThroughLink(differences: readonly Difference[], { tree, root }: Snapshot): boolean {
  const links = tree.names.filter((_, index) => tree.ids[index]?.startsWith('directory>'));
  const targets = links.map((link) => realPath(path.join(root, link)));
  return targets.some((target) => differences.some(({ name }) => isInside(target, path.join(root, name))));
}

export function explainMiss(
  check: PlannedCheck,
  reads: Reads,
  nonFileInputs: NonFileInputs,
  latest: LatestResult | undefined,
  snapshot: Snapshot,
): Miss {
  const allDifferences = latest && differencesSince(latest.treeId, snapshot);
  if (!latest || !allDifferences) return { reason: 'no result is stored' };
  const hashed = hashValues(nonFileInputs, snapshot.store);
  const changedInputs = Object.keys({ ...latest.nonFileInputs, ...hashed }).filter(
    (label) => hashed[label] !== latest.nonFileInputs[label],
  );
  // Directories go last, because a file's name explains a miss better.
  const differences = relevantTo(reads, allDifferences).toSorted(
    (a, b) => Number(a.kind === Kind.directory) - Number(b.kind === Kind.directory),
  );
  const [first, ...more] = new Set([...differences.map(describe), ...changedInputs.map((label) => `${label} changed`)]);
  if (first === undefined) return { reason: 'no result is stored' };
  const reason = more.length > 0 ? `${first}, and ${more.length} more` : first;
  if (changedInputs.length > 0) return { reason };

  const ignoredPath = ignoredPathAmong(differences, snapshot.tree);
  if (ignoredPath !== undefined) return { reason, ignoredPath };
  const onlyEdits =
    check.perFile &&
    differences.every(({ kind, change }) => kind === Kind.visible && change !== 'removed') &&
    !isReachableThroughLink(differences, snapshot);
  const result = onlyEdits ? readResult(snapshot.store, check, latest.key) : undefined;
  return result && result.expired === undefined
    ? { reason, since: { result, changed: differences.map(({ name }) => name) } }
    : { reason };
}

/** Returns the git-ignored path that changed, if nothing else did. */
export function ignoredPathAmong(differences: readonly Difference[], tree: Tree): string | undefined {
  const first = differences.find(({ kind }) => kind === Kind.ignored);
  const isAllIgnored = differences.every(({ kind }) => kind === Kind.ignored || kind === Kind.directory);
  return first && isAllIgnored ? ignoredAreaOf(first.name, tree) : undefined;
}
