import type { Stats } from 'node:fs';

import { digestOf } from '../../lib/digest.ts';
import { readText } from '../../lib/fs/files.ts';
import { prefixFor, statAt } from '../../lib/fs/lenient.ts';
import { valueAt } from '../../lib/unknown.ts';
import type { Io } from '../../model/io.ts';
import type { Store } from '../store/store.ts';
import { identify, Kind } from './entry.ts';
import type { Listing } from './listing.ts';
import type { ScanPaths } from './scan.ts';

/** Each path has five numbers in `Tree.stats`, at these offsets. `recent` flags a stat that was too new to trust. */
const FIELD = { inode: 0, size: 1, modified: 2, changed: 3, recent: 4 };
export const FIELDS = 5;
const ABSENT_INODE = -1;
const UNSETTLED = 'unsettled:';

/** A file can change again within one tick of its file system's clock and keep its stat. */
const TICK_MS = { fine: 25, wholeSeconds: 2000 };

/** When a path of one of these kinds changes, other paths may have been added or removed. */
const STRUCTURAL: ReadonlySet<string> = new Set([
  Kind.directory,
  Kind.store,
  Kind.rule,
  Kind.head,
  Kind.git,
  Kind.lookout,
]);

const isStructural = (name: string, kind: string): boolean => STRUCTURAL.has(kind) || name.endsWith('.gitignore');

/** Where a tree was read. */
export interface Place {
  readonly root: string;
  /** The top of the work tree that holds `root`. */
  readonly checkout: string;
}

interface TreeHeader {
  /** A digest of every path's name, kind and content. */
  readonly id: string;
  /** One `Kind` letter for each name. */
  readonly kinds: string;
  readonly cacheIgnore: readonly string[];
  readonly place?: Place;
  /** The digest of what git listed. */
  readonly listing?: string;
  /**
   * Answers that depend on the tree alone, such as each check's digest of its files. One that has
   * `outlivesCommit: true` is kept when only `HEAD` and the index change, and one with `outlivesEdit: true` also when
   * the content of files does.
   */
  readonly memo: Record<string, unknown>;
}

export interface Difference {
  readonly name: string;
  readonly kind: string;
  readonly change: 'added' | 'changed' | 'removed';
}

/** Every path that a check could read, and its content at one moment. It uses parallel arrays, which load quickly. */
export class Tree {
  readonly header: TreeHeader;
  readonly names: readonly string[];
  readonly stats: Float64Array;
  #ids: readonly string[] | Buffer;

  constructor(header: TreeHeader, names: readonly string[], stats: Float64Array, ids: readonly string[] | Buffer) {
    this.header = header;
    this.names = names;
    this.stats = stats;
    this.#ids = ids;
  }

  static load(store: Store, record: string): Tree | undefined {
    const { header, sections: [names, stats, ids] = [] } = store.read<TreeHeader>(record) ?? {};
    if (!header || !names || !stats || !ids) return undefined;
    return new Tree(header, names.toString().split('\0'), new Float64Array(new Uint8Array(stats).buffer), ids);
  }

