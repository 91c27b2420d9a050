import { HASH_SEED, mix } from '../entry.ts';
import { WORDS_PER_SIDE } from '../marks.ts';

const NEWLINE = 10;
/** A character's kind holds its lower-case code in these bits, or zero if it is not part of a word. */
const LETTER = 0xffff;
const IS_IN_LINE_HASH = 1 << 16;

/** Packs what the scan needs to know about a character into one number: `LETTER` and `IS_IN_LINE_HASH`. */
function kindOf(code: number, wordCharacter: RegExp): number {
  const character = String.fromCharCode(code);
  const letter = wordCharacter.test(character) ? character.toLowerCase().charCodeAt(0) : 0;
  // A line's hash leaves out whitespace, and the punctuation that formatters add and swap.
  return (/[\0- ;,'"()]/.test(character) ? 0 : IS_IN_LINE_HASH) | letter;
}

const ASCII_KINDS = Int32Array.from({ length: 128 }, (_, code) => kindOf(code, /\w/));

/**
 * Reduces a word's hash to a byte from 1 to 255, since 0 is padding. The bits are mixed first, because names that
 * differ only at the end have similar FNV hashes.
 */
function byteOf(wordHash: number): number {
  return 1 + ((Math.imul(wordHash ^ (wordHash >>> 15), 0x85ebca6b) >>> 16) % 255);
}

/** A text's words and lines, kept as arrays of numbers because an object for each would take most of a run's time. */
export interface Scan {
  /** A byte for each word, between `HALF` zeros at either end. The sketch of word `n` starts at index `n`. */
  readonly bytes: Buffer;
  readonly wordEnds: readonly number[];
  readonly lineHashes: readonly number[];
  /** The offset at which each line starts, and the index of its first word. Both have one extra item at the end. */
  readonly lineOffsets: readonly number[];
  readonly lineWords: readonly number[];
}

export function scan(text: string): Scan {
  const bytes = Buffer.alloc((text.length >> 1) + 1 + 2 * WORDS_PER_SIDE);
  const wordEnds: number[] = [];
  const lineHashes: number[] = [];
  const [lineOffsets, lineWords] = [[0], [0]];
  let lineHash = HASH_SEED;
  let wordHash = HASH_SEED;
  let isInWord = false;
  for (let offset = 0; offset <= text.length; offset++) {
    const code = offset < text.length ? text.charCodeAt(offset) : NEWLINE;
    const kind = code < 128 ? (ASCII_KINDS[code] ?? 0) : kindOf(code, /[\p{L}\p{N}\p{M}]/u);
    if (kind & LETTER) {
      wordHash = mix(wordHash, kind & LETTER);
      isInWord = true;
    } else if (isInWord) {
      bytes[WORDS_PER_SIDE + wordEnds.length] = byteOf(wordHash);
      wordEnds.push(offset);
      wordHash = HASH_SEED;
      isInWord = false;
    }
    if (kind & IS_IN_LINE_HASH) lineHash = mix(lineHash, code);
    else if (code === NEWLINE) {
      lineHashes.push(lineHash);
      lineOffsets.push(offset + 1);
      lineWords.push(wordEnds.length);
      lineHash = HASH_SEED;
    }
  }
  return {
    bytes: Buffer.from(bytes.subarray(0, wordEnds.length + 2 * WORDS_PER_SIDE)),
    wordEnds,
    lineHashes,
    lineOffsets,
    lineWords,
  };
}
