import type { GitContext } from '../../lib/git/git.ts';
import type { Finding } from '../../model/finding.ts';
import { type BaselineEntry, entryOf } from '../entry.ts';
import { withoutLandmarks } from '../marks.ts';
import { byFile, type LocatedFinding, locateFindingsIn } from './located-findings.ts';
import { EntryPairing, pairAsRecorded, pairInFile } from './pairing.ts';
import { movedFiles, pairRenamed } from './renames.ts';

/** An entry whose finding is still there, and what that entry would be today: itself, if nothing changed. */
export type Held = readonly [entry: BaselineEntry, now: BaselineEntry];

export interface Match {
  readonly held: readonly Held[];
  /** The entries with no finding. */
  readonly gone: readonly BaselineEntry[];
  /** The findings with no entry. */
  readonly fresh: readonly LocatedFinding[];
}

/** Landmarks alone are no reason to change an entry: every edit would rewrite its neighbours, and branches conflict. */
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
  const held: Held[] = [];
  const hold = ({ pairs }: EntryPairing<LocatedFinding>): void => {
    for (const [entry, sighting] of pairs) held.push([entry, updated(entry, sighting)]);
  };
  const [waiting, files] = [Map.groupBy(entries, ({ file }) => file), byFile(findings)];
  const takeMoved = movedFiles(context.cwd, waiting, files);
  const fresh = [...files].flatMap(([file, inFile]) => {
    const [recorded, sightings] = [waiting.get(file), locateFindingsIn(context.cwd, file, inFile)];
    const pairing = recorded
      ? pairInFile(pairAsRecorded(new EntryPairing(recorded, sightings)))
      : (takeMoved(file, sightings) ?? new EntryPairing([], sightings));
    hold(pairing);
    waiting.set(file, [...pairing.entries]);
    return pairing.subjects;
  });
  const rest = new EntryPairing([...waiting.values()].flat(), fresh);
  await pairRenamed(context, rest);
  hold(rest);
  return { held, gone: rest.entries, fresh: rest.subjects };
}
