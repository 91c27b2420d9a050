import { type BaselineEntry, type FindingIdentity, ruleOf } from '../entry.ts';
import { compareSizes, formatExtent, hasExtent, isSameExtent } from '../extent.ts';
import { hashIn, marksOf, sketchIn } from '../marks.ts';
import type { LocatedFinding } from './located-findings.ts';
import { isOneWordLine, lineFits, similarity, sketchBytes } from './sketch.ts';
import { STRONG_MATCH, totalScore, TwinDetector, WordIndex } from './twins.ts';

/** What an entry is paired with: a finding of this run, or an entry of another version of the baseline. */
export type Subject = FindingIdentity & Partial<Pick<LocatedFinding, 'position' | 'words'>>;

/** Comparing every entry with every finding is quadratic, so a larger group gets only the exact matches. */
const MAX_COMPARISONS = 250_000;

/** Pairs entries with subjects, one to one. `entries` and `subjects` hold what is still unpaired. */
export class EntryPairing<T extends Subject> {
  readonly pairs: [entry: BaselineEntry, subject: T][] = [];
  entries: readonly BaselineEntry[];
  subjects: readonly T[];

  constructor(entries: readonly BaselineEntry[], subjects: readonly T[]) {
    this.entries = entries;
    this.subjects = subjects;
  }

  /** Pairs entries and subjects that have the same key, in order and the largest entry first. An empty key pairs nothing. */
  byKey(entryKey: (entry: BaselineEntry) => string, subjectKey: (subject: T) => string): this {
    if (this.entries.length === 0 || this.subjects.length === 0) return this;
    const hasSizes = this.entries.some(({ sizes }) => sizes);
    const waiting = Map.groupBy((hasSizes ? this.entries.toSorted(compareSizes) : this.entries).toReversed(), entryKey);
    this.subjects = this.subjects.filter((subject) => {
      const key = subjectKey(subject);
      const entry = key === '' ? undefined : waiting.get(key)?.pop();
      if (entry) this.pairs.push([entry, subject]);
      return !entry;
    });
    this.entries = [...waiting.values()].flat();
    return this;
  }

  /** Groups the unpaired entries and subjects by `key`, and lets `pairGroup` pair within each group. */
  within(key: (identity: FindingIdentity) => string, pairGroup: (group: EntryPairing<T>) => void): this {
    if (this.entries.length === 0 || this.subjects.length === 0) return this;
    const entries = Map.groupBy(this.entries, key);
    this.subjects = [...Map.groupBy(this.subjects, key)].flatMap(([name, subjects]) => {
      const group = new EntryPairing(entries.get(name) ?? [], subjects);
      if (group.entries.length > 0) pairGroup(group);
      for (const pair of group.pairs) this.pairs.push(pair);
      entries.set(name, [...group.entries]);
      return group.subjects;
    });
    this.entries = [...entries.values()].flat();
    return this;
  }

  /** Makes the pairs that `fits` accepts, the most similar first. An entry whose best subject is a twin gets none. */
  bestFirst(twins: TwinDetector, fits: (entry: BaselineEntry, subject: T, sketchScore: number) => boolean): void {
    const subjects = this.subjects.filter(sketchIn).map((subject) => ({ subject, bytes: sketchBytes(subject) }));
    const proposals = this.entries.filter(sketchIn).flatMap((entry) => {
      const sketch = sketchBytes(entry);
      return subjects.flatMap(({ subject, bytes }) => {
        const sketchScore = similarity(sketch, bytes);
        if (!fits(entry, subject, sketchScore)) return [];
        const landmarkScore = subject.position ? twins.landmarksAt(entry, subject.position) : 0;
        return [{ entry, subject, sketchScore, landmarkScore }];
      });
    });
    const paired = new Set<BaselineEntry | T>();
    const refused = new Set<BaselineEntry>();
    for (const { entry, subject, ...score } of proposals.toSorted((a, b) => totalScore(b) - totalScore(a))) {
      if (paired.has(entry) || paired.has(subject) || refused.has(entry)) continue;
      if (subject.position && twins.isTwin(entry, subject.position, score)) refused.add(entry);
      else {
        this.pairs.push([entry, subject]);
        paired.add(entry).add(subject);
      }
    }
    this.entries = this.entries.filter((entry) => !paired.has(entry));
    this.subjects = this.subjects.filter((subject) => !paired.has(subject));
  }

