import path from 'node:path';

import { statOf } from '../repo/files.ts';
import type { Baseline, Entry, Identity } from './entry.ts';
import type { Match } from './match.ts';
import { isLoose } from './pairing.ts';

const filesOf = (identities: readonly Identity[]): Set<string> => new Set(identities.map(({ file }) => file));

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
export function progressOf(root: string, { held, gone, fresh }: Match, startedAt: number): Progress {
  const drifted: (readonly [Entry, Entry])[] = [];
  held.forEach((now, entry) => now !== entry && drifted.push([entry, now]));
  const moved = drifted.filter(([entry, now]) => entry.file !== now.file || isLoose(entry, now));
  const unsettled = filesOf([...moved.flat(), ...gone, ...fresh]);
  const wasSaved = (file: string): boolean =>
    file !== '' && (statOf(path.resolve(root, file))?.ctimeMs ?? 0) > startedAt;
  if ([...unsettled].some(wasSaved)) return { fixed: 0, changes: new Map(), isWorthWriting: false, unsettled };

  // A file with a new finding may be in the middle of an edit, or may not even parse, so undoing that must be green.
  const failing = filesOf(fresh);
  const removed = gone.filter(({ file }) => !failing.has(file));
  // Where the baseline changes anyway, the entries around are brought up to date with it.
  const touched = filesOf([...moved.flat(), ...removed]);
  const changes = new Map<Entry, Entry | null>(drifted.filter(([{ file, hash }]) => hash === '' || touched.has(file)));
  for (const entry of removed) changes.set(entry, null);
  return { fixed: gone.length, changes, isWorthWriting: touched.size > 0, unsettled };
}

export function ratcheted(baseline: Baseline, progress: ReadonlyMap<string, Progress>): Baseline {
  return new Map(
    [...baseline].map(([check, entries]) => {
      const changes = progress.get(check)?.changes;
      return [check, entries.flatMap((entry) => (changes?.has(entry) ? (changes.get(entry) ?? []) : entry))];
    }),
  );
}
