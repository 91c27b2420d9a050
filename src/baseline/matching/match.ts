// This folder decides which of today's findings are the ones that the baseline recorded. Line numbers change too
// easily, so a file is read as a list of words, each hashed to one byte, and a finding is known by its marks:
//
// - a hash of its line
// - its sketch: the six words before it and the six from it on, which survive reformatting
// - its landmarks: twelve single words, 8 to 72 words away, which tell it from a pasted copy
//
// Entries pair one to one with findings of the same file, rule and message, the most similar first (pairing.ts).
// A twin is a new finding that looks like one that was just fixed. It must not inherit the entry, so a pair is
// refused when the entry fits another spot in the file better, and that spot has no finding (twins.ts).

import type { GitContext } from '../../lib/git/git.ts';
import type { Finding } from '../../model/finding.ts';
import { type Absence, absencesOf } from '../absent.ts';
import { type BaselineEntry, entryOf, ruleOf } from '../entry.ts';
import { growthOf, isSameExtent } from '../extent.ts';
import { hiddenLike, isHidden } from '../hidden.ts';
import { withoutLandmarks } from '../marks.ts';
import { byFile, type LocatedFinding, locateFindingsIn, storedTextOf } from './located-findings.ts';
import { EntryPairing, pairIfUnchanged, pairInFile } from './pairing.ts';
import { movedFileMatcher, pairRenamed } from './renames.ts';

/** An entry whose finding is still there, and that entry brought up to date: the same object if nothing changed. */
export type MatchedEntry = readonly [entry: BaselineEntry, now: BaselineEntry];

/** A finding that is more than its entry allows. It fails the check, and the entry must stay as it is. */
export interface GrownEntry {
  readonly entry: BaselineEntry;
  readonly located: LocatedFinding;
  readonly growth: string;
}

export interface Match {
  readonly matched: readonly MatchedEntry[];
  readonly grown: readonly GrownEntry[];
  /** The entries of files that this checkout lacks, though they are not gone. */
  readonly unseen: readonly (readonly [entry: BaselineEntry, absence: Absence])[];
  /** The other entries with no finding. */
  readonly unmatchedEntries: readonly BaselineEntry[];
  /** The findings with no entry. */
  readonly newFindings: readonly LocatedFinding[];
}

/** An entry is not updated for its landmarks alone, or every edit would rewrite nearby entries and cause conflicts. */
function updated(entry: BaselineEntry, now: LocatedFinding): BaselineEntry {
  const isSame =
    entry.file === now.file &&
    entry.text === now.text &&
    isSameExtent(entry, now) &&
    (entry.marks === now.marks || withoutLandmarks(entry) === withoutLandmarks(now));
  return isSame ? entry : entryOf(now, entry.id);
}

/** Hides the entries that hold a sensitive finding's message in the clear. The map leads back to each as it was. */
function hideSensitive(
  root: string,
  entries: readonly BaselineEntry[],
  findings: readonly Finding[],
): [entries: readonly BaselineEntry[], originals?: Map<BaselineEntry, BaselineEntry>] {
  const sensitive = findings.filter(({ isSensitive }) => isSensitive);
  const rules = new Set(sensitive.map(({ rule }) => rule));
  if (rules.size === 0 || entries.every((entry) => isHidden(entry) || !rules.has(ruleOf(entry)))) return [entries];
  const hiddenTexts = new Set(sensitive.map((finding) => storedTextOf(finding, root)));
  const originals = new Map(entries.map((entry) => [hiddenLike(entry, hiddenTexts), entry]));
  return [[...originals.keys()], originals];
}

/** Removes from `byName` the entries of files that no tool could have looked at. */
async function takeUnseen(
  context: GitContext,
  byName: Map<string, BaselineEntry[]>,
  withFindings: ReadonlyMap<string, unknown>,
): Promise<Match['unseen']> {
  const withoutFindings = [...byName.keys()].filter((file) => !withFindings.has(file));
  return [...(await absencesOf(context, withoutFindings))].flatMap(([file, absence]) => {
    const entries = byName.get(file) ?? [];
    byName.delete(file);
    return entries.map((entry) => [entry, absence] as const);
  });
}

/** Pairs one check's entries with its findings, a file at a time and then across renames. `cwd` is the project root. */
export async function pairFindings(
  context: GitContext,
  entries: readonly BaselineEntry[],
  findings: readonly Finding[],
): Promise<Match> {
  const [comparable, originals] = hideSensitive(context.cwd, entries, findings);
  const matched: MatchedEntry[] = [];
  const grown: GrownEntry[] = [];
  const collectPairs = ({ pairs }: EntryPairing<LocatedFinding>): void => {
    for (const [paired, located] of pairs) {
      const entry = originals?.get(paired) ?? paired;
      const growth = growthOf(paired, located);
      if (growth === undefined) matched.push([entry, updated(entry, located)]);
      else grown.push({ entry, located, growth });
    }
  };
  const unpairedByFile = Map.groupBy(comparable, ({ file }) => file);
  const files = byFile(findings);
  const unseen = await takeUnseen(context, unpairedByFile, files);
  const pairMovedFile = movedFileMatcher(context.cwd, unpairedByFile, files);
  const newFindings = [...files].flatMap(([file, inFile]) => {
    const recorded = unpairedByFile.get(file);
    const locatedFindings = locateFindingsIn(context.cwd, file, inFile);
    const pairing = recorded
      ? pairInFile(pairIfUnchanged(new EntryPairing(recorded, locatedFindings)))
      : (pairMovedFile(file, locatedFindings) ?? new EntryPairing([], locatedFindings));
    collectPairs(pairing);
    unpairedByFile.set(file, [...pairing.entries]);
    return pairing.subjects;
  });
  const rest = new EntryPairing([...unpairedByFile.values()].flat(), newFindings);
  await pairRenamed(context, rest);
  collectPairs(rest);
  return { matched, grown, unseen, unmatchedEntries: rest.entries, newFindings: rest.subjects };
}
