import path from 'node:path';

import { MAX_FILE_BYTES, readText, statOf } from '../repo/files.ts';
import { HASH_SEED, hashOf, hex, mix } from './entry.ts';

/** A sketch holds this many words before a finding, and as many from it on. */
export const HALF = 6;

/** How many words from a finding its landmarks are, `HALF` on each side. They reach beyond most pasted code. */
export const LANDMARKS: readonly number[] = [-72, -44, -28, -18, -12, -8, 8, 12, 18, 28, 44, 72];
const landmarkBytes = Buffer.alloc(LANDMARKS.length);

const WORD_CHARACTER = /[\p{L}\p{N}\p{M}_]/u;
const NEWLINE = 10;

/** The lower case of a word's character, and 0 for any other. */
function folded(code: number): number {
  const character = String.fromCharCode(code);
  return WORD_CHARACTER.test(character) ? character.toLowerCase().charCodeAt(0) : 0;
}

const ASCII_FOLDED = Uint8Array.from({ length: 128 }, (_, code) => folded(code));
/** A line's hash leaves out whitespace, and the marks that formatters add and swap. */
const ASCII_COUNTS = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[^\0- ;,'"()]/.test(String.fromCharCode(code))),
);

/** From 1 to 255. Names that differ only at the end have FNV hashes that are too alike, so it is stirred first. */
function byteOf(word: number): number {
  return 1 + ((Math.imul(word ^ (word >>> 15), 0x85ebca6b) >>> 16) % 255);
}

interface Line {
  readonly offset: number;
  /** The index of its first word. */
  readonly word: number;
  readonly hash: number;
}

function scan(text: string): { bytes: Buffer; wordEnds: Int32Array; lines: Line[] } {
  const wordEnds = new Int32Array((text.length >> 1) + 1);
  const bytes = Buffer.alloc(wordEnds.length + 2 * HALF);
  const lines: Line[] = [];
  let words = 0;
  let wordHash = HASH_SEED;
  let isInWord = false;
  let lineHash = HASH_SEED;
  let lineOffset = 0;
  let lineWord = 0;
  for (let offset = 0; offset <= text.length; offset++) {
    const code = offset < text.length ? text.charCodeAt(offset) : NEWLINE;
    const letter = code < 128 ? (ASCII_FOLDED[code] ?? 0) : folded(code);
    if (letter !== 0) wordHash = mix(isInWord ? wordHash : HASH_SEED, letter);
    else if (isInWord) {
      bytes[HALF + words] = byteOf(wordHash);
      wordEnds[words++] = offset;
    }
    isInWord = letter !== 0;
    if (code >= 128 || ASCII_COUNTS[code] === 1) lineHash = mix(lineHash, code);
    else if (code === NEWLINE) {
      lines.push({ offset: lineOffset, word: lineWord, hash: lineHash });
      lineHash = HASH_SEED;
      lineOffset = offset + 1;
      lineWord = words;
    }
  }
  return { bytes: Buffer.from(bytes.subarray(0, words + 2 * HALF)), wordEnds: wordEnds.subarray(0, words), lines };
}

/** Where a finding is among the words of its file. */
export interface Place {
  readonly hash: string;
  readonly sketch: string;
  readonly landmarks: string;
  /** The index of the word that it starts at. */
  readonly word: number;
  /** How many of its line's words come before that one, and how many from it on. */
  readonly before: number;
  readonly after: number;
}

/** A file as words, without case, punctuation or whitespace: what stays the same when a formatter runs. */
export class Source {
  /** A byte for each word, between `HALF` zeros at either end. The sketch of word `n` starts at index `n`. */
  readonly bytes: Buffer;
  readonly #text: string;
  readonly #wordEnds: Int32Array;
  readonly #lines: readonly Line[];

  constructor(text: string) {
    const { bytes, wordEnds, lines } = scan(text);
    this.bytes = bytes;
    this.#text = text;
    this.#wordEnds = wordEnds;
    this.#lines = lines;
  }

  placeOf(lineNumber: number, column: number = 1): Place {
    const index = Math.min(Math.max(lineNumber, 1), this.#lines.length) - 1;
    const { offset = 0, word: first = 0 } = this.#lines[index] ?? {};
    let word = first;
    for (let high = this.#endOf(index); word < high;) {
      const middle = (word + high) >>> 1;
      if ((this.#wordEnds[middle] ?? 0) < offset + column) word = middle + 1;
      else high = middle;
    }
    return this.#placeAt(index, word);
  }

  /** Every place that a finding could have on the lines with these hashes. */
  placesOn(hashes: ReadonlySet<string>): Place[] {
    return this.#lines.flatMap(({ hash, word }, index) => {
      const length = hashes.has(hex(hash)) ? this.#endOf(index) - word + 1 : 0;
      return Array.from({ length }, (_, step) => this.#placeAt(index, word + step));
    });
  }

  lineHashes(): Set<string> {
    return new Set(this.#lines.map(({ hash }) => hex(hash)));
  }

  /** The same whatever the line endings. */
  contentHash(): string {
    return hex(hashOf(this.#text.replaceAll('\r', '')));
  }

  /** Whether at least half of the two files is the same, which is also git's test for a rename. */
  resembles(other: Source): boolean {
    const [ours, theirs] = [this.#phrases(), other.#phrases()];
    const shared = [...ours].filter((phrase) => theirs.has(phrase)).length;
    return shared * 2 >= Math.max(ours.size, theirs.size);
  }

  /** The index of the first word after a line. */
  #endOf(line: number): number {
    return this.#lines[line + 1]?.word ?? this.#wordEnds.length;
  }

  #placeAt(line: number, word: number): Place {
    const { word: first = 0, hash = 0 } = this.#lines[line] ?? {};
    for (let index = 0; index < LANDMARKS.length; index++) {
      landmarkBytes[index] = this.bytes[HALF + word + (LANDMARKS[index] ?? 0)] ?? 0;
    }
    return {
      hash: hex(hash),
      sketch: this.bytes.toString('hex', word, word + 2 * HALF),
      landmarks: landmarkBytes.toString('hex'),
      word,
      before: word - first,
      after: this.#endOf(line) - word,
    };
  }

  #phrases(): Set<number> {
    return new Set(
      Array.from({ length: this.#wordEnds.length + 1 }, (_, word) => this.bytes.readInt32LE(word + HALF - 2)),
    );
  }
}

/** `undefined` for what is no file, or too large to read. */
export function readSource(root: string, file: string): Source | undefined {
  const absolute = path.resolve(root, file);
  const stats = statOf(absolute);
  const text = stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readText(absolute) : undefined;
  return text === undefined ? undefined : new Source(text);
}
