// An entry's extent is how much debt it stands for. The finding that pairs with it must stay within that.

export interface Extent {
  /** Each may fall, but not rise. */
  readonly sizes?: readonly number[];
  /** It may not change. */
  readonly detail?: string;
}

export const hasExtent = ({ sizes, detail }: Extent): boolean => sizes !== undefined || detail !== undefined;

/** The extent as it follows an entry's marks in the file, as in ` size=12,3 detail=string`. */
export function formatExtent({ sizes, detail }: Extent): string {
  return (sizes ? ` size=${sizes.join()}` : '') + (detail === undefined ? '' : ` detail=${detail}`);
}

const NUMBER = String.raw`-?\d+(?:\.\d+)?(?:e[+-]\d+)?`;
const EXTENT = new RegExp(`^(?: size=(${NUMBER}(?:,${NUMBER})*))?(?: detail=(.*))?$`, 's');

/** The inverse of `formatExtent`. It gives `undefined` for any other text. */
export function parseExtent(text: string): Extent | undefined {
  const [whole, sizes, detail] = EXTENT.exec(text) ?? [];
  return whole === undefined ? undefined : { sizes: sizes?.split(',').map(Number), detail };
}

export function isSameExtent(left: Extent, right: Extent): boolean {
  if (left.detail !== right.detail || left.sizes?.length !== right.sizes?.length) return false;
  return left.sizes?.every((size, index) => size === right.sizes?.[index]) ?? true;
}

/**
 * Says how `after` holds more debt than `before`, if it does. What `before` lacks may be anything, since an older
 * checkride did not record it. What `after` lacks is growth, since nothing then holds it down.
 */
export function growthOf(before: Extent, after: Extent): string | undefined {
  if (before.detail !== undefined && before.detail !== after.detail) return `the baseline had "${before.detail}"`;
  if (!before.sizes?.some((size, index) => (after.sizes?.[index] ?? Infinity) > size)) return undefined;
  return `${after.sizes ? 'up from' : 'no size, where it was'} ${before.sizes.join(', ')} in the baseline`;
}

/** Orders the largest first. */
export function compareSizes({ sizes: left = [] }: Extent, { sizes: right = [] }: Extent): number {
  return left.map((size, index) => (right[index] ?? size) - size).find((difference) => difference !== 0) ?? 0;
}

/** Takes the side that changed a value. `both` decides when each did, and a side that lacks it has no say. */
function mergeValue<T>(base: T | undefined, sides: (T | undefined)[], both: (ours: T, theirs: T) => T): T | undefined {
  const [first, second] = sides.filter((side) => side !== undefined && String(side) !== String(base));
  return first !== undefined && second !== undefined ? both(first, second) : (first ?? base);
}

/** Merges three ways. Where both sides changed a size the lower stays, so a merge allows no more than either did. */
export function mergeExtents(base: Extent, ours: Extent, theirs: Extent): Extent {
  return {
    sizes: mergeValue(base.sizes, [ours.sizes, theirs.sizes], (left, right) =>
      left.map((size, index) => Math.min(size, right[index] ?? size)),
    ),
    detail: mergeValue(base.detail, [ours.detail, theirs.detail], (left) => left),
  };
}
