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

/** `startedAt` is when the tool started: its findings say nothing sure about a file that was saved since. */
export function progressOf(root: string, { held, gone, fresh }: Match, startedAt: number): RatchetProgress {
  const [moved, bare] = [new Set<string>(), new Set<string>()];
  for (const [entry, now] of held) {
    if (entry === now) continue;
    if (entry.file !== now.file || isLoose(entry, now)) moved.add(entry.file).add(now.file);
    if (entry.marks === '') bare.add(entry.file);
  }
  const failing = filesOf(fresh);
  const unsettled = new Set([...moved, ...failing, ...filesOf(gone)]);
  const wasSaved = (file: string): boolean =>
    file !== '' && (statOf(path.resolve(root, file))?.ctimeMs ?? 0) > startedAt;
  if ([...unsettled].some(wasSaved)) {
    return { fixed: 0, replaced: new Set(), replacements: [], isWorthWriting: false, unsettled };
  }

  // A file with a new finding may be in the middle of an edit, or may not even parse, so undoing that must be green.
  const { kept = [], removed = [] } = Object.groupBy(gone, ({ file }) => (failing.has(file) ? 'kept' : 'removed'));
  // Where the baseline changes anyway, the entries around are brought up to date with it.
  const replaced = new Set([...moved, ...bare, ...filesOf(removed)]);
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
