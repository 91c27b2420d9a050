import type { Env } from '../model/io.ts';
import { CONFIG_FILE } from '../model/names.ts';
import type { PlannedCheck, Reads } from '../model/plan.ts';
import type { RunPaths } from '../project/run-paths.ts';
import { FILE_IDENTITIES } from './fingerprint/file-identities.ts';
import { absolutePath, type Input, isContent, isInstalled } from './fingerprint/inputs.ts';
import { HISTORY, History } from './history.ts';
import { isExpired, isKnowable, type Key, Keys } from './keys.ts';
import type { Miss } from './miss.ts';
import type { FinishedCheck, StartedCheck } from './record.ts';
import { CURRENT_TREE, type Snapshot } from './snapshot.ts';
import { readResult, type StoredResult } from './store/records.ts';
import { changesIn, type StoredUnit, type UnitTable, WHOLE_CHECK } from './unit-table.ts';

const MISSES_BEFORE_HINT = 3;
const MEGABYTE = 1024 * 1024;
const LOCAL_LIMITS = { records: 400, bytes: 128 * MEGABYTE };
const RESULT_LIMITS = { records: 10_000, bytes: 256 * MEGABYTE };

/** Pruning looks at every record, which is too slow for each run once the store is full. */
const PRUNING = { record: 'pruned', everyMs: 10 * 60 * 1000 };

interface Hit extends StoredResult {
  /** What its run was seen to read. */
  readonly inputs: () => Input[];
}

export type Lookup =
  { readonly hit: Hit; readonly miss?: undefined } | { readonly hit?: undefined; readonly miss: Miss };

/** A result's inputs, sorted by what it takes to confirm them. */
interface SortedInputs {
  /** The indexes of the stamps that confirm some, or `null` if one that the tree holds has changed. */
  readonly saved: readonly number[] | null;
  readonly others: readonly (readonly [input: Input, identity: string])[];
  readonly outlivesCommit: true;
  readonly outlivesEdit: boolean;
}

export interface CacheOptions {
  readonly readOnly?: boolean;
  /** For the gate: when the agent's turn began. A pass that was made on this tree since then is accepted. */
  readonly turnStart?: number | undefined;
}

/** Reuses a result while everything that it depended on is the same, so that a hit equals a fresh run. */
export class ResultCache {
  readonly snapshot: Snapshot;
  /** The test files of each check, or else the check itself, that have both failed and passed on the same inputs. */
  readonly flaky = new Map<string, string[]>();
  /** For each check, an installed file that it read and that was edited since it last ran. */
  readonly editedDependencies = new Map<string, string>();
  readonly #paths: RunPaths;
  readonly #keys: Keys;
  readonly #history: History;
  readonly #turnStart: number | undefined;
  /** What was known of each check before it ran. */
  readonly #started = new Map<PlannedCheck, StartedCheck>();
  /** The names of the checks that each git-ignored path keeps making run again. */
  readonly #hints = new Map<string, string[]>();

  constructor(
    snapshot: Snapshot,
    paths: RunPaths,
    environmentOf: (check: PlannedCheck) => Env,
    options: CacheOptions = {},
  ) {
    this.snapshot = snapshot;
    this.#paths = paths;
    this.#keys = new Keys(snapshot, environmentOf, options.readOnly ?? false);
    this.#history = new History(snapshot.store);
    this.#turnStart = options.turnStart;
  }

