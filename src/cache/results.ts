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

/** Stores each check's result under a key of everything that it depends on, so that a hit equals a fresh run. */
export class ResultCache {
  readonly snapshot: Snapshot;
  readonly #paths: RunPaths;
  readonly #environmentOf: EnvironmentOf;
  readonly #history: History;
  /** Each check's key and non-file inputs, as they were before it ran. */
  readonly #keys = new Map<PlannedCheck, { key: string; nonFileInputs: NonFileInputs }>();
  /** The git-ignored path that caused each check's miss, if one did. */
  readonly #ignoredCauses = new Map<PlannedCheck, string | undefined>();
  /** The names of the checks that each git-ignored path keeps making run again. */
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
    this.#ignoredCauses.set(check, lookup.miss?.ignoredPath);
    return lookup;
  }

  /** How long the check took when it last ran. */
  durationOf({ name }: PlannedCheck): number | undefined {
    return this.#history.of(name).durationMs;
  }

  /** Reads the tree again after the checks ran, and stores each result whose inputs did not change meanwhile. */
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
      const history = this.#history.of(check.name);
      if (!outcome.cached && outcome.status !== 'skipped') history.durationMs = outcome.durationMs;
      const changedInputs = check.reads ? relevantTo(check.reads, touched) : [];
      this.#countMiss(check, this.#ignoredCauses.get(check) ?? ignoredPathAmong(changedInputs, before));
      const keyed = this.#keys.get(check);
      if (!keyed || changedInputs.length > 0 || !isStorable(outcome) || this.#hasFindingInMissingFile(outcome))
        continue;
      if (JSON.stringify(this.#nonFileInputsOf(check)) !== JSON.stringify(keyed.nonFileInputs)) continue;
      if (!writeResult(store, keyed.key, outcome, this.#paths.outDir)) continue;
      history.latest = {
        key: keyed.key,
        treeId: before.header.id,
        nonFileInputs: hashValues(keyed.nonFileInputs, store),
      };
      isTreeNeeded = true;
    }
    if (isTreeNeeded) before.save(store, `tree-${before.header.id}`);
  }

  /** After `--no-cache`, removes stored results that the fresh run contradicts, as after an edit in `node_modules`. */
  async dropContradicted(outcomes: readonly Outcome[]): Promise<void> {
    for (const { check, status, findings, narrowed } of outcomes) {
      const key = this.#keys.get(check)?.key;
      const stored = key === undefined || narrowed ? undefined : readResult(this.snapshot.store, check, key)?.outcome;
      const agrees = stored?.status === status && stored.findings.length === findings.length;
      if (status !== 'skipped' && !agrees) {
        if (stored) this.snapshot.store.remove(`result-${key}`);
        // A per-file tool must not reuse the findings of an older result either.
        if (status === 'failed') this.#history.of(check.name).latest = undefined;
      }
    }
    await this.snapshot.refresh();
  }

  /** Saves the tree and the history, and returns hints about ignored paths that keep causing misses. */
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
    const defaultReason = check.adapter === null ? 'it is not cached without "inputs"' : 'it is never cached';
    if (!reads) return { miss: { reason: check.uncached ?? defaultReason } };
    const { digest, unwatched, unmatched } = await this.snapshot.digestFor(reads);
    if (unmatched !== undefined)
      return { miss: { reason: `its input ${unmatched} matches no file that the cache watches` } };
    if (unwatched !== undefined)
      return { miss: { reason: `${unwatched} is too large to watch`, ignoredPath: unwatched } };
    const nonFileInputs = this.#nonFileInputsOf(check);
    const key = digestOf(digest + JSON.stringify(nonFileInputs));
    this.#keys.set(check, { key, nonFileInputs });

    const stored = readResult(this.snapshot.store, check, key);
    if (stored) return stored.expired === undefined ? { hit: stored } : { miss: { reason: stored.expired } };
    const { explainMiss } = await import('./miss.ts');
    return { miss: explainMiss(check, reads, nonFileInputs, this.#history.of(check.name).latest, this.snapshot) };
  }

  /** Counts the runs in a row that one git-ignored path has caused. */
  #countMiss({ name }: PlannedCheck, ignored: string | undefined): void {
    const history = this.#history.of(name);
    const count = history.misses && history.misses.path === ignored ? history.misses.count + 1 : 1;
    history.misses = ignored === undefined ? undefined : { path: ignored, count };
    if (ignored !== undefined && count >= MISSES_BEFORE_HINT)
      this.#hints.set(ignored, [...(this.#hints.get(ignored) ?? []), name]);
  }

  #nonFileInputsOf(check: PlannedCheck): NonFileInputs {
    return nonFileInputsOf(check, this.#paths.root, this.#environmentOf(check));
  }

  /** A finding may be in a file that was created and deleted during the run, which comparing trees cannot show. */
  #hasFindingInMissingFile({ findings }: Outcome): boolean {
    return [...new Set(findings.map(({ file }) => file))].some(
      (file) => file !== null && !statAt(path.join(this.#paths.root, file)),
    );
  }
}
