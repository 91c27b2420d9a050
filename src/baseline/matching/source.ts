import path from 'node:path';

import { MAX_FILE_BYTES, readText, statOf } from '../../lib/fs/files.ts';
import { hashOf } from '../entry.ts';
import { hex, type Marked, marksAt, WORDS_PER_SIDE } from '../marks.ts';
import { type Scan, scan } from './scan.ts';

/** Where a finding is among the words of its file. */
export interface TokenPosition extends Marked {
  /** The index of the word that it starts at. */
  readonly word: number;
  /** `before` counts the line's words before that word, and `after` counts the rest, including that word. */
  readonly before: number;
  readonly after: number;
}

/** A file read as words, without case, punctuation or whitespace, so that a formatter does not change it. */
export class TokenizedFile {
  readonly #text: string;
  readonly #scan: Scan;

  constructor(text: string) {
    this.#text = text;
    this.#scan = scan(text);
  }

  /** One hash byte for each word, with zero padding at both ends. */
  get bytes(): Buffer {
    return this.#scan.bytes;
  }

  positionOf(lineNumber: number, column: number = 1): TokenPosition {
    const { wordEnds, lineHashes, lineOffsets, lineWords } = this.#scan;
    const line = Math.min(Math.max(lineNumber, 1), lineHashes.length) - 1;
    const offset = (lineOffsets[line] ?? 0) + column;
    // A binary search finds the line's first word that ends at or after the column.
    let word = lineWords[line] ?? 0;
    for (let high = lineWords[line + 1] ?? 0; word < high;) {
      const middle = (word + high) >>> 1;
      if ((wordEnds[middle] ?? 0) < offset) word = middle + 1;
      else high = middle;
    }
    return this.#positionAt(line, word);
  }

  /** Lists every position that a finding could have on the lines with these hashes. */
  positionsOn(hashes: ReadonlySet<string>): TokenPosition[] {
    return this.#scan.lineHashes.flatMap((hash, line) => {
      if (!hashes.has(hex(hash))) return [];
      const [first = 0, end = 0] = this.#scan.lineWords.slice(line, line + 2);
      return Array.from({ length: end - first + 1 }, (_, step) => this.#positionAt(line, first + step));
    });
  }

  lineHashes(): Set<string> {
    return new Set(this.#scan.lineHashes.map(hex));
  }

  /** Hashes the whole text, ignoring the style of its line endings. */
  contentHash(): string {
    return hex(hashOf(this.#text.replaceAll('\r', '')));
  }

  /** Whether at least half of the two files is the same, which is also git's test for a rename. */
  resembles(other: TokenizedFile): boolean {
    const [ours, theirs] = [this.#phrases(), other.#phrases()];
    const shared = [...ours].filter((phrase) => theirs.has(phrase)).length;
    return shared * 2 >= Math.max(ours.size, theirs.size);
  }

  #positionAt(line: number, word: number): TokenPosition {
    const { bytes, lineHashes, lineWords } = this.#scan;
    const marks = marksAt(lineHashes[line] ?? 0, bytes, word);
    return { marks, word, before: word - (lineWords[line] ?? 0), after: (lineWords[line + 1] ?? 0) - word };
  }

  /** Each run of four consecutive words, packed into one number. */
  #phrases(): Set<number> {
    return new Set(
      Array.from({ length: this.#scan.wordEnds.length + 1 }, (_, word) =>
        this.bytes.readInt32LE(word + WORDS_PER_SIDE - 2),
      ),
    );
  }
}

/** Returns `undefined` if the path is not a file, or is too large to read. */
export function readSource(root: string, file: string): TokenizedFile | undefined {
  const absolute = path.resolve(root, file);
  const stats = statOf(absolute);
  const text = stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readText(absolute) : undefined;
  return text === undefined ? undefined : new TokenizedFile(text);
}
