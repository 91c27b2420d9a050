/** Past this many comparisons, what is left is not paired by likeness, and so is reported. */
const MAX_COMPARISONS = 250_000;

/** Pairs what was with what is, one to one, in passes from the surest to the loosest. */
export class Pairing<Item> {
  readonly pairs: (readonly [before: Item, after: Item])[] = [];
  /** Not yet paired. */
  gone: Item[];
  added: Item[];

  constructor(before: readonly Item[], after: readonly Item[]) {
    this.gone = [...before];
    this.added = [...after];
  }

  /** An item without a key sits the pass out. */
  by(beforeKey: (item: Item) => string | undefined, afterKey = beforeKey): this {
    const waiting = Map.groupBy(this.gone.toReversed(), beforeKey);
    waiting.delete(undefined);
    return this.take(this.added.map((item) => [waiting.get(afterKey(item))?.pop(), item]));
  }

  /** By the share of their words that two texts have in common, the most alike first. */
  byLikeness(textOf: (item: Item) => string, least: number): this {
    if (this.gone.length * this.added.length > MAX_COMPARISONS) return this;
    const worded = (item: Item): { item: Item; words: Set<string> } => ({
      item,
      words: new Set(textOf(item).match(/[\p{L}\p{N}_]+/gu)),
    });
    const added = this.added.map(worded);
    const candidates = this.gone.map(worded).flatMap((before) =>
      added.flatMap((after) => {
        let shared = 0;
        for (const word of before.words) if (after.words.has(word)) shared += 1;
        const score = shared / Math.max(before.words.size, after.words.size);
        return score >= least ? [{ score, pair: [before.item, after.item] as const }] : [];
      }),
    );
    return this.take(candidates.toSorted((a, b) => b.score - a.score).map(({ pair }) => pair));
  }

  private take(candidates: readonly (readonly [Item | undefined, Item])[]): this {
    const gone = new Set(this.gone);
    const added = new Set(this.added);
    for (const [before, after] of candidates) {
      if (before === undefined || !gone.has(before) || !added.has(after)) continue;
      gone.delete(before);
      added.delete(after);
      this.pairs.push([before, after]);
    }
    this.gone = [...gone];
    this.added = [...added];
    return this;
  }
}
