import type { Stats } from 'node:fs';

import { digestOfData } from '../../lib/digest.ts';
import { entriesOf, prefixFor, statAt } from '../../lib/fs/lenient.ts';
import { identify, Kind } from '../file-index/entry.ts';
import { FIELDS, isUnchanged, recordStat } from '../file-index/tree.ts';
import type { Store } from '../store/store.ts';
import { isInstalled } from './inputs.ts';

export const FILE_IDENTITIES = 'file-identities';

/** Past this many files that a run did not identify, those are forgotten. */
const MAX_SPARE = 50_000;

/** An unchanged run looks for only a few files by name, which is quicker than making a map of all. */
const SEARCHES_WITHOUT_MAP = 32;

const newVersion = (): string => `${Date.now()}-${Math.random()}`;

/** Identifies files that the tree does not hold, such as installed ones. It reads a file only when its stamp changed. */
export class FileIdentities {
  /** Within one version, an index always stands for the same file with the same identity. */
  version: string;
  readonly #store: Store;
  readonly #top: string;
  /** Those in the checkout are named from its top. */
  readonly #files: string[];
  #indexes: Map<string, number> | undefined;
  #searches = 0;
  #prefix: string | undefined;
  /** A run that only confirms stamps never decodes them. */
  #savedIds: Buffer | string[];
  #stats: Float64Array;
  readonly #used = new Set<number>();
  #hasChanged = false;

  constructor(store: Store, top: string) {
    const { header = newVersion(), sections: [files, stats, ids] = [] } = store.read<string>(FILE_IDENTITIES) ?? {};
    this.version = header;
    this.#store = store;
    this.#top = top;
    this.#files = files?.toString().split('\0') ?? [];
    this.#savedIds = ids ?? [];
    this.#stats = new Float64Array(new Uint8Array(stats ?? []).buffer);
  }

  get count(): number {
    return this.#files.length;
  }

  get #ids(): string[] {
    if (Buffer.isBuffer(this.#savedIds)) this.#savedIds = this.#savedIds.toString().split('\0');
    return this.#savedIds;
  }

  of(file: string): string {
    const stats = statAt(file);
    if (!stats) return 'absent';
    if (!stats.isFile()) return stats.isDirectory() ? 'directory' : 'special';
    // An installed file is hashed however large it is, since its stat differs in each worktree.
    return this.#remember(file, stats, () =>
      identify(file, isInstalled(file) ? Kind.outside : Kind.ignored, stats, this.#top),
    );
  }

  /** The index of a directory's stamp, which vouches for the names that are and are not in it. */
  indexOfDirectory(directory: string): number | undefined {
    const stats = statAt(directory);
    if (!stats?.isDirectory()) return undefined;
    this.#remember(directory, stats, () =>
      digestOfData(
        entriesOf(directory).map(({ name }) => name),
        stats.ino,
        stats.ctimeMs,
      ),
    );
    return this.indexOf(directory);
  }

  #nameOf(file: string): string {
    return file.startsWith(`${this.#top}/`) ? file.slice(this.#top.length + 1) : file;
  }

  #search(name: string): number | undefined {
    if (!this.#indexes && (this.#searches += 1) > SEARCHES_WITHOUT_MAP)
      this.#indexes = new Map(this.#files.map((each, index) => [each, index]));
    const index = this.#indexes ? this.#indexes.get(name) : this.#files.indexOf(name);
    return index === -1 ? undefined : index;
  }

  #remember(file: string, stats: Stats, identityOf: () => string): string {
    const name = this.#nameOf(file);
    const known = this.#search(name);
    const index = known ?? this.#files.push(name) - 1;
    this.#used.add(index);
    if (known !== undefined && isUnchanged(this.#stats, known, stats)) return this.#ids[known] ?? '';

    if (this.#stats.length <= index * FIELDS) {
      const larger = new Float64Array((index + 1) * FIELDS * 2);
      larger.set(this.#stats);
      this.#stats = larger;
    }
    this.#indexes?.set(name, index);
    this.#hasChanged = true;
    recordStat(this.#stats, index, stats);
    const id = identityOf();
    if (known !== undefined && id !== this.#ids[index]) this.version = newVersion();
    return (this.#ids[index] = id);
  }

  /** The index of a file that `of` has just identified. */
  indexOf(file: string): number | undefined {
    const index = this.#search(this.#nameOf(file));
    return index !== undefined && this.#used.has(index) ? index : undefined;
  }

  /** Whether the files at these indexes still are as `version` has them. It skips those that `verified` flags. */
  areAsSaved(indexes: readonly number[], verified: Uint8Array): boolean {
    const [files, stats, prefix] = [this.#files, this.#stats, (this.#prefix ??= prefixFor(this.#top))];
    return indexes.every((index) => {
      if (verified[index]) return true;
      const name = files[index] ?? '';
      verified[index] = Number(isUnchanged(stats, index, statAt(name[0] === '/' ? name : prefix + name)));
      return verified[index];
    });
  }

  /** Returns whether the record is now up to date. */
  save(): boolean {
    if (!this.#hasChanged) return true;
    const isCrowded = this.#files.length > this.#used.size + MAX_SPARE;
    const kept = this.#files
      .map((file, index) => [file, index] as const)
      .filter(([, index]) => !isCrowded || this.#used.has(index));
    const stats = new Float64Array(kept.length * FIELDS);
    for (const [position, [, index]] of kept.entries())
      stats.set(this.#stats.subarray(index * FIELDS, (index + 1) * FIELDS), position * FIELDS);
    const joined = (texts: readonly (string | undefined)[]): Buffer => Buffer.from(texts.join('\0'));
    const [files, ids] = [joined(kept.map(([file]) => file)), joined(kept.map(([, index]) => this.#ids[index]))];
    const version = isCrowded ? newVersion() : this.version;
    return this.#store.write(FILE_IDENTITIES, version, [files, new Uint8Array(stats.buffer), ids]);
  }
}
