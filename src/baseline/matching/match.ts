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
import { type BaselineEntry, entryOf } from '../entry.ts';
import { withoutLandmarks } from '../marks.ts';
import { byFile, type LocatedFinding, locateFindingsIn } from './located-findings.ts';
import { EntryPairing, pairIfUnchanged, pairInFile } from './pairing.ts';
import { movedFileMatcher, pairRenamed } from './renames.ts';

/** An entry whose finding is still there, and that entry brought up to date: the same object if nothing changed. */
export type MatchedEntry = readonly [entry: BaselineEntry, now: BaselineEntry];

export interface Match {
  readonly matched: readonly MatchedEntry[];
  /** The entries with no finding. */
  readonly unmatchedEntries: readonly BaselineEntry[];
  /** The findings with no entry. */
  readonly newFindings: readonly LocatedFinding[];
}

/** An entry is not updated for its landmarks alone, or every edit would rewrite nearby entries and cause conflicts. */
function updated(entry: BaselineEntry, now: LocatedFinding): BaselineEntry {
  const isSame =
    entry.file === now.file &&
    entry.text === now.text &&
    (entry.marks === now.marks || withoutLandmarks(entry) === withoutLandmarks(now));
  return isSame ? entry : entryOf(now, entry.id);
}

/** Pairs one check's entries with its findings, a file at a time and then across renames. `cwd` is the project root. */
export async function pairFindings(
  context: GitContext,
  entries: readonly BaselineEntry[],
  findings: readonly Finding[],
): Promise<Match> {
  const matched: MatchedEntry[] = [];
  const collectPairs = ({ pairs }: EntryPairing<LocatedFinding>): void => {
    for (const [entry, located] of pairs) matched.push([entry, updated(entry, located)]);
  };
  const unpairedByFile = Map.groupBy(entries, ({ file }) => file);
  const files = byFile(findings);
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
  return { matched, unmatchedEntries: rest.entries, newFindings: rest.subjects };
}
