/** A sketch holds this many words before a finding, and as many from it on. */
export const HALF = 6;
export const WHOLE: number = 2 * HALF;

/** How many words from a finding its landmarks are, `HALF` on each side. They reach beyond most pasted code. */
const LANDMARKS: readonly number[] = [-72, -44, -28, -18, -12, -8, 8, 12, 18, 28, 44, 72];

export interface Marked {
  /**
   * `hash sketch landmarks` in hex, as the file has them. A finding about a whole file has only the hash, and one whose
   * file is unknown has nothing. It is one string because nearly every finding needs only the whole compared.
   */
  readonly marks: string;
}

export const MARKS: RegExp = /^(?:[\da-f]{8}(?: [\da-f]{24} [\da-f]{24})?)?$/;
const SKETCH_AT = 9;
const LANDMARKS_AT = SKETCH_AT + 2 * WHOLE + 1;

export const marksOf = ({ marks }: Marked): string => marks;

/** Of its line, or of the content for a finding about a whole file. */
export const hashIn = ({ marks }: Marked): string => marks.slice(0, SKETCH_AT - 1);

/** A byte for each of the twelve words around it. */
export const sketchIn = ({ marks }: Marked): string => marks.slice(SKETCH_AT, LANDMARKS_AT - 1);

/** A byte for each of twelve words further off, which tell it from a copy. An entry's may be out of date. */
export const landmarksIn = ({ marks }: Marked): string => marks.slice(LANDMARKS_AT);

export const withoutLandmarks = ({ marks }: Marked): string => marks.slice(0, LANDMARKS_AT);

const DIGITS = Buffer.from('0123456789abcdef');
const scratch = Buffer.alloc(LANDMARKS_AT + 2 * WHOLE, ' ');

function put(at: number, byte: number = 0): void {
  scratch[at] = DIGITS[(byte >>> 4) & 15] ?? 0;
  scratch[at + 1] = DIGITS[byte & 15] ?? 0;
}

function putHash(hash: number): void {
  for (let index = 0; index < 4; index++) put(2 * index, hash >>> (24 - 8 * index));
}

export function hex(hash: number): string {
  putHash(hash);
  return scratch.toString('latin1', 0, SKETCH_AT - 1);
}

/** `words` are the `bytes` of a `Source`. */
export function marksAt(lineHash: number, words: Buffer, word: number): string {
  putHash(lineHash);
  for (let index = 0; index < WHOLE; index++) {
    put(SKETCH_AT + 2 * index, words[word + index]);
    put(LANDMARKS_AT + 2 * index, landmarkOf(words, word, index));
  }
  return scratch.toString('latin1');
}

export function landmarkOf(words: Buffer, word: number, index: number): number {
  // Beyond either end of the file is the padding.
  return words[Math.min(Math.max(HALF + word + (LANDMARKS[index] ?? 0), 0), words.length - 1)] ?? 0;
}