  save(store: Store, record: string): void {
    const ids = Buffer.isBuffer(this.#ids) ? this.#ids : Buffer.from(this.#ids.join('\0'));
    store.write(record, this.header, [Buffer.from(this.names.join('\0')), new Uint8Array(this.stats.buffer), ids]);
  }

  /** The content id of each name, from `identify`. A loaded tree decodes them on first use. */
  get ids(): readonly string[] {
    if (Buffer.isBuffer(this.#ids)) this.#ids = this.#ids.toString().split('\0');
    return this.#ids;
  }

  /** The project's files that git does not ignore. */
  files(): string[] {
    return this.names.filter((_, index) => this.header.kinds[index] === Kind.visible);
  }

  /** Those of `files` that were saved after a time. */
  // fallow-ignore-next-line unused-class-member -- its callers get the object in a way that fallow does not follow
  filesNewerThan(time: number): string[] {
    return this.names.filter(
      (_, index) =>
        this.header.kinds[index] === Kind.visible && (this.stats[index * FIELDS + FIELD.changed] ?? 0) > time,
    );
  }

  /** Lists the paths that differ. With `byStat`, a file that was changed and then changed back counts too. */
  differencesFrom(earlier: Tree, byStat: boolean = false): Difference[] {
    if (earlier === this) return [];
    const before = new Map(earlier.names.map((name, index) => [name, index]));
    const changedAt = ({ stats }: Tree, index: number): number | undefined => stats[index * FIELDS + FIELD.changed];
    const differences: Difference[] = [];
    for (const [index, name] of this.names.entries()) {
      const kind = this.header.kinds.charAt(index);
      const old = before.get(name);
      if (old === undefined || earlier.header.kinds[old] !== kind) differences.push({ name, kind, change: 'added' });
      else {
        before.delete(name);
        const wasTouched =
          byStat && (kind === Kind.rule || !STRUCTURAL.has(kind)) && changedAt(earlier, old) !== changedAt(this, index);
        if (wasTouched || earlier.ids[old] !== this.ids[index]) differences.push({ name, kind, change: 'changed' });
      }
    }
    for (const [name, old] of before)
      differences.push({ name, kind: earlier.header.kinds.charAt(old), change: 'removed' });
    return differences;
  }
}

export function isUnchanged(stats: Float64Array, index: number, now: Stats | undefined): boolean {
  const at = index * FIELDS;
  if (!now) return stats[at + FIELD.inode] === ABSENT_INODE;
  return (
    stats[at + FIELD.changed] === now.ctimeMs &&
    stats[at + FIELD.modified] === now.mtimeMs &&
    stats[at + FIELD.size] === now.size &&
    stats[at + FIELD.inode] === now.ino &&
    stats[at + FIELD.recent] === 0
  );
}

export function recordStat(stats: Float64Array, index: number, now: Stats | undefined): void {
  if (!now) {
    stats.set([ABSENT_INODE, 0, 0, 0, 0], index * FIELDS);
    return;
  }
  const tick = now.ctimeMs % 1000 === 0 ? TICK_MS.wholeSeconds : TICK_MS.fine;
  const isRecent = Date.now() - now.ctimeMs < tick;
  stats.set([now.ino, now.size, now.mtimeMs, now.ctimeMs, Number(isRecent)], index * FIELDS);
}

const listingOf = async (root: string, io: Pick<Io, 'env' | 'signal'>, known?: string[]): Promise<Listing> =>
  (await import('./listing.ts')).listingAt(root, io, known);

type TreeShape = Omit<TreeHeader, 'id' | 'memo'>;

function treeOf(shape: TreeShape, names: readonly string[], stats: Float64Array, ids: string[], earlier?: Tree): Tree {
  const id = digestOf([names.join('\0'), shape.kinds, ids.join('\0')].join('\n'));
  const isSame = id === earlier?.header.id && shape.place?.root === earlier.header.place?.root;
  return new Tree({ ...shape, id, memo: isSame ? earlier.header.memo : {} }, names, stats, ids);
}

/** Whether one of git's files changed as it does in a commit, which leaves the same files to watch. */
function isAsCommitLeavesIt(file: string, kind: string, { header }: Tree): boolean {
  if (kind === Kind.git) return file.endsWith('/index');
  if (kind !== Kind.head) return false;
  const wasDetached = header.kinds.indexOf(Kind.head) === header.kinds.lastIndexOf(Kind.head);
  return !file.endsWith('/HEAD') || (wasDetached && /^[0-9a-f]+$/m.test(readText(file) ?? ''));
}

/** Refreshes the earlier tree's paths. Returns `undefined` if paths may have been added or removed. */
async function update(root: string, io: Pick<Io, 'env' | 'signal'>, earlier: Tree): Promise<Tree | undefined> {
  const { names, header } = earlier;
  let next: { stats: Float64Array; ids: string[] } | undefined;
  const changedKinds = new Set<string>();
  const prefix = prefixFor(root);
  for (let index = 0; index < names.length; index += 1) {
    const now = statAt(prefix + names[index]);
    if (isUnchanged(earlier.stats, index, now)) continue;
    const file = `${root}/${names[index]}`;
    next ??= { stats: earlier.stats.slice(), ids: [...earlier.ids] };
    const kind = header.kinds.charAt(index);
    recordStat(next.stats, index, now);
    const [id, oldId = ''] = [identify(file, kind, now, header.place?.checkout), next.ids[index]];
    if (id === oldId) continue;
    if (!now?.isFile() || oldId.startsWith(UNSETTLED)) return undefined;
    if (isStructural(file, kind) && (oldId === 'absent' || !isAsCommitLeavesIt(file, kind, earlier))) return undefined;
    changedKinds.add(kind);
    next.ids[index] = id;
  }
  if (!next) return earlier;
  // With another index, git may list a file that it would otherwise ignore, or no longer list one.
  if (changedKinds.has(Kind.git) && (await listingOf(root, io, earlier.files())).digest !== header.listing)
    return undefined;
  const tree = treeOf(header, names, next.stats, next.ids, earlier);
  const isCommit = [...changedKinds].every((kind) => kind === Kind.git || kind === Kind.head);
  for (const [question, answer] of Object.entries(header.memo))
    if (valueAt(answer, isCommit ? 'outlivesCommit' : 'outlivesEdit') === true) tree.header.memo[question] = answer;
  return tree;
}

async function rescan(
  paths: ScanPaths,
  io: Pick<Io, 'env' | 'signal'>,
  cacheIgnore: readonly string[],
  earlier: Tree | undefined,
): Promise<Tree> {
  const { scan } = await import('./scan.ts');
  const started = Date.now() + 1;
  const listing = listingOf(paths.root, io);
  const entries = await scan(paths, io, cacheIgnore, listing);
  const { checkout, digest } = await listing;
  const place = { root: paths.root, checkout };
  const known = new Map(earlier?.names.map((name, index) => [name, index]));
  const stats = new Float64Array(entries.length * FIELDS);
  const ids = entries.map(([name, kind], index) => {
    const file = `${paths.root}/${name}`;
    const now = statAt(file);
    const old = known.get(name) ?? -1;
    recordStat(stats, index, now);
    const changedDuringScan = now && now.ctimeMs > started && now.ctimeMs < Date.now() + TICK_MS.fine;
    // The scan may then have missed files. An id that matches nothing forces another scan next time.
    if (changedDuringScan && isStructural(name, kind)) {
      stats[index * FIELDS + FIELD.recent] = 1;
      return `${UNSETTLED}${started}`;
    }
    const isSameFile = now && earlier?.header.kinds[old] === kind && isUnchanged(earlier.stats, old, now);
    const oldId = isSameFile ? earlier.ids[old] : undefined;
    // A link's id contains `>`. Its stat is its target's, which does not show that the link itself changed.
    return oldId === undefined || oldId.includes('>') ? identify(file, kind, now, place.checkout) : oldId;
  });
  const kinds = entries.map(([, kind]) => kind).join('');
  return treeOf(
    { kinds, cacheIgnore, place, listing: digest },
    entries.map(([name]) => name),
    stats,
    ids,
    earlier,
  );
}

/** Reads the current tree. If nothing changed, this costs one stat for each path and returns `earlier` itself. */
export async function readTree(
  paths: ScanPaths,
  io: Pick<Io, 'env' | 'signal'>,
  earlier: Tree | undefined,
  cacheIgnore: readonly string[] = earlier?.header.cacheIgnore ?? [],
): Promise<Tree> {
  const isSameScan =
    earlier?.header.place?.root === paths.root && earlier.header.cacheIgnore.join('\0') === cacheIgnore.join('\0');
  return (isSameScan ? await update(paths.root, io, earlier) : undefined) ?? rescan(paths, io, cacheIgnore, earlier);
}
