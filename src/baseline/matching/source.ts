import path from 'node:path';

import { MAX_FILE_BYTES, readText, statOf } from '../../lib/fs/files.ts';
import { hashOf } from '../entry.ts';
import { HALF, hex, type Marked, marksAt } from '../marks.ts';
import { type Scan, scan } from './scan.ts';

/** Where a finding is among the words of its file. */
export interface TokenPosition extends Marked {
  /** The index of the word that it starts at. */
  readonly word: number;
  /** How many of its line's words come before that one, and how many from it on. */
  readonly before: number;
  readonly after: number;
}

/** A file as words, without case, punctuation or whitespace: what stays the same when a formatter runs. */
export class TokenizedFile {
  readonly #text: string;
  readonly #scan: Scan;

  constructor(text: string) {
    this.#text = text;
    this.#scan = scan(text);
  }

  get bytes(): Buffer {
    return this.#scan.bytes;
  }

  placeOf(lineNumber: number, column: number = 1): TokenPosition {
    const { wordEnds, lineHashes, lineOffsets, lineWords } = this.#scan;
    const line = Math.min(Math.max(lineNumber, 1), lineHashes.length) - 1;
    const offset = (lineOffsets[line] ?? 0) + column;
    let word = lineWords[line] ?? 0;
    for (let high = lineWords[line + 1] ?? 0; word < high;) {
      const middle = (word + high) >>> 1;
      if ((wordEnds[middle] ?? 0) < offset) word = middle + 1;
      else high = middle;
    }
    return this.#placeAt(line, word);
  }

  /** Every place that a finding could have on the lines with these hashes. */
  placesOn(hashes: ReadonlySet<string>): TokenPosition[] {
    return this.#scan.lineHashes.flatMap((hash, line) => {
      if (!hashes.has(hex(hash))) return [];
      const [first = 0, end = 0] = this.#scan.lineWords.slice(line, line + 2);
      return Array.from({ length: end - first + 1 }, (_, step) => this.#placeAt(line, first + step));
    });
  }

  lineHashes(): Set<string> {
    return new Set(this.#scan.lineHashes.map(hex));
  }

  /** The same whatever the line endings. */
  contentHash(): string {
    return hex(hashOf(this.#text.replaceAll('\r', '')));
  }

  /** Whether at least half of the two files is the same, which is also git's test for a rename. */
  resembles(other: TokenizedFile): boolean {
    const [ours, theirs] = [this.#phrases(), other.#phrases()];
    const shared = [...ours].filter((phrase) => theirs.has(phrase)).length;
    return shared * 2 >= Math.max(ours.size, theirs.size);
  }

  #placeAt(line: number, word: number): TokenPosition {
    const { bytes, lineHashes, lineWords } = this.#scan;
    const marks = marksAt(lineHashes[line] ?? 0, bytes, word);
    return { marks, word, before: word - (lineWords[line] ?? 0), after: (lineWords[line + 1] ?? 0) - word };
  }

  #phrases(): Set<number> {
    return new Set(
      Array.from({ length: this.#scan.wordEnds.length + 1 }, (_, word) => this.bytes.readInt32LE(word + HALF - 2)),
    );
  }
}

/** `undefined` for what is no file, or too large to read. */
export function readSource(root: string, file: string): TokenizedFile | undefined {
  const absolute = path.resolve(root, file);
  const stats = statOf(absolute);
  const text = stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readText(absolute) : undefined;
  return text === undefined ? undefined : new TokenizedFile(text);
}
