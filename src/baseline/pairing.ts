import { type Entry, type Identity, normalized, ruleOf } from './entry.ts';
import type { Sighting } from './sightings.ts';
import { fitsElsewhere, isBare, likeness, lineFits, sketchBytes, WHOLE } from './sketch.ts';

/** One of today's findings, or an entry of another baseline. */
export type Subject = Identity & Partial<Pick<Sighting, 'finding' | 'place' | 'words'>>;

/** Of the twelve words. */
const MIN_LIKENESS = 9;
/** Comparing each with each is quadratic. Past this many comparisons in one group, what is left is new. */
const MAX_COMPARISONS = 250_000;

/** Entries and subjects as they are paired off, one to one. */
export class Pairing<T extends Subject> {
  readonly pairs: [entry: Entry, subject: T][] = [];
  entries: readonly Entry[];
  subjects: readonly T[];

  constructor(entries: readonly Entry[], subjects: readonly T[]) {
    this.entries = entries;
    this.subjects = subjects;
  }

  /** Pairs those that give the same key, in order. An empty key pairs nothing. */
  byKey(entryKey: (entry: Entry) => string, subjectKey: (subject: T) => string): this {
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
  within(key: (identity: Identity) => string, pairGroup: (group: Pairing<T>) => void): this {
    if (this.entries.length === 0 || this.subjects.length === 0) return this;
    const entries = Map.groupBy(this.entries, key);
    this.subjects = [...Map.groupBy(this.subjects, key)].flatMap(([name, subjects]) => {
      const group = new Pairing(entries.get(name) ?? [], subjects);
      if (group.entries.length > 0) pairGroup(group);
      for (const pair of group.pairs) this.pairs.push(pair);
      entries.set(name, [...group.entries]);
      return group.subjects;
    });
    this.entries = [...entries.values()].flat();
    return this;
  }

  /** Pairs the most alike first, of those that `fits` proposes and `holds` confirms. */
  bestFirst(fits: Test<T>, holds: Test<T>): void {
    const subjects = this.subjects.map((subject) => ({ subject, bytes: sketchBytes(subject.sketch) }));
    const proposals = this.entries.flatMap((entry) => {
      const sketch = sketchBytes(entry.sketch);
      return subjects.flatMap(({ subject, bytes }) => {
        const score = likeness(sketch, bytes);
        return entry.sketch && subject.sketch && fits(entry, subject, score) ? [{ entry, subject, score }] : [];
      });
    });
    const [done, refused] = [new Set<Entry | T>(), new Set<Entry>()];
    for (const { entry, subject, score } of proposals.toSorted((a, b) => b.score - a.score)) {
      if (done.has(entry) || done.has(subject) || refused.has(entry)) continue;
      if (holds(entry, subject, score)) {
        this.pairs.push([entry, subject]);
        done.add(entry).add(subject);
      } else refused.add(entry);
    }
    this.entries = this.entries.filter((entry) => !done.has(entry));
    this.subjects = this.subjects.filter((subject) => !done.has(subject));
  }

  get isTooLargeToCompare(): boolean {
    return this.entries.length * this.subjects.length > MAX_COMPARISONS;
  }
}

type Test<T> = (entry: Entry, subject: T, score: number) => boolean;

/** Pairs findings that share a file, a rule and a message. */
function pairAlike<T extends Subject>(group: Pairing<T>): void {
  const all = group.subjects;
  group.byKey(
    ({ sketch }) => sketch,
    ({ sketch }) => sketch,
  );
  if (group.entries.length === 0 || group.subjects.length === 0) return;

  const occupied = new Set(all.map(({ place }) => place?.word ?? -2));
  // When the old surroundings still stand, now without a finding, that one was fixed and this is its twin.
  const isNoTwin: Test<T> = (entry, { hash, place, words }, score) => {
    const floor = hash === entry.hash && place && !isBare(place) ? WHOLE : Math.max(score, MIN_LIKENESS) + 1;
    return !words || !fitsElsewhere(sketchBytes(entry.sketch), words, floor, occupied);
  };
  const lineOf = ({ hash, sketch }: Identity): string => sketch && hash;
  group.within(lineOf, (sameLine) => {
    if (sameLine.isTooLargeToCompare) sameLine.byKey(lineOf, lineOf);
    else sameLine.bestFirst((entry, { place }) => !place || !isBare(place) || lineFits(entry.sketch, place), isNoTwin);
  });
  if (!group.isTooLargeToCompare) {
    group.bestFirst(
      (entry, { place }, score) => score >= MIN_LIKENESS || (place !== undefined && lineFits(entry.sketch, place)),
      isNoTwin,
    );
  }
  group.byKey(
    ({ sketch, text }) => (sketch ? '' : text),
    ({ text }) => text,
  );
}

/** A bare key from a version 1 file holds the message as the tool printed it, or with its variable parts left out. */
function pairBareKeys<T extends Subject>(pairing: Pairing<T>): void {
  pairing.byKey(
    ({ hash, text }) => (hash ? '' : text),
    ({ finding }) => (finding ? `${finding.rule}:${normalized(finding.message)}` : ''),
  );
  pairing.byKey(
    (entry) => (entry.hash ? '' : ruleOf(entry)),
    (subject) => (subject.finding?.stableMessage === undefined ? '' : ruleOf(subject)),
  );
}

/** Pairs what belongs to one file: by equal sketch, then by equal line, then by likeness, then by count. */
export function pairInFile<T extends Subject>(pairing: Pairing<T>): Pairing<T> {
  pairing.within(({ text }) => text, pairAlike);
  pairBareKeys(pairing);
  return pairing;
}

/** Whether the pair held by likeness alone, so that one more edit might break it. */
export function isLoose(entry: Entry, subject: Identity): boolean {
  return entry.sketch !== '' && entry.sketch !== subject.sketch && entry.hash !== subject.hash;
}
