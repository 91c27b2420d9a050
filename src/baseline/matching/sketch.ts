import { HALF, landmarkOf, landmarksIn, type Marked, sketchIn, WHOLE } from '../marks.ts';
import type { TokenPosition } from './source.ts';

export function sketchBytes(marked: Marked): Buffer {
  return Buffer.from(sketchIn(marked), 'hex');
}

export function landmarkBytes(marked: Marked): Buffer {
  return Buffer.from(landmarksIn(marked), 'hex');
}

const row = new Uint8Array(HALF + 1);

/** The longest common subsequence of the sketch's words `from` up to `to`, and the `HALF` words at `start`. */
function commonWords(sketch: Buffer, from: number, to: number, words: Buffer, start: number): number {
  row.fill(0);
  for (let i = from; i < to; i++) {
    let diagonal = 0;
    for (let j = 1; j <= HALF; j++) {
      const above = row[j] ?? 0;
      row[j] = sketch[i] === words[start + j - 1] ? diagonal + 1 : Math.max(above, row[j - 1] ?? 0);
      diagonal = above;
    }
  }
  return row[HALF] ?? 0;
}

/** A part of a sketch, which includes its middle. */
export type SketchSpan = readonly [from: number, to: number];
export const ALL: SketchSpan = [0, WHOLE];

/** How many of a sketch's words are in `words` from `start` on, in order and on the same side of the finding. */
export function likeness(sketch: Buffer, words: Buffer, start: number = 0, span: SketchSpan = ALL): number {
  return commonWords(sketch, span[0], HALF, words, start) + commonWords(sketch, HALF, span[1], words, start + HALF);
}

/** How many landmarks are where they were around `word`. Those of one side may all be a word out, as a fix leaves them. */
export function landmarksKept(landmarks: Buffer, words: Buffer, word: number): number {
  const kept = (from: number, shift: number): number => {
    let count = 0;
    for (let index = from; index < from + HALF; index++) {
      if (landmarks[index] === landmarkOf(words, word + shift, index)) count++;
    }
    return count;
  };
  const onSide = (from: number): number => Math.max(kept(from, -1), kept(from, 0), kept(from, 1));
  return onSide(0) + onSide(HALF);
}

/** The part of a sketch that a line covers. */
export function spanOf({ before, after }: TokenPosition): SketchSpan {
  return [HALF - Math.min(before, HALF), HALF + Math.min(after, HALF)];
}

/** A line such as `debugger;` says too little about which one it is. */
export function isBare(place: TokenPosition): boolean {
  return place.before + place.after <= 1;
}

/**
 * Whether the words of today's line were the ones around the old finding, however those were wrapped. For a bare line
 * the two words before it, or the two after, must be as well.
 */
export function lineFits(entry: Marked, place: TokenPosition): boolean {
  const [then, now] = [sketchIn(entry), sketchIn(place)];
  const same = (from: number, to: number): boolean => then.slice(2 * from, 2 * to) === now.slice(2 * from, 2 * to);
  const [from, to] = spanOf(place);
  return isBare(place) ? same(from - 2, to) || same(from, to + 2) : same(from, to);
}
