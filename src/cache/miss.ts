import path from 'node:path';

import { realPath } from '../lib/fs/files.ts';
import { isInside } from '../lib/fs/paths.ts';
import type { PlannedCheck } from '../model/plan.ts';
import { Kind } from './file-index/entry.ts';
import { type Difference, Tree } from './file-index/tree.ts';
import { relevantTo } from './fingerprint/files.ts';
import { describeChange, type Input, InputKind, isInstalled } from './fingerprint/inputs.ts';
import { type CheckHistory, hashValues } from './history.ts';
import { isExpired, isKnowable, type Key, type Keys } from './keys.ts';
import type { Snapshot } from './snapshot.ts';
import { readResult, type StoredResult } from './store/records.ts';
import { editedDependencyAmong, type InputChange, WHOLE_CHECK } from './unit-table.ts';
import { EXPIRED, TestFiles } from './test-files.ts';

/** An earlier result that differs from the one wanted only by edited or added files. */
export interface EarlierResult {
  readonly result: StoredResult;
  readonly changed: readonly string[];
  /** What its run was seen to read. */
  readonly inputs: readonly Input[];
}

/** Why a check has to run, and which of its units need not. */
export interface Miss {
  readonly reason: string;
  /** The git-ignored path that caused the miss, when nothing else changed. */
  readonly ignoredPath?: string;
  /** For a tool that checks each file alone. */
  readonly since?: EarlierResult;
  readonly testFiles?: TestFiles;
  /** An installed file that it read, and that has changed though nothing was installed. */
  readonly editedDependency?: string | undefined;
}

const NOT_STORED = 'no result is stored';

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

/** Whether a change to something that the tool was seen to read is no more than an edited or added project file. */
function isPlainEdit({ input, before, now }: InputChange, all: readonly Difference[], { identities }: Keys): boolean {
  if (input[0] === InputKind.listing)
    return all.every(({ kind, change }) => change === 'changed' || (change === 'added' && kind === Kind.visible));
  return (
    input[0] === InputKind.content &&
    before !== 'absent' &&
    now !== 'absent' &&
    identities.kindOf(input.slice(1)) === Kind.visible
  );
}

function summaryOf(reasons: readonly string[]): string | undefined {
  const [first, ...more] = new Set(reasons);
  return more.length > 0 ? `${first}, and ${more.length} more` : first;
}

async function compareWithLatest(check: PlannedCheck, key: Key, { latest }: CheckHistory, keys: Keys): Promise<Miss> {
  const { snapshot, identities } = keys;
  const allDifferences = latest && differencesSince(latest.treeId, snapshot);
  if (!latest || !allDifferences) return { reason: NOT_STORED };
  const hashed = hashValues(key.nonFileInputs, snapshot.store);
  const labels = Object.keys({ ...latest.nonFileInputs, ...hashed }).filter(
    (label) => hashed[label] !== latest.nonFileInputs[label],
  );
  // Directories go last, because a file's name explains a miss better.
  const differences = relevantTo(key.reads, allDifferences).toSorted(
    (a, b) => Number(a.kind === Kind.directory) - Number(b.kind === Kind.directory),
  );
  const table = keys.tableOf(latest.key);
  const unit = table.resultsOf(WHOLE_CHECK).find(({ record }) => record === latest.record);
  const changes = unit ? await table.changesOf(unit, identities, keys.environmentOf(check)) : [];
  const reason = summaryOf([
    ...differences.map(describe),
    ...labels.map((label) => `${label} changed`),
    ...changes.map(({ input, before, now }) => describeChange(input, before, now)),
  ]);
  if (reason === undefined) return { reason: unit && isExpired(check, unit) ? EXPIRED : NOT_STORED };
  if (labels.length > 0) return { reason };

  const ignoredPath = changes.length === 0 ? ignoredPathAmong(differences, snapshot.tree) : undefined;
  if (ignoredPath !== undefined) return { reason, ignoredPath };
  const onlyEdits =
    check.perFile &&
    differences.every(({ kind, change }) => kind === Kind.visible && change !== 'removed') &&
    changes.every((change) => isPlainEdit(change, allDifferences, keys)) &&
    !isReachableThroughLink(allDifferences, snapshot);
  const result =
    onlyEdits && unit && !isExpired(check, unit) && readResult(keys.store, check, latest.record, keys.checkout.top);
  const wasInstalled = allDifferences.some(
    ({ name, kind }) => kind === Kind.store || (kind === Kind.rule && isInstalled(name)),
  );
  if (!result) return { reason, editedDependency: wasInstalled ? undefined : editedDependencyAmong(changes) };
  const edited = changes.flatMap(({ input }) => (input[0] === InputKind.content ? input.slice(1) : []));
  const changed = [...new Set([...differences.map(({ name }) => name), ...edited])];
  return { reason, since: { result, changed, inputs: table.inputsOf([unit]) } };
}

export async function explainMiss(
  check: PlannedCheck,
  key: Key,
  testFilesKey: Key | undefined,
  history: CheckHistory,
  keys: Keys,
): Promise<Miss> {
  const { reads, unmatched, unwatched } = key;
  if (!isKnowable(reads)) return { reason: 'the cache cannot see what it reads, and it has no "inputs"' };
  const testFiles = testFilesKey && (await TestFiles.open(check, testFilesKey, history, keys));
  if (unmatched !== undefined)
    return { reason: `its input ${unmatched} matches no file that the cache watches`, testFiles };
  if (unwatched !== undefined)
    return { reason: `${unwatched} is too large to watch`, ignoredPath: unwatched, testFiles };
  const miss = await compareWithLatest(check, key, history, keys);
  const editedDependency = miss.editedDependency ?? testFiles?.editedDependency;
  return { ...miss, reason: history.unstored ?? miss.reason, testFiles, editedDependency };
}

/** Returns the git-ignored path that changed, if nothing else did. */
export function ignoredPathAmong(differences: readonly Difference[], tree: Tree): string | undefined {
  const first = differences.find(({ kind }) => kind === Kind.ignored);
  const isAllIgnored = differences.every(({ kind }) => kind === Kind.ignored || kind === Kind.directory);
  return first && isAllIgnored ? ignoredAreaOf(first.name, tree) : undefined;
}
