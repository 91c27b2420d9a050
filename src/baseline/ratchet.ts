import path from 'node:path';

import { statOf } from '../lib/fs/files.ts';
import type { Baseline, BaselineEntry, FindingIdentity } from './entry.ts';
import { isSameExtent } from './extent.ts';
import { isHidden } from './hidden.ts';
import type { Match, MatchedEntry } from './matching/match.ts';
import { isFuzzyMatch } from './matching/pairing.ts';

const filesOf = (identities: readonly FindingIdentity[]): Set<string> => new Set(identities.map(({ file }) => file));

/** How the ratchet would change one check's entries, after a complete run of that check. */
export interface RatchetProgress {
  readonly fixed: number;
  /** The files whose entries are all replaced by `replacements`. */
  readonly replaced: ReadonlySet<string>;
  readonly replacements: readonly BaselineEntry[];
  /** Whether an entry was fixed or has drifted. Smaller changes do not justify a write. */
  readonly isWorthWriting: boolean;
  /** The files whose findings and entries did not match exactly, so the next run must read them again. */
  readonly unsettled: ReadonlySet<string>;
}

/** A tool's findings may be out of date for a file that was saved after the tool started. */
export function wasSavedSince(root: string, file: string, startedAt: number): boolean {
  return file !== '' && (statOf(path.resolve(root, file))?.ctimeMs ?? 0) > startedAt;
}

/** Whether the entry must be rewritten: it would soon stop matching, allows more than it need, or shows a secret. */
function hasDrifted(entry: BaselineEntry, now: BaselineEntry): boolean {
  if (entry === now) return false;
  const isNewlyHidden = entry.text !== now.text && isHidden(now);
  return entry.file !== now.file || isFuzzyMatch(entry, now) || !isSameExtent(entry, now) || isNewlyHidden;
}

function driftedFiles(matched: readonly MatchedEntry[]): Set<string> {
  const files = new Set<string>();
  for (const [entry, now] of matched) if (hasDrifted(entry, now)) files.add(entry.file).add(now.file);
  return files;
}

/** Keeps the entry's sizes, where its finding has become smaller. */
function withoutFall([entry, now]: MatchedEntry): MatchedEntry {
  return [entry, entry.sizes && now.sizes ? { ...now, sizes: entry.sizes } : now];
}

export interface RatchetedRun {
  /** When the check's tool started. */
  readonly startedAt: number;
  /** Whether it is a tool that we do not know. A new finding of its may be the error that stopped it early. */
  readonly isUnknownTool: boolean;
}

/** Works out what the ratchet would change for one check. */
export function progressOf(root: string, match: Match, { startedAt, isUnknownTool }: RatchetedRun): RatchetProgress {
  const { unmatchedEntries, grown, newFindings } = match;
  const grownEntries = grown.map(({ entry }) => entry);
  const failing = filesOf([...newFindings, ...grownEntries, ...grown.map(({ located }) => located)]);
  const unsettled = new Set([...driftedFiles(match.matched), ...failing, ...filesOf(unmatchedEntries)]);
  if ([...unsettled].some((file) => wasSavedSince(root, file, startedAt))) {
    return { fixed: 0, replaced: new Set(), replacements: [], isWorthWriting: false, unsettled };
  }

  // A file with a new finding keeps its entries and sizes: it may be half edited, and undoing the edit must be green.
  const mayHaveStopped = isUnknownTool && failing.size > 0;
  const isHeld = ({ file }: BaselineEntry): boolean => mayHaveStopped || failing.has(file);
  const { kept = [], removed = [] } = Object.groupBy(unmatchedEntries, (entry) => (isHeld(entry) ? 'kept' : 'removed'));
  const matched = match.matched.map((pair) => (isHeld(pair[1]) ? withoutFall(pair) : pair));
  // When one of a file's entries has to change, the file's other entries are refreshed too.
  const replaced = new Set([...driftedFiles(matched), ...filesOf(removed)]);
  const isReplaced = ({ file }: BaselineEntry): boolean => replaced.has(file);
  const replacements = [
    ...matched.filter(([entry]) => isReplaced(entry)).map(([, now]) => now),
    ...[...kept, ...grownEntries].filter(isReplaced),
  ];
  const fixed = mayHaveStopped ? 0 : unmatchedEntries.length;
  return { fixed, replaced, replacements, isWorthWriting: replaced.size > 0, unsettled };
}

export function ratcheted(baseline: Baseline, progress: ReadonlyMap<string, RatchetProgress>): Baseline {
  const next = new Map(baseline);
  for (const [check, entries] of baseline) {
    const { replaced, replacements = [] } = progress.get(check) ?? {};
    next.set(check, [...entries.filter(({ file }) => !replaced?.has(file)), ...replacements]);
  }
  return next;
}
