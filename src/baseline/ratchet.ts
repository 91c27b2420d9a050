import path from 'node:path';

import { statOf } from '../repo/files.ts';
import { type Baseline, type Entry, entryOf } from './entry.ts';
import { isLoose, type Pairing } from './pairing.ts';
import type { Sighting } from './sightings.ts';

/** What one complete check shows about its entries. */
export interface Progress {
  readonly fixed: number;
  /** What each entry that changes becomes; `null` removes it. */
  readonly changes: ReadonlyMap<Entry, Entry | null>;
  /** Something was fixed, renamed or loosely paired. */
  readonly isWorthWriting: boolean;
  /** The files whose findings and entries did not pair off exactly. */
  readonly unsettled: ReadonlySet<string>;
}

/** `startedAt` is when the tool started: its findings say nothing sure about a file that was saved since. */
export function progressOf(root: string, { pairs, entries, subjects }: Pairing<Sighting>, startedAt: number): Progress {
  const moved = pairs.filter(([entry, sighting]) => entry.file !== sighting.file || isLoose(entry, sighting));
  const unsettled = new Set([...moved.flat(), ...entries, ...subjects].map(({ file }) => file));
  const isFresh = (file: string): boolean =>
    file !== '' && (statOf(path.resolve(root, file))?.ctimeMs ?? 0) > startedAt;
  if ([...unsettled].some(isFresh)) return { fixed: 0, changes: new Map(), isWorthWriting: false, unsettled };

  // A file with a new finding may be in the middle of an edit, or may not even parse, so undoing that must be green.
  const failing = new Set(subjects.map(({ file }) => file));
  const removed = entries.filter(({ file }) => !failing.has(file));
  // Where the file changes anyway, the entries around are brought up to date with it.
  const touched = new Set([...moved.flat(), ...removed].map(({ file }) => file));
  const refreshed = pairs.filter(([entry]) => entry.hash === '' || touched.has(entry.file));
  const changes = new Map<Entry, Entry | null>([
    ...refreshed.map(([entry, sighting]) => [entry, entryOf(sighting, entry.id)] as const),
    ...removed.map((entry) => [entry, null] as const),
  ]);
  return { fixed: entries.length, changes, isWorthWriting: moved.length + removed.length > 0, unsettled };
}

export function ratcheted(baseline: Baseline, progress: ReadonlyMap<string, Progress>): Baseline {
  return new Map(
    [...baseline].map(([check, entries]) => {
      const changes = progress.get(check)?.changes;
      return [check, entries.flatMap((entry) => (changes?.has(entry) ? (changes.get(entry) ?? []) : entry))];
    }),
  );
}
