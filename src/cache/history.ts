import { digestOf } from '../lib/digest.ts';
import type { NonFileInputs } from './fingerprint/non-file-inputs.ts';
import type { Store } from './store/store.ts';

export const HISTORY = 'history';

/** The newest stored result of a check, and what it was keyed on. */
export interface Latest {
  readonly key: string;
  readonly treeId: string;
  /** Digests only: a variable may hold a secret. */
  readonly facts: NonFileInputs;
}

interface Past {
  latest?: Latest;
  /** Of its last run. */
  durationMs?: number;
  /** The git-ignored path that made it run last time, and for how many runs in a row. */
  misses?: { path: string; count: number };
}

export function hashValues(facts: NonFileInputs, store: Store): NonFileInputs {
  return Object.fromEntries(Object.entries(facts).map(([label, value]) => [label, digestOf(store.directory + value)]));
}

/** What earlier runs know about each check, by name. It is read only when a check has to run. */
export class History {
  readonly #store: Store;
  #checks: Map<string, Past> | undefined;

  constructor(store: Store) {
    this.#store = store;
  }

  of(name: string): Past {
    this.#checks ??= new Map(this.#store.read<[string, Past][]>(HISTORY)?.header);
    const past = this.#checks.get(name) ?? {};
    this.#checks.set(name, past);
    return past;
  }

  /** Forgets checks that the plan no longer has, and gives the records that the rest still point at. */
  save(names: readonly string[]): Set<string> | undefined {
    if (!this.#checks) return undefined;
    const kept = [...this.#checks].filter(([name]) => names.includes(name));
    this.#store.write(HISTORY, kept);
    return new Set(kept.flatMap(([, { latest }]) => (latest ? [`result-${latest.key}`, `tree-${latest.treeId}`] : [])));
  }
}
