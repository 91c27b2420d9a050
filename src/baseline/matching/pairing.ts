import { type BaselineEntry, type Identity, ruleOf } from '../entry.ts';
import { hashIn, marksOf, sketchIn } from '../marks.ts';
import type { LocatedFinding } from './located-findings.ts';
import { isBare, likeness, lineFits, sketchBytes } from './sketch.ts';
import { MOST, totalOf, Twins, WordIndex } from './twins.ts';

/** One of today's findings, or an entry of another baseline. */
export type Subject = Identity & Partial<Pick<LocatedFinding, 'place' | 'words'>>;

/** Comparing each with each is quadratic. Past this many comparisons in one group, what is left is new. */
const MAX_COMPARISONS = 250_000;

/** Entries and subjects as they are paired off, one to one. */
export class EntryPairing<T extends Subject> {
  readonly pairs: [entry: BaselineEntry, subject: T][] = [];
  entries: readonly BaselineEntry[];
  subjects: readonly T[];

  constructor(entries: readonly BaselineEntry[], subjects: readonly T[]) {
    this.entries = entries;
    this.subjects = subjects;
  }

  /** Pairs those that give the same key, in order. An empty key pairs nothing. */
  byKey(entryKey: (entry: BaselineEntry) => string, subjectKey: (subject: T) => string): this {
    if (this.entries.length === 0 || this.subjects.length === 0) return this;
    const waiting = Map.groupBy(this.entries.toReversed(), entryKey);
    this.subjects = this.subjects.filter((subject) => {
      const key = subjectKey(subject);
      const entry = key === '' ? undefined : waiting.get(key)?.pop();
      if (entry) this.pairs.push([entry, subject]);
      return !entry;
    });
    this.entries = [...waiting.values()].flat();
    return this;
  }

  /** Lets `pairGroup` work on each set of those that give the same key. */
  within(key: (identity: Identity) => string, pairGroup: (group: EntryPairing<T>) => void): this {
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

  /** Pairs the most alike first, of those that `fits` proposes and that are no twins. */
  bestFirst(twins: Twins, fits: (entry: BaselineEntry, subject: T, likeness: number) => boolean): void {
    const subjects = this.subjects.filter(sketchIn).map((subject) => ({ subject, bytes: sketchBytes(subject) }));
    const proposals = this.entries.filter(sketchIn).flatMap((entry) => {
      const sketch = sketchBytes(entry);
      return subjects.flatMap(({ subject, bytes }) => {
        const near = likeness(sketch, bytes);
        if (!fits(entry, subject, near)) return [];
        const far = subject.place ? twins.landmarksAt(entry, subject.place) : 0;
        return [{ entry, subject, near, far }];
      });
    });
    const [done, refused] = [new Set<BaselineEntry | T>(), new Set<BaselineEntry>()];
    for (const { entry, subject, ...fit } of proposals.toSorted((a, b) => totalOf(b) - totalOf(a))) {
      if (done.has(entry) || done.has(subject) || refused.has(entry)) continue;
      if (subject.place && twins.isTwin(entry, subject.place, fit)) refused.add(entry);
      else {
        this.pairs.push([entry, subject]);
        done.add(entry).add(subject);
      }
    }
    this.entries = this.entries.filter((entry) => !done.has(entry));
    this.subjects = this.subjects.filter((subject) => !done.has(subject));
  }

  get isTooLargeToCompare(): boolean {
    return this.entries.length * this.subjects.length > MAX_COMPARISONS;
  }
}

/** A line such as `debugger;` is known only by its neighbours, however alike the rest is. */
function isAnotherBareLine(entry: BaselineEntry, { place }: Subject): boolean {
  return place !== undefined && isBare(place) && hashIn(place) === hashIn(entry) && !lineFits(entry, place);
}

/** Pairs findings that share a file, a rule and a message. */
function pairAlike<T extends Subject>(group: EntryPairing<T>, twins: Twins): void {
  group.byKey(marksOf, marksOf);
  if (group.entries.length === 0 || group.subjects.length === 0) return;

  for (const key of [sketchIn, hashIn]) {
    group.within(key, (equal) => {
      if (equal.isTooLargeToCompare) equal.byKey(key, key);
      else equal.bestFirst(twins, (entry, subject) => !isAnotherBareLine(entry, subject));
    });
  }
  if (!group.isTooLargeToCompare) {
    group.bestFirst(twins, (entry, subject, near) =>
      near >= MOST ? !isAnotherBareLine(entry, subject) : subject.place !== undefined && lineFits(entry, subject.place),
    );
  }
  group.byKey(
    (entry) => (sketchIn(entry) ? '' : entry.text),
    ({ text }) => text,
  );
}

/** All paired if the findings are exactly the entries, as in nearly every file; otherwise untouched. It is quick. */
export function pairAsRecorded<T extends Subject>(pairing: EntryPairing<T>): EntryPairing<T> {
  if (pairing.entries.length !== pairing.subjects.length) return pairing;
  const byMarks = new Map<string, BaselineEntry>();
  for (const entry of pairing.entries) byMarks.set(entry.marks, entry);
  const exact = new EntryPairing<T>([], []);
  for (const subject of pairing.subjects) {
    const entry = byMarks.get(subject.marks);
    if (entry?.text !== subject.text) return pairing;
    byMarks.delete(subject.marks);
    exact.pairs.push([entry, subject]);
  }
  return exact;
}

/** Pairs what belongs to one file: by equal sketch, then by equal line, then by likeness, then by count. */
export function pairInFile<T extends Subject>(pairing: EntryPairing<T>): EntryPairing<T> {
  const words = new WordIndex(pairing.subjects.find(({ place }) => place)?.words);
  pairing.within(ruleOf, (ofRule) => {
    const twins = new Twins(words, ofRule.subjects);
    ofRule.within(
      ({ text }) => text,
      (group) => pairAlike(group, twins),
    );
  });
  return pairing;
}

/** Whether the pair held by likeness alone, so that one more edit might break it. */
export function isLoose(entry: BaselineEntry, subject: Identity): boolean {
  return sketchIn(entry) !== '' && sketchIn(entry) !== sketchIn(subject) && hashIn(entry) !== hashIn(subject);
}
