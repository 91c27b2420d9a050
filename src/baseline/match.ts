import type { Finding } from '../core/finding.ts';
import type { GitContext } from '../repo/git.ts';
import { type Entry, entryOf } from './entry.ts';
import { Pairing, pairInFile } from './pairing.ts';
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

function updated(entry: Entry, now: Sighting): Entry {
  const isSame =
    entry.sketch === now.sketch && entry.hash === now.hash && entry.file === now.file && entry.text === now.text;
  return isSame ? entry : entryOf(now, entry.id);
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
    const pairing = pairInFile(new Pairing(waiting.get(file) ?? [], sightingsIn(context.cwd, file, inFile)));
    hold(pairing);
    waiting.set(file, [...pairing.entries]);
    return pairing.subjects;
  });
  const rest = new Pairing([...waiting.values()].flat(), fresh);
  await pairRenamed(context, rest);
  hold(rest);
  return { held, gone: rest.entries, fresh: rest.subjects };
}