  /** A stored result that `isUnusable` counts as a miss. */
  // fallow-ignore-next-line unused-class-member -- called through `Session`, which fallow does not follow
  async lookUp(check: PlannedCheck, isUnusable: (hit: StoredResult) => boolean = () => false): Promise<Lookup> {
    const { reads } = check;
    if (!reads) return { miss: { reason: check.uncached ?? 'it is never cached' } };
    const key = await this.#keys.of(check, reads, 'whole');
    const isKeyed = isKnowable(reads) && key.unmatched === undefined && key.unwatched === undefined;
    const hit = (isKeyed ? await this.#find(check, key, 0) : undefined) ?? (await this.#findInTurn(check, reads));
    if (hit && !isUnusable(hit)) return { hit };

    const { explainMiss } = await import('./miss.ts');
    const [testFiles, turn] = await Promise.all([
      reads.observed && check.slot === 'test' ? this.#keys.of(check, reads, 'testFiles') : undefined,
      reads.kind === 'code' || reads.observed ? this.#keys.of(check, reads, 'turn') : undefined,
    ]);
    const keys = {
      whole: isKeyed ? key : undefined,
      testFiles,
      turn: turn?.unwatched === undefined ? turn : undefined,
    };
    const miss = await explainMiss(check, key, testFiles, this.#history.of(check.name), this.#keys);
    this.#started.set(check, { ...keys, miss });
    if (miss.editedDependency !== undefined) this.editedDependencies.set(check.name, miss.editedDependency);
    return { miss };
  }

  /** How long the check took when it last ran. */
  durationOf({ name }: PlannedCheck): number | undefined {
    return this.#history.of(name).durationMs;
  }

  /** Hashes the installed files that a check read while the others still run, which leaves `record` only their stamps. */
  // fallow-ignore-next-line unused-class-member -- called through `Session`, which fallow does not follow
  prepare({ observation }: FinishedCheck): void {
    const { files, checkout } = this.#keys;
    for (const [input, seen] of observation?.shared.inputs ?? []) {
      if (isContent(input) && seen === 'present' && isInstalled(input))
        files.of(absolutePath(checkout, input.slice(1)));
    }
  }

  /**
   * Reads the tree again after the checks ran, and stores each result whose inputs did not change meanwhile. Under
   * `--no-cache` it only drops the results that the run contradicts.
   */
  async record(finished: readonly FinishedCheck[], isFresh: boolean = false): Promise<void> {
    const { Recording } = await import('./record.ts');
    const recording = await Recording.open(this.#keys, this.#history, this.#paths.outDir, finished);
    for (const each of finished) {
      const { check, cached, status, durationMs } = each.outcome;
      if (!cached && status !== 'skipped') this.#history.of(check.name).durationMs = durationMs;
      const started = this.#started.get(check);
      if (!started) continue;
      const flaky = await (isFresh
        ? recording.dropContradicted(each.outcome, started)
        : recording.store(each, started));
      if (flaky.length > 0) this.flaky.set(check.name, flaky);
      if (isFresh) continue;
      this.#countMiss(check, started.miss.ignoredPath ?? recording.ignoredCauseOf(started));
      // The identities are at hand now, so this spares the next run most of its comparing.
      const table = this.snapshot.isFirst ? undefined : started.whole && this.#keys.tableOf(started.whole.id);
      const [newest] = table?.resultsOf(WHOLE_CHECK) ?? [];
      if (table && newest) await this.#holds(check, table, newest);
    }
  }

  /** Saves the tree and the history, and returns hints about ignored paths that keep causing misses. */
  // fallow-ignore-next-line unused-class-member -- called through `Session`, which fallow does not follow
  close(checkNames: readonly string[]): string[] {
    const { store, files } = this.#keys;
    // The tree's answers refer to the files by their indexes.
    if (files.save()) this.snapshot.save();
    const needed = this.#history.save(checkNames);
    const isNeeded = (name: string): boolean =>
      [HISTORY, CURRENT_TREE, FILE_IDENTITIES].includes(name) || needed?.has(name) === true;
    if (needed && store !== this.snapshot.store) this.snapshot.store.prune(LOCAL_LIMITS, isNeeded);
    const isDue = (): boolean =>
      Math.abs(Date.now() - (store.read<number>(PRUNING.record)?.header ?? 0)) > PRUNING.everyMs;
    if (needed && (store === this.snapshot.store || (isDue() && store.write(PRUNING.record, Date.now()))))
      store.prune(RESULT_LIMITS, isNeeded);
    return [...this.#hints].map(
      ([ignored, names]) =>
        `hint: ${ignored} keeps making ${names.join(', ')} run again. If no check reads it, add this to ${CONFIG_FILE}: "cacheIgnore": [${JSON.stringify(ignored)}]`,
    );
  }

  async #find(check: PlannedCheck, key: Key, since: number): Promise<Hit | undefined> {
    const table = this.#keys.tableOf(key.id);
    for (const unit of table.resultsOf(WHOLE_CHECK)) {
      if (isExpired(check, unit) || unit.storedAt < since || !(await this.#holds(check, table, unit))) continue;
      if (unit.record === undefined) return undefined;
      // The first edit in a new worktree can then be narrowed too.
      if (this.snapshot.isFirst && since === 0)
        this.#history.remember(check.name, key, unit.record, this.snapshot.tree);
      const result = readResult(this.#keys.storeOf(key.id), check, unit.record, this.#keys.checkout.top);
      return result && { ...result, inputs: () => table.inputsOf([unit]) };
    }
    return undefined;
  }

  async #findInTurn(check: PlannedCheck, reads: Reads): Promise<Hit | undefined> {
    if (this.#turnStart === undefined || !(reads.kind === 'code' || reads.observed)) return undefined;
    return this.#find(check, await this.#keys.of(check, reads, 'turn'), this.#turnStart);
  }

  /** The inputs that the tree holds are compared once for each tree. Only the others are compared on every run. */
  async #holds(check: PlannedCheck, table: UnitTable, { parts }: StoredUnit): Promise<boolean> {
    const { identities, environmentOf, files } = this.#keys;
    const environment = environmentOf(check);
    for (const id of parts) {
      const sortInputs = async (): Promise<SortedInputs> => {
        const inputs = Map.groupBy(table.partOf(id), ([input, identity]) =>
          identities.isInTree(input) ? 'inTree' : (identities.indexOf(input, identity) ?? 'other'),
        );
        const inTree = new Map(inputs.get('inTree'));
        const hasChanged = (await changesIn(inTree, identities, environment)).length > 0;
        const indexes = [...inputs.keys()].filter((key) => typeof key === 'number');
        // No edit can make a file appear that the tree does not name.
        const outlivesEdit = [...inTree].every(
          ([input, identity]) => identity === 'absent' && identities.kindOf(input.slice(1)) === undefined,
        );
        const others = inputs.get('other') ?? [];
        return { saved: hasChanged ? null : indexes, others, outlivesCommit: true, outlivesEdit };
      };
      const known = await this.snapshot.memo(`part ${id} ${files.version}`, sortInputs);
      // Sorting again also renews the stamps, so that the next run is quick.
      const { saved, others } = known.saved === null || identities.areAsSaved(known.saved) ? known : await sortInputs();
      if (saved === null || (await changesIn(new Map(others), identities, environment)).length > 0) return false;
    }
    return true;
  }

  /** Counts the runs in a row that one git-ignored path has caused. */
  #countMiss({ name }: PlannedCheck, ignored: string | undefined): void {
    const history = this.#history.of(name);
    const count = history.misses && history.misses.path === ignored ? history.misses.count + 1 : 1;
    history.misses = ignored === undefined ? undefined : { path: ignored, count };
    if (ignored !== undefined && count >= MISSES_BEFORE_HINT)
      this.#hints.set(ignored, [...(this.#hints.get(ignored) ?? []), name]);
  }
}