  get isTooLargeToCompare(): boolean {
    return this.entries.length * this.subjects.length > MAX_COMPARISONS;
  }
}

/** A one-word line such as `debugger;` matches only if its neighbours do, however similar the rest of the sketch is. */
function isOtherOneWordLine(entry: BaselineEntry, { position }: Subject): boolean {
  return (
    position !== undefined &&
    isOneWordLine(position) &&
    hashIn(position) === hashIn(entry) &&
    !lineFits(entry, position)
  );
}

/** Pairs findings that share a file, a rule and a message. */
function pairSameMessage<T extends Subject>(group: EntryPairing<T>, twins: TwinDetector): void {
  group.byKey(marksOf, marksOf);
  if (group.entries.length === 0 || group.subjects.length === 0) return;

  for (const key of [sketchIn, hashIn]) {
    group.within(key, (equal) => {
      if (equal.isTooLargeToCompare) equal.byKey(key, key);
      else equal.bestFirst(twins, (entry, subject) => !isOtherOneWordLine(entry, subject));
    });
  }
  if (!group.isTooLargeToCompare) {
    group.bestFirst(twins, (entry, subject, sketchScore) => {
      if (sketchScore >= STRONG_MATCH) return !isOtherOneWordLine(entry, subject);
      return subject.position !== undefined && lineFits(entry, subject.position);
    });
  }
  // An entry without a sketch, such as one about a whole file, pairs by count.
  group.byKey(
    (entry) => (sketchIn(entry) ? '' : entry.text),
    ({ text }) => text,
  );
}

const marksAndExtent = (identity: FindingIdentity): string => identity.marks + formatExtent(identity);

/**
 * Like `pairSameMessage`, but breaks its ties by extent, so that two findings in one place do not swap entries and seem
 * to have grown. A finding that did grow still pairs, and the caller judges it.
 */
function pairWithExtents<T extends Subject>(group: EntryPairing<T>, twins: TwinDetector): void {
  group.byKey(marksAndExtent, marksAndExtent);
  group.subjects = group.subjects.toSorted(compareSizes);
  if (group.entries.some(({ detail }) => detail !== undefined)) {
    group.within(
      ({ detail }) => formatExtent({ detail }),
      (sameDetail) => pairSameMessage(sameDetail, twins),
    );
  }
  pairSameMessage(group, twins);
}

/** A fast path for the usual file, whose findings are exactly its entries. Otherwise it returns `pairing` as it is. */
export function pairIfUnchanged<T extends Subject>(pairing: EntryPairing<T>): EntryPairing<T> {
  if (pairing.entries.length !== pairing.subjects.length) return pairing;
  const byMarks = new Map<string, BaselineEntry>();
  for (const entry of pairing.entries) byMarks.set(entry.marks, entry);
  const exact = new EntryPairing<T>([], []);
  for (const subject of pairing.subjects) {
    const entry = byMarks.get(subject.marks);
    if (entry?.text !== subject.text || !isSameExtent(entry, subject)) return pairing;
    byMarks.delete(subject.marks);
    exact.pairs.push([entry, subject]);
  }
  return exact;
}

/** Pairs one file's entries and subjects: by equal sketch, then by equal line, then by similarity, then by count. */
export function pairInFile<T extends Subject>(pairing: EntryPairing<T>): EntryPairing<T> {
  const words = new WordIndex(pairing.subjects.find(({ position }) => position)?.words);
  pairing.within(ruleOf, (ofRule) => {
    const twins = new TwinDetector(words, ofRule.subjects);
    ofRule.within(
      ({ text }) => text,
      (group) => (group.entries.some(hasExtent) ? pairWithExtents : pairSameMessage)(group, twins),
    );
  });
  return pairing;
}

/** Whether the pair matched by similarity alone, so that one more edit might break it. */
export function isFuzzyMatch(entry: BaselineEntry, subject: FindingIdentity): boolean {
  return sketchIn(entry) !== '' && sketchIn(entry) !== sketchIn(subject) && hashIn(entry) !== hashIn(subject);
}
