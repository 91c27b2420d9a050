// A version 1 baseline lists keys, `file:rule:message`, with no marks and often with the tool's raw message. Only a
// run's findings can supply the rest, so a key loads as an entry without marks and is converted once they are known.

import type { GitContext } from '../lib/git/git.ts';
import { valueAt } from '../lib/unknown.ts';
import type { Finding } from '../model/finding.ts';
import {
  type Baseline,
  type BaselineEntry,
  entryOf,
  type FindingIdentity,
  newEntries,
  normalizeMessage,
  parseKey,
  ruleOf,
} from './entry.ts';
import { hasExtent } from './extent.ts';
import type { LocatedFinding } from './matching/located-findings.ts';
import { type Match, type MatchedEntry, pairFindings } from './matching/match.ts';
import { EntryPairing } from './matching/pairing.ts';

/** Keeps a mistyped count from using up the memory. */
const MAX_ENTRIES = 1_000_000;

/** An entry that was read from a version 1 file. The flag is never written. */
interface Version1Key extends BaselineEntry {
  readonly isVersion1: true;
}

const isVersion1 = (entry: BaselineEntry): entry is Version1Key => 'isVersion1' in entry;

/** A key that was written to a newer file before any run converted it has lost its flag, but still has no marks. */
const mayBeKey = (entry: BaselineEntry): boolean => entry.marks === '' && !hasExtent(entry);

export function hasVersion1Keys(baseline: Baseline): boolean {
  return [...baseline.values()].some((entries) => entries.some(isVersion1));
}

function identityOf(key: string): FindingIdentity {
  const { file, text } = parseKey(key);
  const rule = ruleOf({ text });
  return { file, text: `${rule}:${normalizeMessage(text.slice(rule.length + 1))}`, marks: '' };
}

/** Reads one check of a parsed version 1 file, or returns `undefined` if it is malformed. */
export function readVersion1Keys(keys: unknown, counts: unknown): BaselineEntry[] | undefined {
  if (!Array.isArray(keys)) return undefined;
  const identities: FindingIdentity[] = [];
  for (const key of new Set<unknown>(keys)) {
    if (typeof key !== 'string') return undefined;
    const count = valueAt(counts, key) ?? 1;
    if (typeof count !== 'number' || !Number.isInteger(count)) return undefined;
    if (identities.length + count > MAX_ENTRIES) return undefined;
    const identity = identityOf(key);
    for (let copy = 0; copy < count; copy++) identities.push(identity);
  }
  return newEntries(identities).map((entry): Version1Key => Object.assign(entry, { isVersion1: true as const }));
}

/** Pairs the keys and findings of one file. */
function pairKeys(pairing: EntryPairing<LocatedFinding>): void {
  pairing.byKey(
    (entry) => (mayBeKey(entry) ? entry.text : ''),
    ({ finding }) => `${finding.rule}:${normalizeMessage(finding.message)}`,
  );
  // A message with variable parts, such as a count, may have changed since version 1 recorded it.
  pairing.byKey(
    (entry) => (isVersion1(entry) ? ruleOf(entry) : ''),
    (located) => (located.finding.stableMessage === undefined ? '' : ruleOf(located)),
  );
}

/** A version 2 entry is reworded only when it gains marks, since `pairConvertedKeys` accepts nothing else. */
function entryFor(key: BaselineEntry, located: LocatedFinding): BaselineEntry {
  return isVersion1(key) || located.marks !== '' ? entryOf(located, key.id) : key;
}

/**
 * Converts the keys that ordinary matching left over, using the findings that it left over. In that order, a key never
 * takes a finding from an entry that describes it exactly.
 */
export function convertLeftoverKeys(match: Match): Match {
  if (match.newFindings.length === 0 || !match.unmatchedEntries.some(mayBeKey)) return match;
  const renames = match.matched.filter(([entry, now]) => entry.file !== now.file);
  const newNames = new Map(renames.map(([entry, now]) => [entry.file, now.file]));
  const pairing = new EntryPairing(match.unmatchedEntries, match.newFindings).within(
    ({ file }) => newNames.get(file) ?? file,
    pairKeys,
  );
  const converted = pairing.pairs.map(([key, located]): MatchedEntry => [key, entryFor(key, located)]);
  return {
    ...match,
    matched: [...match.matched, ...converted],
    unmatchedEntries: pairing.entries,
    newFindings: pairing.subjects,
  };
}

/** Converts every key that has a finding. Call it before a write, after which a key masks only its own message. */
export async function convertKeys(
  context: GitContext,
  baseline: Baseline,
  findingsOf: (check: string) => readonly Finding[],
): Promise<Baseline> {
  const result = new Map(baseline);
  for (const [check, entries] of baseline) {
    const files = new Set(entries.filter(mayBeKey).map(({ file }) => file));
    if (files.size === 0) continue;
    const match = await pairFindings(
      context,
      entries.filter(({ file }) => files.has(file)),
      findingsOf(check).filter(({ file }) => files.has(file ?? '')),
    );
    const converted = new Map(convertLeftoverKeys(match).matched.filter(([entry]) => mayBeKey(entry)));
    result.set(
      check,
      entries.map((entry) => converted.get(entry) ?? entry),
    );
  }
  return result;
}

/** Pairs an older baseline's keys with the entries that they became. Conversion rewords a key and keeps its id. */
export function pairConvertedKeys(pairing: EntryPairing<BaselineEntry>): void {
  pairing.byKey(
    (before) => (isVersion1(before) ? before.id : ''),
    (after) => after.id,
  );
  pairing.byKey(
    (before) => (mayBeKey(before) && before.file !== '' ? before.id + ruleOf(before) : ''),
    (after) => (after.marks === '' ? '' : after.id + ruleOf(after)),
  );
}
