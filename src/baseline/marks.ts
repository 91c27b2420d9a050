// How marks are stored. The top of matching/match.ts explains what they are.

/** A sketch holds this many words before a finding, and this many from the finding on. */
export const WORDS_PER_SIDE = 6;
export const SKETCH_WORDS: number = 2 * WORDS_PER_SIDE;

/** The landmarks' distances from a finding, in words. They reach further than most pasted code does. */
const LANDMARK_DISTANCES: readonly number[] = [-72, -44, -28, -18, -12, -8, 8, 12, 18, 28, 44, 72];

export interface Marked {
  /**
   * `hash sketch landmarks` in hex, as in the baseline file. A finding about a whole file has only the hash, and one
   * with no readable file has an empty string. The three stay in one string because most comparisons need only that.
   */
  readonly marks: string;
}

export const MARKS_PATTERN: RegExp = /^(?:[\da-f]{8}(?: [\da-f]{24} [\da-f]{24})?)?$/;
const SKETCH_AT = 9;
const LANDMARKS_AT = SKETCH_AT + 2 * SKETCH_WORDS + 1;

export const marksOf = ({ marks }: Marked): string => marks;

/** The hash of the finding's line, or of the file's content for a finding about a whole file. */
export const hashIn = ({ marks }: Marked): string => marks.slice(0, SKETCH_AT - 1);

/** The sketch has one byte for each of the twelve words around the finding. */
export const sketchIn = ({ marks }: Marked): string => marks.slice(SKETCH_AT, LANDMARKS_AT - 1);

/** The landmarks have one byte for each of twelve more distant words. An entry's landmarks may be out of date. */
export const landmarksIn = ({ marks }: Marked): string => marks.slice(LANDMARKS_AT);

export const withoutLandmarks = ({ marks }: Marked): string => marks.slice(0, LANDMARKS_AT);

const DIGITS = Buffer.from('0123456789abcdef');
/** Hex is written into one reused buffer, because a run builds marks for every finding. */
const scratch = Buffer.alloc(LANDMARKS_AT + 2 * SKETCH_WORDS, ' ');

function writeByte(at: number, byte: number = 0): void {
  scratch[at] = DIGITS[(byte >>> 4) & 15] ?? 0;
  scratch[at + 1] = DIGITS[byte & 15] ?? 0;
}

function writeHash(hash: number): void {
  for (let index = 0; index < 4; index++) writeByte(2 * index, hash >>> (24 - 8 * index));
}

export function hex(hash: number): string {
  writeHash(hash);
  return scratch.toString('latin1', 0, SKETCH_AT - 1);
}

/** Builds the marks for the word at index `word`. `words` is `TokenizedFile.bytes`. */
export function marksAt(lineHash: number, words: Buffer, word: number): string {
  writeHash(lineHash);
  for (let index = 0; index < SKETCH_WORDS; index++) {
    writeByte(SKETCH_AT + 2 * index, words[word + index]);
    writeByte(LANDMARKS_AT + 2 * index, landmarkOf(words, word, index));
  }
  return scratch.toString('latin1');
}

export function landmarkOf(words: Buffer, word: number, index: number): number {
  const offset = WORDS_PER_SIDE + word + (LANDMARK_DISTANCES[index] ?? 0);
  // A landmark beyond either end of the file reads the zero padding there.
  return words[Math.min(Math.max(offset, 0), words.length - 1)] ?? 0;
}
