import type { Entry } from './entry.ts';
import { HALF, hashIn, landmarksIn, WHOLE } from './marks.ts';
import { landmarksKept, likeness, lineFits, sketchBytes, spanOf } from './sketch.ts';
import type { Place } from './source.ts';

/** Of the twelve words of a sketch, or of the twelve landmarks. */
export const MOST = 9;
/** Fewer words than this could be any line's. */
const MIN_LINE_WORDS = 2;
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

  /** `places` are those of all the findings that share the entries' rule and message. */
  constructor(words: WordIndex, places: readonly (Place | undefined)[]) {
    this.#words = words;
    this.#occupied = new Set(places.flatMap((place) => (place ? [place.word - 1, place.word, place.word + 1] : [])));
  }

  landmarksAt(entry: Entry, word: number): number {
    return landmarksKept(Buffer.from(landmarksIn(entry), 'hex'), this.#words.bytes, word);
  }

  isTwin(entry: Entry, place: Place, own: Fit): boolean {
    const [sketch, { bytes }] = [sketchBytes(entry), this.#words];
    const line = spanOf(place);
    const keepsLine = (word: number): boolean =>
      Math.abs(word - place.word) >= HALF &&
      likeness(sketch, bytes, word, line) >= Math.max(line[1] - line[0] - 1, MIN_LINE_WORDS);
    const isSameLine = hashIn(place) === hashIn(entry) || lineFits(entry, place);

    return [...this.#words.placesLike(sketch)].some((word) => {
      const near = this.#occupied.has(word) ? 0 : likeness(sketch, bytes, word);
      if (near < MIN_LINE_WORDS) return false;
      const far = this.landmarksAt(entry, word);
      if (near + far <= totalOf(own)) return false;
      if (!isSameLine) return near >= HALF;
      // A line that was moved, or had others put around it, also leaves its surroundings behind, but not its words.
      const isMended = near === WHOLE || (near >= MOST && far >= MOST);
      return isMended || (far >= HALF - 1 && near >= own.near - 2 && keepsLine(word));
    });
  }
}
