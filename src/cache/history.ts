import { digestOf } from '../lib/digest.ts';
import type { NonFileInputs } from './fingerprint/non-file-inputs.ts';
import type { Store } from './store/store.ts';

export const HISTORY = 'history';

/** The newest stored result of a check, and what it was keyed on. */
export interface LatestResult {
  readonly key: string;
  readonly treeId: string;
  /** The values are stored as digests, because a variable may hold a secret. */
  readonly nonFileInputs: NonFileInputs;
}

interface CheckHistory {
  latest?: LatestResult;
  /** How long the check's last run took. */
  durationMs?: number;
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

  /** Saves the history of the named checks only, and returns the names of the records that it still refers to. */
  save(names: readonly string[]): Set<string> | undefined {
    if (!this.#checks) return undefined;
    const kept = [...this.#checks].filter(([name]) => names.includes(name));
    this.#store.write(HISTORY, kept);
    return new Set(kept.flatMap(([, { latest }]) => (latest ? [`result-${latest.key}`, `tree-${latest.treeId}`] : [])));
  }
}
