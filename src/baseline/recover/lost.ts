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
import { type Revision, revisionsHolding, revisionsOf } from './history.ts';

/** Entries that a commit held, that are gone now, and whose findings are still there. */
export interface Loss {
  readonly heldAt: Revision;
  /** `undefined` when the loss is not committed. */
  readonly droppedAt: Revision | undefined;
  readonly entries: Baseline;
}

/** Tells an entry that was dropped from one that was fixed, and whose finding someone has since put back. */
async function stoodWhenDropped(
  context: GitContext,
  heldAt: Revision,
  droppedAt: Revision,
): Promise<(entry: BaselineEntry) => Promise<boolean>> {
  const diff = ['diff-tree', '-r', '--name-only', '-z', '--relative', heldAt.sha, droppedAt.sha];
  const changed = new Set(nulSeparated((await tryGit(context, ...diff)) ?? ''));
  const lines = new Map<string, Set<string>>();
  return async (entry) => {
    const { file } = entry;
    if (!changed.has(file) || sketchIn(entry) === '') return !changed.has(file);
    if (!lines.has(file))
      lines.set(file, new TokenizedFile((await fileAtCommit(context, droppedAt.sha, file)) ?? '').lineHashes());
    return lines.get(file)?.has(hashIn(entry)) === true;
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

/** Takes the findings that the revision grandfathered out of `fresh`. */
async function lossAt(
  context: GitContext,
  heldAt: Revision,
  revisions: readonly Revision[],
  current: Baseline,
  fresh: Map<string, readonly Finding[]>,
): Promise<Loss> {
  const old = await baselineAtCommit(context, heldAt.sha);
  const entries = new Map<string, BaselineEntry[]>();
  let droppedAt: Revision | undefined;
  for (const [check, findings] of fresh) {
    const dropped = (await pairVersions(context, old.get(check), current.get(check))).entries;
    const match = convertLeftoverKeys(await pairFindings(context, dropped, findings));
    if (match.held.length === 0) continue;
    droppedAt ??= await successorOf(context, heldAt, revisions);
    const stood = droppedAt && (await stoodWhenDropped(context, heldAt, droppedAt));
    const lost: BaselineEntry[] = [];
    for (const [entry, now] of match.held) if (!stood || (await stood(entry))) lost.push(now);
    if (lost.length > 0) entries.set(check, lost);
    fresh.set(
      check,
      match.fresh.map(({ finding }) => finding),
    );
  }
  return { heldAt, droppedAt, entries };
}

/** Which of a run's new findings the file's recent versions grandfathered, newest version first. */
export async function findLosses(
  context: GitContext,
  current: Baseline,
  outcomes: readonly Outcome[],
): Promise<Loss[]> {
  const fresh = new Map<string, readonly Finding[]>(
    outcomes.filter(isAccountedFor).map(({ check, findings }) => [check.name, findings.filter(({ gates }) => gates)]),
  );
  const remaining = (): Finding[] => [...fresh.values()].flat();
  const clues = remaining().map(({ file, rule }) =>
    JSON.stringify(entryKey({ file: file ?? '', text: rule })).slice(0, -1),
  );
  if (clues.length === 0) return [];
  const revisions = await revisionsOf(context);
  const losses: Loss[] = [];
  for (const revision of await revisionsHolding(context, revisions, [...new Set(clues)])) {
    if (remaining().length === 0) break;
    const loss = await lossAt(context, revision, revisions, current, fresh);
    if (loss.entries.size > 0) losses.push(loss);
  }
  return losses;
}

export function describeLoss({ heldAt, droppedAt, entries }: Loss): string {
  const count = plural([...entries.values()].flat().length, 'finding');
  const end = droppedAt ? `commit ${droppedAt.short}` : 'an edit that is not committed';
  return `${count} grandfathered at ${heldAt.short}, until ${end}`;
}
