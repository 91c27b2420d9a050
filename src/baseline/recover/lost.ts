import { fileAtCommit, type GitContext, nulSeparated, tryGit } from '../../lib/git/git.ts';
import { plural } from '../../lib/text.ts';
import type { Finding } from '../../model/finding.ts';
import type { Outcome } from '../../model/plan.ts';
import { pairVersions } from '../compare.ts';
import { type Baseline, type BaselineEntry, entryKey } from '../entry.ts';
import { hashIn, sketchIn } from '../marks.ts';
import { pairFindings } from '../matching/match.ts';
import { TokenizedFile } from '../matching/source.ts';
import { isAccountedFor } from '../record.ts';
import { baselineAtCommit } from '../store.ts';
import { convertLeftoverKeys } from '../version-1.ts';
import { type Revision, revisionsContaining, revisionsOf } from './history.ts';

/** Entries that a commit had and the baseline no longer has, although their findings are still there. */
export interface LostEntries {
  readonly heldAt: Revision;
  /** The commit that dropped them, or `undefined` when the loss is not committed. */
  readonly droppedAt: Revision | undefined;
  readonly entries: Baseline;
}

/**
 * Returns a test of whether an entry's finding was still in the code at `droppedAt`. If it was not, the entry was
 * removed for a real fix, and today's finding is a regression.
 */
async function existenceTestAt(
  context: GitContext,
  heldAt: Revision,
  droppedAt: Revision,
): Promise<(entry: BaselineEntry) => Promise<boolean>> {
  const diff = ['diff-tree', '-r', '--name-only', '-z', '--relative', heldAt.sha, droppedAt.sha];
  const changed = new Set(nulSeparated((await tryGit(context, ...diff)) ?? ''));
  const lineHashesByFile = new Map<string, Set<string>>();
  return async (entry) => {
    const { file } = entry;
    if (!changed.has(file)) return true;
    if (sketchIn(entry) === '') return false;
    if (!lineHashesByFile.has(file)) {
      const text = (await fileAtCommit(context, droppedAt.sha, file)) ?? '';
      lineHashesByFile.set(file, new TokenizedFile(text).lineHashes());
    }
    return lineHashesByFile.get(file)?.has(hashIn(entry)) === true;
  };
}

/** The oldest later revision that descends from `heldAt`. */
async function successorOf(
  context: GitContext,
  heldAt: Revision,
  revisions: readonly Revision[],
): Promise<Revision | undefined> {
  const descendants = (await tryGit(context, 'rev-list', '--ancestry-path', `${heldAt.sha}..HEAD`)) ?? '';
  return revisions.findLast(({ sha }) => descendants.includes(sha));
}

/** Finds the lost entries that `heldAt` had, and removes the findings that it matched from `newFindings`. */
async function lossAt(
  context: GitContext,
  heldAt: Revision,
  revisions: readonly Revision[],
  current: Baseline,
  newFindings: Map<string, readonly Finding[]>,
): Promise<LostEntries> {
  const old = await baselineAtCommit(context, heldAt.sha);
  const entries = new Map<string, BaselineEntry[]>();
  let droppedAt: Revision | undefined;
  for (const [check, findings] of newFindings) {
    const dropped = (await pairVersions(context, old.get(check), current.get(check))).entries;
    const match = convertLeftoverKeys(await pairFindings(context, dropped, findings));
    // A finding that has outgrown this version's entry is left out too, or an older and larger entry would mask it.
    newFindings.set(
      check,
      match.newFindings.map(({ finding }) => finding),
    );
    if (match.matched.length === 0) continue;
    droppedAt ??= await successorOf(context, heldAt, revisions);
    const stillExisted = droppedAt && (await existenceTestAt(context, heldAt, droppedAt));
    const lost: BaselineEntry[] = [];
    for (const [entry, now] of match.matched) if (!stillExisted || (await stillExisted(entry))) lost.push(now);
    if (lost.length > 0) entries.set(check, lost);
  }
  return { heldAt, droppedAt, entries };
}

/** Finds the run's new findings that earlier versions of the baseline had entries for, newest version first. */
export async function findLosses(
  context: GitContext,
  current: Baseline,
  outcomes: readonly Outcome[],
): Promise<LostEntries[]> {
  const newFindings = new Map<string, readonly Finding[]>(
    outcomes.filter(isAccountedFor).map(({ check, findings }) => [check.name, findings.filter(({ gates }) => gates)]),
  );
  const remaining = (): Finding[] => [...newFindings.values()].flat();
  // Each is the start of a key as the file spells it: `"file:rule`.
  const keyPrefixes = remaining().map(({ file, rule }) =>
    JSON.stringify(entryKey({ file: file ?? '', text: rule })).slice(0, -1),
  );
  if (keyPrefixes.length === 0) return [];
  const revisions = await revisionsOf(context);
  const losses: LostEntries[] = [];
  for (const revision of await revisionsContaining(context, revisions, [...new Set(keyPrefixes)])) {
    if (remaining().length === 0) break;
    const loss = await lossAt(context, revision, revisions, current, newFindings);
    if (loss.entries.size > 0) losses.push(loss);
  }
  return losses;
}

export function describeLoss({ heldAt, droppedAt, entries }: LostEntries): string {
  const count = plural([...entries.values()].flat().length, 'finding');
  const end = droppedAt ? `commit ${droppedAt.short}` : 'an edit that is not committed';
  return `${count} grandfathered at ${heldAt.short}, until ${end}`;
}
