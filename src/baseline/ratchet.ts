import path from 'node:path';

import { statOf } from '../lib/fs/files.ts';
import type { Baseline, BaselineEntry, Identity } from './entry.ts';
import type { Match } from './matching/match.ts';
import { isLoose } from './matching/pairing.ts';

const filesOf = (identities: readonly Identity[]): Set<string> => new Set(identities.map(({ file }) => file));

/** What one complete check shows about its entries. */
export interface RatchetProgress {
  readonly fixed: number;
  /** The files whose entries give way to `replacements`. */
  readonly replaced: ReadonlySet<string>;
  readonly replacements: readonly BaselineEntry[];
  /** Something was fixed, renamed or loosely paired. */
  readonly isWorthWriting: boolean;
  /** The files whose findings and entries did not pair off exactly. */
  readonly unsettled: ReadonlySet<string>;
}

/** A tool's findings may be out of date for a file that was saved after the tool started. */
export function wasSavedSince(root: string, file: string, startedAt: number): boolean {
  return file !== '' && (statOf(path.resolve(root, file))?.ctimeMs ?? 0) > startedAt;
}

/** Works out what the ratchet would change for one check. `startedAt` is when its tool started. */
export function progressOf(root: string, { held, gone, fresh }: Match, startedAt: number): RatchetProgress {
  const moved = new Set<string>();
  for (const [entry, now] of held) {
    if (entry === now) continue;
    if (entry.file !== now.file || isLoose(entry, now)) moved.add(entry.file).add(now.file);
  }
  const failing = filesOf(fresh);
  const unsettled = new Set([...moved, ...failing, ...filesOf(gone)]);
  if ([...unsettled].some((file) => wasSavedSince(root, file, startedAt))) {
    return { fixed: 0, replaced: new Set(), replacements: [], isWorthWriting: false, unsettled };
  }

  // A file with a new finding may be in the middle of an edit, or may not even parse, so undoing that must be green.
  const { kept = [], removed = [] } = Object.groupBy(gone, ({ file }) => (failing.has(file) ? 'kept' : 'removed'));
  // Where the baseline changes anyway, the entries around are brought up to date with it.
  const replaced = new Set([...moved, ...filesOf(removed)]);
  const isReplaced = ({ file }: BaselineEntry): boolean => replaced.has(file);
  const replacements = [
    ...held.filter(([entry]) => isReplaced(entry)).map(([, now]) => now),
    ...kept.filter(isReplaced),
  ];
  return { fixed: gone.length, replaced, replacements, isWorthWriting: moved.size + removed.length > 0, unsettled };
}

export function ratcheted(baseline: Baseline, progress: ReadonlyMap<string, RatchetProgress>): Baseline {
  const next = new Map(baseline);
  for (const [check, entries] of baseline) {
    const { replaced, replacements = [] } = progress.get(check) ?? {};
    next.set(check, [...entries.filter(({ file }) => !replaced?.has(file)), ...replacements]);
  }
  return next;
}
