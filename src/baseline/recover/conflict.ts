import { parse } from 'jsonc-parser';

import { fileAtCommit, type GitContext } from '../../lib/git/git.ts';
import { splitLines } from '../../lib/text.ts';
import { BASELINE_FILE } from '../../model/names.ts';
import { checkNames, pairVersions } from '../compare.ts';
import { type Baseline, type BaselineEntry, NO_BASELINE, withExtent } from '../entry.ts';
import { type Extent, hasExtent, mergeExtents } from '../extent.ts';
import { baselineFrom, DamagedBaseline, hasConflictMarkers } from '../format.ts';
import { hiddenAlike } from '../hidden.ts';
import { withoutLandmarks } from '../marks.ts';
import { parseIfValid } from '../store.ts';

export interface ConflictSides {
  /** The common ancestor, or `undefined` when git no longer has it. */
  readonly base: Baseline | undefined;
  readonly ours: Baseline;
  readonly theirs: Baseline;
}

/** Reads the three versions that git keeps in the index during a merge, a rebase, a cherry-pick or a stash pop. */
export async function sidesInIndex(context: GitContext): Promise<ConflictSides | undefined> {
  const texts = await Promise.all([':1', ':2', ':3'].map((stage) => fileAtCommit(context, stage, BASELINE_FILE)));
  const [base, ours, theirs] = await Promise.all(texts.map(parseIfValid));
  if (!ours && !theirs) return undefined;
  // A side that deleted or damaged the file counts as unchanged, not as having fixed every finding.
  const unchanged = base ?? NO_BASELINE;
  return { base: unchanged, ours: ours ?? unchanged, theirs: theirs ?? unchanged };
}

/** Keeps the lines outside conflicts, and those after the `wanted` marker: `<` for ours, `=` for theirs. */
function sideOf(text: string, wanted: '<' | '='): Baseline {
  let section = '>';
  const lines = splitLines(text).filter((line) => {
    const marker = /^([<|=>])\1{6}(?: |$)/.exec(line)?.[1];
    section = marker ?? section;
    return marker === undefined && (section === '>' || section === wanted);
  });
  // The lenient parser accepts the missing and extra commas that removing one side leaves.
  return baselineFrom(parse(lines.join('\n')));
}

/** Reads the two sides from conflict markers that were staged or committed. */
export function sidesInText(text: string): ConflictSides | undefined {
  try {
    return hasConflictMarkers(text)
      ? { base: undefined, ours: sideOf(text, '<'), theirs: sideOf(text, '=') }
      : undefined;
  } catch (error) {
    if (error instanceof DamagedBaseline) return undefined;
    throw error;
  }
}

/** Returns `first` with the entries that only `second` has. */
export async function unionOf(context: GitContext, first: Baseline, second: Baseline): Promise<Baseline> {
  const merged = checkNames(first, second).map(async (check): Promise<[string, BaselineEntry[]]> => {
    const { entries } = await pairVersions(context, second.get(check), first.get(check));
    return [check, [...(first.get(check) ?? []), ...entries]];
  });
  return new Map(await Promise.all(merged));
}

/** A version 1 key has a flag that a copy would lose, and never an extent. */
function withMergedExtent(entry: BaselineEntry, extent: Extent): BaselineEntry {
  return hasExtent(extent) ? withExtent(entry, extent) : entry;
}

/** One side may have renamed the file while the other edited the line. */
function withBothChanges(base: BaselineEntry, ours: BaselineEntry, theirs: BaselineEntry): BaselineEntry {
  const edited = withoutLandmarks(ours) === withoutLandmarks(base) ? theirs : ours;
  return withMergedExtent(
    { ...edited, file: ours.file === base.file ? theirs.file : ours.file },
    mergeExtents(base, ours, theirs),
  );
}

/** Merges three ways: what either side fixed stays out, and what either side recorded stays in. */
export async function mergeSides(
  context: GitContext,
  { base = NO_BASELINE, ours, theirs }: ConflictSides,
): Promise<Baseline> {
  const merged = checkNames(ours, theirs).map(async (check): Promise<[string, BaselineEntry[]]> => {
    const [inBase, ...sides] = hiddenAlike(base.get(check), ours.get(check), theirs.get(check));
    const left = await pairVersions(context, inBase, sides[0]);
    const right = await pairVersions(context, inBase, sides[1]);
    const inTheirs = new Map(right.pairs);
    const kept = left.pairs.flatMap(([old, entry]) => {
      const other = inTheirs.get(old);
      return other ? [withBothChanges(old, entry, other)] : [];
    });
    const recorded = await pairVersions(context, left.subjects, right.subjects);
    const alsoByThem = new Map(recorded.pairs);
    const byUs = left.subjects.map((entry) =>
      withMergedExtent(entry, mergeExtents({}, entry, alsoByThem.get(entry) ?? {})),
    );
    return [check, [...kept, ...byUs, ...recorded.subjects]];
  });
  return new Map(await Promise.all(merged));
}
