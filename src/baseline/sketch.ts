import { HALF, type Place } from './source.ts';

export const WHOLE: number = 2 * HALF;

export function sketchBytes(sketch: string): Buffer {
  return Buffer.from(sketch, 'hex');
}

const row = new Uint8Array(HALF + 1);

/** The longest common subsequence of two halves. */
function commonWords(left: Buffer, leftStart: number, right: Buffer, rightStart: number): number {
  row.fill(0);
  for (let i = 0; i < HALF; i++) {
    let diagonal = 0;
    for (let j = 1; j <= HALF; j++) {
      const above = row[j] ?? 0;
      row[j] = left[leftStart + i] === right[rightStart + j - 1] ? diagonal + 1 : Math.max(above, row[j - 1] ?? 0);
      diagonal = above;
    }
  }
  return row[HALF] ?? 0;
}

/** How many of a sketch's words are in `words` from `start` on, in order and on the same side of the finding. */
export function likeness(sketch: Buffer, words: Buffer, start: number = 0): number {
  return commonWords(sketch, 0, words, start) + commonWords(sketch, HALF, words, start + HALF);
}

/** A line such as `debugger;` says too little about which one it is. */
export function isBare(place: Place): boolean {
  return place.before + place.after <= 1;
}

/**
 * Whether the words of today's line were the ones around the old finding, however those were wrapped. For a bare line
 * the two words before it, or the two after, must be as well.
 */
export function lineFits(sketch: string, place: Place): boolean {
  const same = (from: number, to: number): boolean =>
    sketch.slice(2 * from, 2 * to) === place.sketch.slice(2 * from, 2 * to);
  const [from, to] = [HALF - Math.min(place.before, HALF), HALF + Math.min(place.after, HALF)];
  return isBare(place) ? same(from - 2, to) || same(from, to + 2) : same(from, to);
}

/** Whether a place in the file, other than those at or next to `occupied`, has at least `floor` of the sketch's words. */
export function fitsElsewhere(sketch: Buffer, words: Buffer, floor: number, occupied: ReadonlySet<number>): boolean {
  const known = new Uint8Array(256);
  for (const byte of sketch) known[byte] = 1;
  const isKnown = (index: number): number => known[words[index] ?? 0] ?? 0;
  let inWindow = 0;
  for (let end = 0; end < words.length; end++) {
    const start = end - WHOLE + 1;
    inWindow += isKnown(end) - (start > 0 ? isKnown(start - 1) : 0);
    if (start < 0 || inWindow < floor || [start - 1, start, start + 1].some((word) => occupied.has(word))) continue;
    if (likeness(sketch, words, start) >= floor) return true;
  }
  return false;
}
