import type { Finding } from '../core/finding.ts';
import type { GitContext } from '../repo/git.ts';
import { type Entry, entryOf } from './entry.ts';
import { pairInFile, Pairing } from './pairing.ts';
import { pairRenamed } from './renames.ts';
import { byFile, type Sighting, sightingsIn } from './sightings.ts';

export interface Match {
  /** Each entry whose finding is still there, and what that entry would be today: itself, if nothing changed. */
  readonly held: ReadonlyMap<Entry, Entry>;
  /** The entries with no finding. */
  readonly gone: readonly Entry[];
  /** The findings with no entry. */
  readonly fresh: readonly Sighting[];
}

/** Landmarks alone are no reason to change an entry: every edit would rewrite its neighbours, and branches conflict. */
function updated(entry: Entry, now: Sighting): Entry {
  const isSame =
    entry.sketch === now.sketch && entry.hash === now.hash && entry.file === now.file && entry.text === now.text;
  return isSame ? entry : entryOf(now, entry.id);
}

/** More entries than this on equal lines would make the shortcut quadratic. */
const MAX_ALIKE = 16;

/** Whether a file's findings are exactly its entries, as nearly every file's are. It spares the slower pairing. */
function isAsRecorded(entries: readonly Entry[], sightings: readonly Sighting[]): boolean {
  const byHash = Map.groupBy(entries, ({ hash }) => hash);
  const take = ({ hash, sketch, landmarks, text }: Sighting): boolean => {
    const alike = byHash.get(hash) ?? [];
    const index =
      alike.length > MAX_ALIKE
        ? -1
        : alike.findIndex((one) => one.sketch === sketch && one.landmarks === landmarks && one.text === text);
    return index >= 0 && alike.splice(index, 1).length > 0;
  };
  return entries.length === sightings.length && sightings.every(take);
}

/** Pairs one check's entries with its findings, a file at a time and then across renames. `cwd` is the project root. */
export async function pairFindings(
  context: GitContext,
  entries: readonly Entry[],
  findings: readonly Finding[],
): Promise<Match> {
  const held = new Map<Entry, Entry>();
  const hold = ({ pairs }: Pairing<Sighting>): void => {
    for (const [entry, sighting] of pairs) held.set(entry, updated(entry, sighting));
  };
  const waiting = Map.groupBy(entries, ({ file }) => file);
  const fresh = [...byFile(findings)].flatMap(([file, inFile]) => {
    const [recorded, sightings] = [waiting.get(file) ?? [], sightingsIn(context.cwd, file, inFile)];
    if (isAsRecorded(recorded, sightings)) {
      for (const entry of recorded) held.set(entry, entry);
      waiting.delete(file);
      return [];
    }
    const pairing = pairInFile(new Pairing(recorded, sightings));
    hold(pairing);
    waiting.set(file, [...pairing.entries]);
    return pairing.subjects;
  });
  const rest = new Pairing([...waiting.values()].flat(), fresh);
  await pairRenamed(context, rest);
  hold(rest);
  return { held, gone: rest.entries, fresh: rest.subjects };
}
