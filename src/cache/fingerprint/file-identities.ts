import { statAt } from '../../lib/fs/lenient.ts';
import { identify, Kind } from '../file-index/entry.ts';
import { FIELDS, isUnchanged, recordStat } from '../file-index/tree.ts';
import type { Store } from '../store/store.ts';

export const FILE_IDENTITIES = 'file-identities';

/** Past this many files that a run did not ask for, those are forgotten. */
const MAX_SPARE = 50_000;

/** Identifies files that the tree does not hold, such as installed ones. It reads a file only when its stamp changed. */
export class FileIdentities {
  readonly #store: Store;
  readonly #top: string;
  readonly #indexes = new Map<string, number>();
  readonly #ids: string[];
  #stats: Float64Array;
  readonly #used = new Set<string>();
  #hasChanged = false;

  constructor(store: Store, top: string) {
    const [files, stats, ids] = store.read(FILE_IDENTITIES)?.sections ?? [];
    this.#store = store;
    this.#top = top;
    for (const file of files?.toString().split('\0') ?? []) this.#indexes.set(file, this.#indexes.size);
    this.#ids = ids?.toString().split('\0') ?? [];
    this.#stats = new Float64Array(new Uint8Array(stats ?? []).buffer);
  }

  of(file: string): string {
    const stats = statAt(file);
    if (!stats) return 'absent';
    if (!stats.isFile()) return stats.isDirectory() ? 'directory' : 'special';
    this.#used.add(file);
    const known = this.#indexes.get(file);
    if (known !== undefined && isUnchanged(this.#stats, known, stats)) return this.#ids[known] ?? '';

    const index = known ?? this.#indexes.size;
    if (this.#stats.length <= index * FIELDS) {
      const larger = new Float64Array((index + 1) * FIELDS * 2);
      larger.set(this.#stats);
      this.#stats = larger;
    }
    this.#indexes.set(file, index);
    this.#hasChanged = true;
    recordStat(this.#stats, index, stats);
    return (this.#ids[index] = identify(file, Kind.ignored, stats, this.#top));
  }

  save(): void {
    if (!this.#hasChanged) return;
    const isCrowded = this.#indexes.size > this.#used.size + MAX_SPARE;
    const kept = [...this.#indexes].filter(([file]) => !isCrowded || this.#used.has(file));
    const stats = new Float64Array(kept.length * FIELDS);
    for (const [position, [, index]] of kept.entries())
      stats.set(this.#stats.subarray(index * FIELDS, (index + 1) * FIELDS), position * FIELDS);
    const joined = (texts: readonly (string | undefined)[]): Buffer => Buffer.from(texts.join('\0'));
    const [files, ids] = [joined(kept.map(([file]) => file)), joined(kept.map(([, index]) => this.#ids[index]))];
    this.#store.write(FILE_IDENTITIES, null, [files, new Uint8Array(stats.buffer), ids]);
    this.#hasChanged = false;
  }
}
