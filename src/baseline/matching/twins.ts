import type { BaselineEntry } from '../entry.ts';
import { hashIn, SKETCH_WORDS, WORDS_PER_SIDE } from '../marks.ts';
import {
  landmarkBytes,
  landmarksKept,
  lineFits,
  similarity,
  sketchBytes,
  type SketchSpan,
  spanOf,
  WHOLE_SKETCH,
} from './sketch.ts';
import type { TokenPosition } from './source.ts';

/** This many of a sketch's twelve words, or of the twelve landmarks, make a strong match. */
export const STRONG_MATCH = 9;
/** Two lines must share this many words to count as alike, since any two lines may share one. */
const MIN_WORDS_KEPT = 2;
/** A line with fewer words than this is likely to be in the file more than once. */
const MIN_DISTINCTIVE_WORDS = 4;
/** This limit keeps the search linear in a file that repeats itself. */
const MAX_SPOTS = 256;

const NO_WORDS = Buffer.alloc(0);

/** Searches one file's words for spots that resemble a sketch. */
export class WordIndex {
  readonly bytes: Buffer;
  #byPair: Map<number, number[]> | undefined;

  constructor(bytes: Buffer = NO_WORDS) {
    this.bytes = bytes;
  }

  /** Finds the word indexes whose sketch shares two adjacent words with this one, trying the rarest pairs first. */
  spotsLike(sketch: Buffer): Set<number> {
    const byPair = (this.#byPair ??= Map.groupBy(this.bytes.subarray(1).keys(), (at) => this.bytes.readUInt16BE(at)));
    const pairs = Array.from({ length: SKETCH_WORDS - 1 }, (_, at) => ({
      at,
      found: byPair.get(sketch.readUInt16BE(at)) ?? [],
    }));
    const spots = new Set<number>();
    for (const { at, found } of pairs.toSorted((a, b) => a.found.length - b.found.length)) {
      for (const index of found.slice(0, MAX_SPOTS - spots.size)) spots.add(index - at);
    }
    return spots;
  }
}

/** How much of an entry's surroundings is found at a position. */
export interface MatchScore {
  /** The number of sketch words found. */
  readonly sketchScore: number;
  /** The number of landmarks found. */
  readonly landmarkScore: number;
}

export const totalScore = ({ sketchScore, landmarkScore }: MatchScore): number => sketchScore + landmarkScore;

/**
 * Tells an edited or moved finding from the twin of a fixed one. After a fix, the old spot is still in the file: it has
 * no finding, and it has more of the entry's surroundings than the twin does.
 */
export class TwinDetector {
  readonly #words: WordIndex;
  readonly #occupied: ReadonlySet<number>;

  /** `findings` are all the findings of the rule, whatever their message: a spot that still has one was not fixed. */
  constructor(words: WordIndex, findings: readonly { readonly position?: TokenPosition | undefined }[]) {
    this.#words = words;
    this.#occupied = new Set(
      findings.flatMap(({ position }) => (position ? [position.word - 1, position.word, position.word + 1] : [])),
    );
  }

  /** Counts the entry's landmarks that are found around a position. */
  landmarksAt(entry: BaselineEntry, { word }: TokenPosition): number {
    return landmarksKept(landmarkBytes(entry), this.#words.bytes, word);
  }

  /** Whether a spot with no finding fits the entry better than the finding at `position`, whose score is `own`. */
  isTwin(entry: BaselineEntry, position: TokenPosition, own: MatchScore): boolean {
    const sketch = sketchBytes(entry);
    const landmarks = landmarkBytes(entry);
    const { bytes } = this.#words;
    const line = spanOf(position);
    const lineWords = line[1] - line[0];
    const hasWords = (word: number, [from, to]: SketchSpan): boolean =>
      sketch.subarray(from, to).every((byte, index) => byte === bytes[word + from + index]);
    const hasMostOfLineElsewhere = (word: number): boolean =>
      Math.abs(word - position.word) >= WORDS_PER_SIDE &&
      similarity(sketch, bytes, word, line) >= Math.max(lineWords - 1, MIN_WORDS_KEPT);

    // Used when the finding's line differs from the entry's. That is no edit if the old line is found at `word`.
    const holdsOldLine = (word: number): boolean => {
      if (lineWords >= MIN_DISTINCTIVE_WORDS && hasWords(word, line) && hasMostOfLineElsewhere(word)) return true;
      const sketchScore = similarity(sketch, bytes, word);
      return sketchScore >= WORDS_PER_SIDE && sketchScore + landmarksKept(landmarks, bytes, word) > totalScore(own);
    };
    // Used when the finding's line equals the entry's. That is no move if the old surroundings at `word` still hold a
    // fixed version of the line, because a move would have taken the line's words away.
    const holdsFixedLine = (word: number): boolean => {
      const landmarkScore = landmarksKept(landmarks, bytes, word);
      const hasWholeSketch = hasWords(word, WHOLE_SKETCH);
      if (!hasWholeSketch && landmarkScore < WORDS_PER_SIDE - 1) return false;
      const sketchScore = similarity(sketch, bytes, word);
      if (sketchScore + landmarkScore <= totalScore(own)) return false;
      const isStrongMatch = sketchScore >= STRONG_MATCH && landmarkScore >= STRONG_MATCH;
      return hasWholeSketch || isStrongMatch || (sketchScore >= own.sketchScore - 2 && hasMostOfLineElsewhere(word));
    };

    const isSameLine = hashIn(position) === hashIn(entry) || lineFits(entry, position);
    const spotsWithoutFinding = [...this.#words.spotsLike(sketch)].filter((word) => !this.#occupied.has(word));
    return spotsWithoutFinding.some(isSameLine ? holdsFixedLine : holdsOldLine);
  }
}
