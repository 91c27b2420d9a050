import path from 'node:path';

import { git, type GitContext, nulSeparated } from '../lib/git/git.ts';
import { compareText } from '../lib/text.ts';
import { BASELINE_FILE, CONFIG_FILE, MANIFEST_FILE, RUNTIME_DIR } from '../model/names.ts';
import type { Weakening } from '../model/weakening.ts';
import { GitTree } from '../project/git-tree.ts';
import { type Delta, deltaBetween } from './delta.ts';
import { Pairing } from '../lib/pairing.ts';
import { gitVersion, type ProjectVersion, workTreeVersion } from './project-version.ts';
import { sourceWeakenings } from './source/compare.ts';
import { mayBeToolConfig } from './tool-configs.ts';

/** The earlier version that the work tree is compared with. */
export interface GuardBase {
  /** A commit or a tree. */
  readonly tree: string;
  /** The commit that was `HEAD` at `time`, a value of `Date.now()`. With both, work merged in since is left out. */
  readonly head?: string | undefined;
  readonly time?: number;
}

async function usesCheckride(version: ProjectVersion): Promise<boolean> {
  await version.load(['package.json']);
  const isOurs = (file: string): boolean =>
    file === CONFIG_FILE || file === BASELINE_FILE || file.startsWith(`${RUNTIME_DIR}/`);
  return [...version.files].some(isOurs) || /"checkride"\s*:/.test(version.text('package.json') ?? '');
}

/** Most changes only edit source files, and then the parsers of configs are never loaded. */
function touchesSetup({ changed, after }: Delta): boolean {
  const isSetup = (file: string): boolean =>
    /\.(jsonc?|ya?ml|toml|mk|just)$|^AGENTS\.md$|^\.checkride\//.test(file) ||
    /(make|just)file$/i.test(file) ||
    path.posix.basename(file).startsWith('.') ||
    mayBeToolConfig(file);
  return [...changed].some((file) => isSetup(file) || !after.files.has(file));
}

async function setupWeakenings(context: GitContext, delta: Delta): Promise<Weakening[]> {
  const [{ compareChecks }, { settingWeakenings }, { enforcementWeakenings }] = await Promise.all([
    import('./checks/compare.ts'),
    import('./settings/compare.ts'),
    import('./enforcement.ts'),
  ]);
  const isFirstAdoption = !(await usesCheckride(delta.before));
  if (isFirstAdoption && (await usesCheckride(delta.after))) {
    return settingWeakenings(delta, { isNew: () => true, isDropped: () => false });
  }
  const changes = await compareChecks(delta, context.cwd);
  const { added, gone, pairs } = changes.checks;
  const kept = pairs.map(([was]) => was);
  const uses = (checks: typeof added, tool: string): boolean => checks.some(({ adapter }) => adapter?.name === tool);
  const settings = await settingWeakenings(delta, {
    isNew: (tool) => uses(added, tool) && !uses(kept, tool),
    isDropped: (tool) => uses(gone, tool) && !uses(kept, tool),
  });
  const growth = delta.changed.has(BASELINE_FILE)
    ? await (await import('./baseline.ts')).baselineGrowth(context, delta, changes)
    : [];
  return [...growth, ...changes.weakenings, ...settings, ...(await enforcementWeakenings(delta))];
}

async function weakeningsIn(context: GitContext, delta: Delta): Promise<Weakening[]> {
  return [...(touchesSetup(delta) ? await setupWeakenings(context, delta) : []), ...(await sourceWeakenings(delta))];
}

async function betweenCommits(context: GitContext, from: string, to: string): Promise<Weakening[]> {
  const [before, after, names] = await Promise.all([
    GitTree.open(context, from),
    GitTree.open(context, to),
    git(context, 'diff-tree', '-r', '-z', '--name-only', '--relative', from, to),
  ]);
  return weakeningsIn(context, await deltaBetween(gitVersion(before), gitVersion(after), nulSeparated(names)));
}

/** Leaves out the weakenings that came in with other people's commits. */
async function withoutMerged(context: GitContext, found: Weakening[], { head, time }: GuardBase): Promise<Weakening[]> {
  if (found.length === 0 || head === undefined || time === undefined) return found;
  const merged = await (await import('./merged.ts')).mergedSince(context, head, time);
  const theirs = await Promise.all(merged.map(({ from, to }) => betweenCommits(context, from, to)));
  return new Pairing(theirs.flat(), found).by(({ file, message }) => `${file} ${message}`).added;
}

/** An upgrade may turn off a rule that flagged correct code. That is checkride's decision, and no dodge. */
async function withoutUpgraded(found: Weakening[], delta: Delta): Promise<Weakening[]> {
  if (found.length === 0 || !delta.changed.has(MANIFEST_FILE)) return found;
  // A manifest that cannot be read excuses nothing.
  const upgraded = await (await import('./upgraded.ts')).upgradedFiles(delta).catch(() => new Set());
  return found.filter(({ file }) => !upgraded.has(file));
}

/** Compares a commit or a tree with the work tree. */
export async function deltaSince(context: GitContext, tree: string): Promise<Delta> {
  const [before, after] = await Promise.all([GitTree.open(context, tree), workTreeVersion(context)]);
  return deltaBetween(gitVersion(before), after, [...before.differing]);
}

/**
 * Finds every way in which the work tree is easier to pass than the project was at `start`. `cwd` is the project root.
 */
export async function findWeakenings(context: GitContext, start: GuardBase): Promise<Weakening[]> {
  const delta = await deltaSince(context, start.tree);
  const found = await withoutMerged(context, await withoutUpgraded(await weakeningsIn(context, delta), delta), start);
  const rank = ({ kind }: Weakening): number => Number(kind !== 'baseline');
  return found.toSorted((a, b) => rank(a) - rank(b) || compareText(a.file, b.file) || (a.line ?? 0) - (b.line ?? 0));
}
