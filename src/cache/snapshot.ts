import type { Io } from '../model/io.ts';
import type { Reads } from '../model/plan.ts';
import type { RunPaths } from '../project/run-paths.ts';
import { Kind } from './file-index/entry.ts';
import { readTree, Tree } from './file-index/tree.ts';
import type { FilesDigest } from './fingerprint/files.ts';
import { Store } from './store/store.ts';

export const CURRENT_TREE = 'current-tree';

/** The project's tree, kept up to date through a run and remembered for the next. */
export class Snapshot {
  readonly store: Store;
  /** No earlier run in this checkout left a tree. */
  readonly isFirst: boolean;
  readonly #paths: RunPaths;
  readonly #io: Pick<Io, 'env' | 'signal'>;
  #tree: Tree;
  #saved: Tree | undefined;

  private constructor(
    paths: RunPaths,
    io: Pick<Io, 'env' | 'signal'>,
    store: Store,
    tree: Tree,
    saved: Tree | undefined,
  ) {
    this.store = store;
    this.isFirst = saved === undefined;
    this.#paths = paths;
    this.#io = io;
    this.#tree = tree;
    this.#saved = saved;
  }

  /** Reads the tree. If nothing changed since it was last saved, this starts no process and reads no project file. */
  static async take(paths: RunPaths, io: Pick<Io, 'env' | 'signal'>, readOnly: boolean = false): Promise<Snapshot> {
    const store = Store.local(paths, readOnly);
    const saved = Tree.load(store, CURRENT_TREE);
    return new Snapshot(paths, io, store, await readTree(paths, io, saved), saved);
  }

  get root(): string {
    return this.#paths.root;
  }

  get tree(): Tree {
    return this.#tree;
  }

  async refresh(cacheIgnore?: readonly string[]): Promise<void> {
    this.#tree = await readTree(this.#paths, this.#io, this.#tree, cacheIgnore);
  }

  /** Maps each file that git does not ignore to a text that changes with its content, mode or link target. */
  fingerprints(): Map<string, string> {
    const { names, ids, header } = this.#tree;
    return new Map(
      names.flatMap((name, index) => (header.kinds[index] === Kind.visible ? [[name, ids[index] ?? '']] : [])),
    );
  }

  /** Computes `answer` once for each state of the tree, and saves it with the tree. It must be plain JSON data. */
  async memo<T>(question: string, answer: (tree: Tree) => Promise<T>): Promise<T> {
    const tree = this.#tree;
    const { memo } = tree.header;
    if (!(question in memo)) {
      memo[question] = await answer(tree);
      this.#saved = undefined;
    }
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- a question always has one type of answer
    return memo[question] as T;
  }

  /** Returns the digest of the files that a check with these `reads` depends on. */
  digestFor({ env: _env, outside: _outside, ...fileReads }: Reads): Promise<FilesDigest> {
    return this.memo(JSON.stringify(fileReads), async (tree) =>
      (await import('./fingerprint/files.ts')).digestFiles(tree, fileReads),
    );
  }

  save(): void {
    if (this.#saved !== this.#tree) this.#tree.save(this.store, CURRENT_TREE);
    this.#saved = this.#tree;
  }
}
