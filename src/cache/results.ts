import path from 'node:path';

import { digestOf } from '../lib/digest.ts';
import { statAt } from '../lib/fs/lenient.ts';
import { CONFIG_FILE } from '../model/names.ts';
import type { Outcome, PlannedCheck } from '../model/plan.ts';
import type { RunPaths } from '../project/run-paths.ts';
import { type NonFileInputs, nonFileInputsOf } from './fingerprint/non-file-inputs.ts';
import { hashValues, HISTORY, History } from './history.ts';
import type { Miss } from './miss.ts';
import { CURRENT_TREE, type Snapshot } from './snapshot.ts';
import { isStorable, readResult, type StoredResult, writeResult } from './store/records.ts';

const MISSES_BEFORE_HINT = 3;

export type Lookup =
  { readonly hit: StoredResult; readonly miss?: undefined } | { readonly hit?: undefined; readonly miss: Miss };

type EnvironmentOf = (check: PlannedCheck) => Record<string, string>;

/** Verdicts by everything that they depend on. A cached verdict is the one that a fresh run would give. */
export class ResultCache {
  readonly snapshot: Snapshot;
  readonly #paths: RunPaths;
  readonly #environmentOf: EnvironmentOf;
  readonly #history: History;
  /** What each check was looked up by, before it ran. */
  readonly #keys = new Map<PlannedCheck, { key: string; facts: NonFileInputs }>();
  readonly #blamed = new Map<PlannedCheck, string | undefined>();
  readonly #hints = new Map<string, string[]>();

  constructor(snapshot: Snapshot, paths: RunPaths, environmentOf: EnvironmentOf) {
    this.snapshot = snapshot;
    this.#paths = paths;
    this.#environmentOf = environmentOf;
    this.#history = new History(snapshot.store);
  }

  // fallow-ignore-next-line unused-class-member -- called through `Session`, which fallow does not follow
  async lookUp(check: PlannedCheck): Promise<Lookup> {
    const lookup = await this.#find(check);
    this.#blamed.set(check, lookup.miss?.ignoredPath);
    return lookup;
  }

  /** How long the check took when it last ran. */
  durationOf({ name }: PlannedCheck): number | undefined {
    return this.#history.of(name).durationMs;
  }

  /** Looks at the tree again after checks ran, and stores each result whose inputs held still under it. */
  async storeResults(outcomes: readonly Outcome[]): Promise<void> {
    const { store, tree: before } = this.snapshot;
    await this.snapshot.refresh();
    const touched = this.snapshot.tree.differencesFrom(before, true);
    const [{ relevantTo }, { ignoredPathAmong }] = await Promise.all([
      import('./fingerprint/files.ts'),
      import('./miss.ts'),
    ]);
    let isTreeNeeded = false;
    for (const outcome of outcomes) {
      const { check } = outcome;
      const past = this.#history.of(check.name);
      if (!outcome.cached && outcome.status !== 'skipped') past.durationMs = outcome.durationMs;
      const moved = check.reads ? relevantTo(check.reads, touched) : [];
      this.#countMiss(check, this.#blamed.get(check) ?? ignoredPathAmong(moved, before));
      const looked = this.#keys.get(check);
      if (!looked || moved.length > 0 || !isStorable(outcome) || this.#namesVanishedFile(outcome)) continue;
      if (JSON.stringify(this.#factsOf(check)) !== JSON.stringify(looked.facts)) continue;
      if (!writeResult(store, looked.key, outcome, this.#paths.outDir)) continue;
      past.latest = { key: looked.key, treeId: before.header.id, facts: hashValues(looked.facts, store) };
      isTreeNeeded = true;
    }
    if (isTreeNeeded) before.save(store, `tree-${before.header.id}`);
  }

  /** After `--no-cache`: a stored result that a fresh run contradicts, as after a hand edit in `node_modules`, must go. */
  async dropContradicted(outcomes: readonly Outcome[]): Promise<void> {
    for (const { check, status, findings, narrowed } of outcomes) {
      const key = this.#keys.get(check)?.key;
      const stored = key === undefined || narrowed ? undefined : readResult(this.snapshot.store, check, key)?.outcome;
      if (status !== 'skipped' && (stored?.status !== status || stored.findings.length !== findings.length)) {
        if (stored) this.snapshot.store.remove(`result-${key}`);
        // An older result must not be built on either.
        if (status === 'failed') this.#history.of(check.name).latest = undefined;
      }
    }
    await this.snapshot.refresh();
  }

  /** Saves what this run learned, and gives advice on what kept it from hitting. */
  // fallow-ignore-next-line unused-class-member -- called through `Session`, which fallow does not follow
  close(checkNames: readonly string[]): string[] {
    this.snapshot.save();
    const needed = this.#history.save(checkNames);
    if (needed) this.snapshot.store.prune((name) => name === HISTORY || name === CURRENT_TREE || needed.has(name));
    return [...this.#hints].map(
      ([ignored, names]) =>
        `hint: ${ignored} keeps making ${names.join(', ')} run again. If no check reads it, add this to ${CONFIG_FILE}: "cacheIgnore": [${JSON.stringify(ignored)}]`,
    );
  }

  async #find(check: PlannedCheck): Promise<Lookup> {
    const { reads } = check;
    const usual = check.adapter === null ? 'it is not cached without "inputs"' : 'it is never cached';
    if (!reads) return { miss: { reason: check.uncached ?? usual } };
    const { digest, unwatched, unmatched } = await this.snapshot.digestFor(reads);
    if (unmatched !== undefined)
      return { miss: { reason: `its input ${unmatched} matches no file that the cache watches` } };
    if (unwatched !== undefined)
      return { miss: { reason: `${unwatched} is too large to watch`, ignoredPath: unwatched } };
    const facts = this.#factsOf(check);
    const key = digestOf(digest + JSON.stringify(facts));
    this.#keys.set(check, { key, facts });

    const stored = readResult(this.snapshot.store, check, key);
    if (stored) return stored.expired === undefined ? { hit: stored } : { miss: { reason: stored.expired } };
    const { explainMiss } = await import('./miss.ts');
    return { miss: explainMiss(check, reads, facts, this.#history.of(check.name).latest, this.snapshot) };
  }

  /** Counts the runs in a row that one git-ignored path has caused. */
  #countMiss({ name }: PlannedCheck, ignored: string | undefined): void {
    const past = this.#history.of(name);
    const count = past.misses && past.misses.path === ignored ? past.misses.count + 1 : 1;
    past.misses = ignored === undefined ? undefined : { path: ignored, count };
    if (ignored !== undefined && count >= MISSES_BEFORE_HINT)
      this.#hints.set(ignored, [...(this.#hints.get(ignored) ?? []), name]);
  }

  #factsOf(check: PlannedCheck): NonFileInputs {
    return nonFileInputsOf(check, this.#paths.root, this.#environmentOf(check));
  }

  /** A file that came and went during the run is in neither tree. */
  #namesVanishedFile({ findings }: Outcome): boolean {
    return [...new Set(findings.map(({ file }) => file))].some(
      (file) => file !== null && !statAt(path.join(this.#paths.root, file)),
    );
  }
}
