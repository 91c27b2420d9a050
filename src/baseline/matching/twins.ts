import type { BaselineEntry } from '../entry.ts';
import { HALF, hashIn, WHOLE } from '../marks.ts';
import {
  ALL,
  landmarkBytes,
  landmarksKept,
  likeness,
  lineFits,
  sketchBytes,
  type SketchSpan,
  spanOf,
} from './sketch.ts';
import type { TokenPosition } from './source.ts';

/** Of the twelve words of a sketch, or of the twelve landmarks. */
export const MOST = 9;
/** One word in common could be any line's. */
const MIN_WORDS_KEPT = 2;
/** A shorter line is likely to be in the file more than once. */
const MIN_TELLING_WORDS = 4;
/** Keeps the search linear in a file that repeats itself. */
const MAX_PLACES = 256;

const NO_WORDS = Buffer.alloc(0);

/** The words of one file, and where it has something like a given sketch. */
export class WordIndex {
  readonly bytes: Buffer;
  #byPair: Map<number, number[]> | undefined;

  constructor(bytes: Buffer = NO_WORDS) {
    this.bytes = bytes;
  }

  /** The words around which two neighbours of the sketch are in their places. The rarest neighbours go first. */
  placesLike(sketch: Buffer): Set<number> {
    const byPair = (this.#byPair ??= Map.groupBy(this.bytes.subarray(1).keys(), (at) => this.bytes.readUInt16BE(at)));
    const pairs = Array.from({ length: WHOLE - 1 }, (_, at) => ({
      at,
      found: byPair.get(sketch.readUInt16BE(at)) ?? [],
    }));
    const places = new Set<number>();
    for (const { at, found } of pairs.toSorted((a, b) => a.found.length - b.found.length)) {
      for (const index of found.slice(0, MAX_PLACES - places.size)) places.add(index - at);
    }
    return places;
  }
}

/** How much of an entry's surroundings a place has. */
export interface Fit {
  /** Words of the sketch. */
  readonly near: number;
  /** Landmarks. */
  readonly far: number;
}

export const totalOf = ({ near, far }: Fit): number => near + far;

/**
 * Tells a finding that was edited or moved from the twin of one that was fixed. The fixed one's place is still there:
 * it has no finding, and more of the entry's surroundings than the twin has.
 */
export class Twins {
  readonly #words: WordIndex;
  readonly #occupied: ReadonlySet<number>;

  /** `findings` are all those of the entries' rule, whatever their messages: a place that has one was not fixed. */
  constructor(words: WordIndex, findings: readonly { readonly place?: TokenPosition | undefined }[]) {
    this.#words = words;
    this.#occupied = new Set(
      findings.flatMap(({ place }) => (place ? [place.word - 1, place.word, place.word + 1] : [])),
    );
  }

  /** How many of the entry's landmarks are around a place. */
  landmarksAt(entry: BaselineEntry, { word }: TokenPosition): number {
    return landmarksKept(landmarkBytes(entry), this.#words.bytes, word);
  }

  isTwin(entry: BaselineEntry, place: TokenPosition, own: Fit): boolean {
    const [sketch, landmarks, { bytes }] = [sketchBytes(entry), landmarkBytes(entry), this.#words];
    const line = spanOf(place);
    const lineWords = line[1] - line[0];
    const hasWords = (word: number, [from, to]: SketchSpan): boolean =>
      sketch.subarray(from, to).every((byte, index) => byte === bytes[word + from + index]);
    const hasMostOfLine = (word: number): boolean =>
      Math.abs(word - place.word) >= HALF &&
      likeness(sketch, bytes, word, line) >= Math.max(lineWords - 1, MIN_WORDS_KEPT);

    // The finding's line is not the entry's: either that was edited, or it is still to be found.
    const wasNotEdited = (word: number): boolean => {
      if (lineWords >= MIN_TELLING_WORDS && hasWords(word, line) && hasMostOfLine(word)) return true;
      const near = likeness(sketch, bytes, word);
      return near >= HALF && near + landmarksKept(landmarks, bytes, word) > totalOf(own);
    };
    // The finding's line is the entry's. Had it moved, it would have left its surroundings behind without its words.
    const wasMended = (word: number): boolean => {
      const far = landmarksKept(landmarks, bytes, word);
      const isWhole = hasWords(word, ALL);
      if (!isWhole && far < HALF - 1) return false;
      const near = likeness(sketch, bytes, word);
      if (near + far <= totalOf(own)) return false;
      return isWhole || (near >= MOST && far >= MOST) || (near >= own.near - 2 && hasMostOfLine(word));
    };

    const isSameLine = hashIn(place) === hashIn(entry) || lineFits(entry, place);
    const vacant = [...this.#words.placesLike(sketch)].filter((word) => !this.#occupied.has(word));
    return vacant.some(isSameLine ? wasMended : wasNotEdited);
  }
}
