/** `bySimilarity` does nothing if it would need more comparisons than this, so its items stay unpaired. */
const MAX_COMPARISONS = 250_000;

/**
 * Pairs the items of an earlier list with those of a later one, one to one. Each call of `by` or `bySimilarity` is a
 * pass over the items that are still unpaired, so callers start with the surest key.
 */
export class Pairing<Item> {
  readonly pairs: (readonly [before: Item, after: Item])[] = [];
  /** The earlier items that have no partner yet. */
  gone: Item[];
  /** The later items that have no partner yet. */
  added: Item[];

  constructor(before: readonly Item[], after: readonly Item[]) {
    this.gone = [...before];
    this.added = [...after];
  }

  /** Pairs items whose keys are equal, in order. An item whose key is `undefined` is skipped. */
  by(beforeKey: (item: Item) => string | undefined, afterKey = beforeKey): this {
    const goneByKey = Map.groupBy(this.gone.toReversed(), beforeKey);
    goneByKey.delete(undefined);
    return this.acceptPairs(this.added.map((item) => [goneByKey.get(afterKey(item))?.pop(), item]));
  }

  /** Pairs items by the share of words that their texts have in common, the most similar first. */
  bySimilarity(textOf: (item: Item) => string, minShare: number): this {
    if (this.gone.length * this.added.length > MAX_COMPARISONS) return this;
    const withWords = (item: Item): { item: Item; words: Set<string> } => ({
      item,
      words: new Set(textOf(item).match(/[\p{L}\p{N}_]+/gu)),
    });
    const added = this.added.map(withWords);
    const candidates = this.gone.map(withWords).flatMap((before) =>
      added.flatMap((after) => {
        let shared = 0;
        for (const word of before.words) if (after.words.has(word)) shared += 1;
        const score = shared / Math.max(before.words.size, after.words.size);
        return score >= minShare ? [{ score, pair: [before.item, after.item] as const }] : [];
      }),
    );
    return this.acceptPairs(candidates.toSorted((a, b) => b.score - a.score).map(({ pair }) => pair));
  }

  private acceptPairs(candidates: readonly (readonly [Item | undefined, Item])[]): this {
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
