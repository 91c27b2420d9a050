import path from 'node:path';

import { MAX_FILE_BYTES, readText, statOf } from '../repo/files.ts';
import { HASH_SEED, hashOf, hex, mix } from './entry.ts';

/** A sketch holds this many words before a finding, and as many from it on. */
export const HALF = 6;

const WORD_CHARACTER = /[\p{L}\p{N}\p{M}_]/u;
const ASCII_FOLDED = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return WORD_CHARACTER.test(character) ? character.toLowerCase().charCodeAt(0) : 0;
});

/** A line's hash leaves out the marks that formatters add and swap. */
const FORMATTERS_OWN = new Set(Buffer.from(`;,'"()`));

/** The lower case of a word's character, and 0 for any other. */
function folded(code: number): number {
  if (code < 128) return ASCII_FOLDED[code] ?? 0;
  const character = String.fromCharCode(code);
  return WORD_CHARACTER.test(character) ? character.toLowerCase().charCodeAt(0) : 0;
}

/** Where a finding is among the words of its file. */
export interface Place {
  readonly hash: string;
  readonly sketch: string;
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
  readonly #wordEnds: number[] = [];
  readonly #lines: { offset: number; word: number; hash: number }[] = [];

  constructor(text: string) {
    this.#text = text;
    const bytes: number[] = Array.from({ length: HALF }, () => 0);
    let line = { offset: 0, word: 0, hash: HASH_SEED };
    let word: number | undefined;
    for (let offset = 0; offset <= text.length; offset++) {
      const code = offset < text.length ? text.charCodeAt(offset) : 10;
      const letter = folded(code);
      if (letter !== 0) word = mix(word ?? HASH_SEED, letter);
      else if (word !== undefined) {
        bytes.push(1 + ((word >>> 0) % 255));
        this.#wordEnds.push(offset);
        word = undefined;
      }
      if (code > 32 && !FORMATTERS_OWN.has(code)) line.hash = mix(line.hash, code);
      else if (code === 10) {
        this.#lines.push(line);
        line = { offset: offset + 1, word: this.#wordEnds.length, hash: HASH_SEED };
      }
    }
    this.bytes = Buffer.concat([Buffer.from(bytes), Buffer.alloc(HALF)]);
  }

  placeOf(lineNumber: number, column: number = 1): Place {
    const index = Math.min(Math.max(lineNumber, 1), this.#lines.length) - 1;
    const { offset = 0, word: first = 0, hash = 0 } = this.#lines[index] ?? {};
    const end = this.#lines[index + 1]?.word ?? this.#wordEnds.length;
    let word = first;
    for (let high = end; word < high;) {
      const middle = (word + high) >>> 1;
      if ((this.#wordEnds[middle] ?? 0) < offset + column) word = middle + 1;
      else high = middle;
    }
    const sketch = this.bytes.toString('hex', word, word + 2 * HALF);
    return { hash: hex(hash), sketch, word, before: word - first, after: end - word };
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
