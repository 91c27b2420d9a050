import { statAt } from '../../lib/fs/lenient.ts';
import { identify, Kind } from '../file-index/entry.ts';
import { FIELDS, isUnchanged, recordStat } from '../file-index/tree.ts';
import type { Store } from '../store/store.ts';
import { isInstalled } from './inputs.ts';

export const FILE_IDENTITIES = 'file-identities';

/** Past this many files that a run did not ask for, those are forgotten. */
const MAX_SPARE = 50_000;

/** Identifies files that the tree does not hold, such as installed ones. It reads a file only when its stamp changed. */
export class FileIdentities {
  /** Differs each time that the record is saved. A file's index holds for one version. */
  readonly version: string;
  readonly #store: Store;
  readonly #top: string;
  readonly #files: string[];
  #indexes: Map<string, number> | undefined;
  readonly #ids: string[];
  #stats: Float64Array;
  readonly #used = new Set<number>();
  /** The indexes that no longer hold what `version` had. */
  readonly #rewritten = new Set<number>();
  #hasChanged = false;

  constructor(store: Store, top: string) {
    const { header = '', sections: [files, stats, ids] = [] } = store.read<string>(FILE_IDENTITIES) ?? {};
    this.version = header;
    this.#store = store;
    this.#top = top;
    this.#files = files?.toString().split('\0') ?? [];
    this.#ids = ids?.toString().split('\0') ?? [];
    this.#stats = new Float64Array(new Uint8Array(stats ?? []).buffer);
  }

  of(file: string): string {
    const stats = statAt(file);
    if (!stats) return 'absent';
    if (!stats.isFile()) return stats.isDirectory() ? 'directory' : 'special';
    this.#indexes ??= new Map(this.#files.map((each, index) => [each, index]));
    const known = this.#indexes.get(file);
    const index = known ?? this.#files.push(file) - 1;
    this.#used.add(index);
    if (known !== undefined && isUnchanged(this.#stats, known, stats)) return this.#ids[known] ?? '';

    if (this.#stats.length <= index * FIELDS) {
      const larger = new Float64Array((index + 1) * FIELDS * 2);
      larger.set(this.#stats);
      this.#stats = larger;
    }
    this.#indexes.set(file, index);
    this.#rewritten.add(index);
    this.#hasChanged = true;
    recordStat(this.#stats, index, stats);
    // An installed file is hashed however large it is, since its stat differs in each worktree.
    return (this.#ids[index] = identify(file, isInstalled(file) ? Kind.outside : Kind.ignored, stats, this.#top));
  }

  /** The index of a file that `of` found as `version` has it. */
  indexOf(file: string): number | undefined {
    const index = this.#indexes?.get(file);
    return index !== undefined && this.#used.has(index) && !this.#rewritten.has(index) ? index : undefined;
  }

  /** Whether the file at an index still is as `version` has it. This is far quicker than `of`. */
  isAsSaved(index: number): boolean {
    this.#used.add(index);
    return !this.#rewritten.has(index) && isUnchanged(this.#stats, index, statAt(this.#files[index] ?? ''));
  }

  save(): void {
    if (!this.#hasChanged) return;
    const isCrowded = this.#files.length > this.#used.size + MAX_SPARE;
    const kept = this.#files
      .map((file, index) => [file, index] as const)
      .filter(([, index]) => !isCrowded || this.#used.has(index));
    const stats = new Float64Array(kept.length * FIELDS);
    for (const [position, [, index]] of kept.entries())
      stats.set(this.#stats.subarray(index * FIELDS, (index + 1) * FIELDS), position * FIELDS);
    const joined = (texts: readonly (string | undefined)[]): Buffer => Buffer.from(texts.join('\0'));
    const [files, ids] = [joined(kept.map(([file]) => file)), joined(kept.map(([, index]) => this.#ids[index]))];
    this.#store.write(FILE_IDENTITIES, `${Date.now()}-${Math.random()}`, [files, new Uint8Array(stats.buffer), ids]);
    this.#hasChanged = false;
  }
}
