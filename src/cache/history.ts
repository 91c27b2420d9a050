import { digestOf } from '../lib/digest.ts';
import type { Tree } from './file-index/tree.ts';
import type { NonFileInputs } from './fingerprint/non-file-inputs.ts';
import type { Key } from './keys.ts';
import type { Store } from './store/store.ts';

export const HISTORY = 'history';

/** The newest stored result of a check, and what it was keyed on. */
export interface LatestResult {
  readonly key: string;
  /** The record of the result itself. */
  readonly record: string;
  readonly treeId: string;
  /** The values are stored as digests, because a variable may hold a secret. */
  readonly nonFileInputs: NonFileInputs;
}

export interface CheckHistory {
  latest?: LatestResult;
  /** How long the check's last run took. */
  durationMs?: number;
  /** Why the result of its last run was not stored, if it was not. */
  unstored?: string;
  /** The same for each of its test files. */
  unstoredFiles?: Record<string, string>;
  /** The git-ignored path that caused the last cache miss, and how many misses in a row it has caused. */
  misses?: { path: string; count: number };
}

/** Replaces each value with a digest, salted with the store's directory. */
export function hashValues(nonFileInputs: NonFileInputs, store: Store): NonFileInputs {
  return Object.fromEntries(
    Object.entries(nonFileInputs).map(([label, value]) => [label, digestOf(store.directory + value)]),
  );
}

/** What earlier runs recorded about each check, by name. It is read only when a check has to run. */
export class History {
  readonly #store: Store;
  #checks: Map<string, CheckHistory> | undefined;

  constructor(store: Store) {
    this.#store = store;
  }

  of(name: string): CheckHistory {
    this.#checks ??= new Map(this.#store.read<[string, CheckHistory][]>(HISTORY)?.header);
    const history = this.#checks.get(name) ?? {};
    this.#checks.set(name, history);
    return history;
  }

  /** Notes a check's newest result, and keeps the tree that it was made on to compare later ones with. */
  remember(name: string, key: Key, record: string, tree: Tree): void {
    const treeId = tree.header.id;
    if (!this.#store.has(`tree-${treeId}`)) tree.save(this.#store, `tree-${treeId}`);
    this.of(name).latest = { key: key.id, record, treeId, nonFileInputs: hashValues(key.nonFileInputs, this.#store) };
  }

  /** Saves the history of the named checks only, and returns the names of the records that it still refers to. */
  save(names: readonly string[]): Set<string> | undefined {
    if (!this.#checks) return undefined;
    const kept = [...this.#checks].filter(([name]) => names.includes(name));
    this.#store.write(HISTORY, kept);
    return new Set(kept.flatMap(([, { latest }]) => (latest ? [`tree-${latest.treeId}`] : [])));
  }
}
