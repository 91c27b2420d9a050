import path from 'node:path';

import { statOf } from '../lib/fs/files.ts';
import type { Baseline, BaselineEntry, FindingIdentity } from './entry.ts';
import type { Match } from './matching/match.ts';
import { isFuzzyMatch } from './matching/pairing.ts';

const filesOf = (identities: readonly FindingIdentity[]): Set<string> => new Set(identities.map(({ file }) => file));

/** How the ratchet would change one check's entries, after a complete run of that check. */
export interface RatchetProgress {
  readonly fixed: number;
  /** The files whose entries are all replaced by `replacements`. */
  readonly replaced: ReadonlySet<string>;
  readonly replacements: readonly BaselineEntry[];
  /** Whether an entry was fixed, renamed or only fuzzily matched. Smaller changes do not justify a write. */
  readonly isWorthWriting: boolean;
  /** The files whose findings and entries did not match exactly, so the next run must read them again. */
  readonly unsettled: ReadonlySet<string>;
}

/** A tool's findings may be out of date for a file that was saved after the tool started. */
export function wasSavedSince(root: string, file: string, startedAt: number): boolean {
  return file !== '' && (statOf(path.resolve(root, file))?.ctimeMs ?? 0) > startedAt;
}

/** Works out what the ratchet would change for one check. `startedAt` is when its tool started. */
export function progressOf(
  root: string,
  { matched, unmatchedEntries, newFindings }: Match,
  startedAt: number,
): RatchetProgress {
  const drifted = new Set<string>();
  for (const [entry, now] of matched) {
    if (entry === now) continue;
    if (entry.file !== now.file || isFuzzyMatch(entry, now)) drifted.add(entry.file).add(now.file);
  }
  const failing = filesOf(newFindings);
  const unsettled = new Set([...drifted, ...failing, ...filesOf(unmatchedEntries)]);
  if ([...unsettled].some((file) => wasSavedSince(root, file, startedAt))) {
    return { fixed: 0, replaced: new Set(), replacements: [], isWorthWriting: false, unsettled };
  }

  // A file with a new finding keeps its entries: it may be half edited, and undoing the edit must be green.
  const { kept = [], removed = [] } = Object.groupBy(unmatchedEntries, ({ file }) =>
    failing.has(file) ? 'kept' : 'removed',
  );
  // When one of a file's entries has to change, the file's other entries are refreshed too.
  const replaced = new Set([...drifted, ...filesOf(removed)]);
  const isReplaced = ({ file }: BaselineEntry): boolean => replaced.has(file);
  const replacements = [
    ...matched.filter(([entry]) => isReplaced(entry)).map(([, now]) => now),
    ...kept.filter(isReplaced),
  ];
  return {
    fixed: unmatchedEntries.length,
    replaced,
    replacements,
    isWorthWriting: drifted.size + removed.length > 0,
    unsettled,
  };
}

export function ratcheted(baseline: Baseline, progress: ReadonlyMap<string, RatchetProgress>): Baseline {
  const next = new Map(baseline);
  for (const [check, entries] of baseline) {
    const { replaced, replacements = [] } = progress.get(check) ?? {};
    next.set(check, [...entries.filter(({ file }) => !replaced?.has(file)), ...replacements]);
  }
  return next;
}
