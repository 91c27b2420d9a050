import { landmarkOf, landmarksIn, type Marked, SKETCH_WORDS, sketchIn, WORDS_PER_SIDE } from '../marks.ts';
import type { TokenPosition } from './source.ts';

export function sketchBytes(marked: Marked): Buffer {
  return Buffer.from(sketchIn(marked), 'hex');
}

export function landmarkBytes(marked: Marked): Buffer {
  return Buffer.from(landmarksIn(marked), 'hex');
}

/** `commonWords` reuses this row of its table, because it runs for every comparison. */
const row = new Uint8Array(WORDS_PER_SIDE + 1);

/** Measures the longest common subsequence of `sketch[from..to)` and the `WORDS_PER_SIDE` words at `start`. */
function commonWords(sketch: Buffer, from: number, to: number, words: Buffer, start: number): number {
  row.fill(0);
  for (let i = from; i < to; i++) {
    let diagonal = 0;
    for (let j = 1; j <= WORDS_PER_SIDE; j++) {
      const above = row[j] ?? 0;
      row[j] = sketch[i] === words[start + j - 1] ? diagonal + 1 : Math.max(above, row[j - 1] ?? 0);
      diagonal = above;
    }
  }
  return row[WORDS_PER_SIDE] ?? 0;
}

/** A range of a sketch's words. It always includes the middle, where the finding is. */
export type SketchSpan = readonly [from: number, to: number];
export const WHOLE_SKETCH: SketchSpan = [0, SKETCH_WORDS];

/** Counts the sketch's words that `words` has from `start` on, in order and on the same side of the finding. */
export function similarity(sketch: Buffer, words: Buffer, start: number = 0, span: SketchSpan = WHOLE_SKETCH): number {
  return (
    commonWords(sketch, span[0], WORDS_PER_SIDE, words, start) +
    commonWords(sketch, WORDS_PER_SIDE, span[1], words, start + WORDS_PER_SIDE)
  );
}

/** Counts the landmarks still found around `word`. Each side may shift by one, as when a fix adds or drops a word. */
export function landmarksKept(landmarks: Buffer, words: Buffer, word: number): number {
  const kept = (from: number, shift: number): number => {
    let count = 0;
    for (let index = from; index < from + WORDS_PER_SIDE; index++) {
      if (landmarks[index] === landmarkOf(words, word + shift, index)) count++;
    }
    return count;
  };
  const onSide = (from: number): number => Math.max(kept(from, -1), kept(from, 0), kept(from, 1));
  return onSide(0) + onSide(WORDS_PER_SIDE);
}

/** The part of a sketch that a line covers. */
export function spanOf({ before, after }: TokenPosition): SketchSpan {
  return [WORDS_PER_SIDE - Math.min(before, WORDS_PER_SIDE), WORDS_PER_SIDE + Math.min(after, WORDS_PER_SIDE)];
}

/** A line such as `debugger;` has too few words to be told from another like it. */
export function isOneWordLine(position: TokenPosition): boolean {
  return position.before + position.after <= 1;
}

/**
 * Whether the words of the finding's line appear in the same spots in the entry's sketch, however the code was wrapped
 * then. For a one-word line, the two words before it or the two after it must match too.
 */
export function lineFits(entry: Marked, position: TokenPosition): boolean {
  const recorded = sketchIn(entry);
  const current = sketchIn(position);
  // Each word is two hex digits.
  const same = (from: number, to: number): boolean =>
    recorded.slice(2 * from, 2 * to) === current.slice(2 * from, 2 * to);
  const [from, to] = spanOf(position);
  return isOneWordLine(position) ? same(from - 2, to) || same(from, to + 2) : same(from, to);
}
