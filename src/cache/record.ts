import path from 'node:path';

import { digestOf } from '../lib/digest.ts';
import { statAt } from '../lib/fs/lenient.ts';
import type { Outcome, PlannedCheck } from '../model/plan.ts';
import type { TestList } from '../model/test-list.ts';
import type { Difference } from './file-index/tree.ts';
import { FingerprintCapture, type RunInterval } from './observe/capture.ts';
import { relevantTo } from './fingerprint/files.ts';
import { type Fingerprint, InputKind, isInstalled } from './fingerprint/inputs.ts';
import { nonFileInputsOf } from './fingerprint/non-file-inputs.ts';
import type { History } from './history.ts';
import { isExpired, type Key, type Keys } from './keys.ts';
import { ignoredPathAmong, type Miss } from './miss.ts';
import { emptyFootprint, mergeInto } from './observe/footprint.ts';
import type { Observation } from './observe/log.ts';
import { readResult, writeResult } from './store/records.ts';
import { type StoredUnit, type UnitTable, WHOLE_CHECK } from './unit-table.ts';

/** The keys of a check from before it ran. It lacks each that can have no result. */
export interface StartedCheck {
  readonly whole: Key | undefined;
  readonly testFiles: Key | undefined;
  readonly turn: Key | undefined;
  readonly miss: Miss;
}

export interface FinishedCheck {
  readonly outcome: Outcome;
  /** A check that was not watched has none. */
  readonly observation?: Observation | undefined;
  /** It checked only what changed since the earlier result of its miss. */
  readonly isPartial?: boolean;
  /** The tests in the files that ran. */
  readonly tests?: TestList | undefined;
}

/** Under a test file's name, why its result was not stored. */
type Unstored = Record<string, string>;

const FLAKY = 'it is flaky: it has both failed and passed on these inputs';

/** A result is stored only if its inputs fully explain it: never a crash, a timeout, a failed test or a partial run. */
const isStorable = ({ check, status, reason, narrowed }: Outcome): boolean =>
  status !== 'skipped' && reason === undefined && !narrowed && (status === 'passed' || check.slot !== 'test');

/** A runner that crashed, as on a broken config, may not have shown what it read. */
const isFailedTest = ({ check, status, exitCode, reasonCode, narrowed }: Outcome): boolean =>
  check.slot === 'test' && status === 'failed' && exitCode !== -1 && reasonCode === undefined && !narrowed;

/** Installed files are the larger part, and are the same for most test files and from one edit to the next. */
function split(fingerprint: Fingerprint): Fingerprint[] {
  const { installed = [], own = [] } = Object.groupBy(fingerprint, ([input]) =>
    isInstalled(input) ? 'installed' : 'own',
  );
  return [new Map(own), new Map(installed)];
}

/** Stores the results of the checks that ran together. */
export class Recording {
  readonly #keys: Keys;
  readonly #history: History;
  readonly #outDir: string;
  readonly #interval: RunInterval;

  private constructor(keys: Keys, history: History, outDir: string, interval: RunInterval) {
    this.#keys = keys;
    this.#history = history;
    this.#outDir = outDir;
    this.#interval = interval;
  }

  static async open(
    keys: Keys,
    history: History,
    outDir: string,
    finished: readonly FinishedCheck[],
  ): Promise<Recording> {
    const before = keys.identities;
    await keys.refresh();
    const after = keys.identities;
    const rewritten = new Set(finished.flatMap(({ observation }) => observation?.rewritten ?? []));
    const isHarmless = ({ name }: Difference): boolean =>
      rewritten.has(name) &&
      before.kindOf(name) !== undefined &&
      before.of(InputKind.content + name, {}) === after.of(InputKind.content + name, {});
    const differences = after.tree.differencesFrom(before.tree, true).filter((each) => !isHarmless(each));
    const touched = new Map(differences.map((each) => [each.name, each]));
    return new Recording(keys, history, outDir, { checkout: keys.checkout, before, after, touched });
  }

  /** Returns the git-ignored path that changed under a check, if nothing else did. */
  // fallow-ignore-next-line unused-class-member -- its callers get the object in a way that fallow does not follow
  ignoredCauseOf({ whole }: StartedCheck): string | undefined {
    return whole && ignoredPathAmong(this.#touchedUnder(whole), this.#interval.before.tree);
  }

  /** Returns the names of what turned out to be flaky. */
  // fallow-ignore-next-line unused-class-member -- its callers get the object in a way that fallow does not follow
  async store(finished: FinishedCheck, started: StartedCheck): Promise<string[]> {
    const { outcome, observation } = finished;
    const { check } = outcome;
    const history = this.#history.of(check.name);
    const capture = new FingerprintCapture(
      this.#interval,
      observation?.startedAt ?? 0,
      this.#keys.environmentOf(check),
    );
    const files =
      observation && started.testFiles
        ? await this.#storeTestFiles(finished, observation, started.testFiles, capture)
        : {};
    const whole = await this.#storeWhole(finished, started, capture, files);
    history.unstoredFiles = files;
    history.unstored = typeof whole === 'string' ? whole : undefined;
    const flaky = Object.keys(files).filter((name) => files[name] === FLAKY);
    if (whole === FLAKY) flaky.push(check.name);
    if (flaky.length === 0) this.#storeForTurn(outcome, started, typeof whole === 'string' ? undefined : whole);
    return flaky;
  }

  /** After `--no-cache`, removes the stored results that the fresh run contradicts. A test that had passed is flaky. */
  // fallow-ignore-next-line unused-class-member -- its callers get the object in a way that fallow does not follow
  async dropContradicted(outcome: Outcome, { whole, testFiles, turn }: StartedCheck): Promise<string[]> {
    const { check, status, findings, narrowed } = outcome;
    if (status === 'skipped' || narrowed) return [];
    const failedFiles = new Set(
      findings.flatMap(({ file, rule }) => (file === null || rule === 'coverage' ? [] : file)),
    );
    const isContradicted = ({ name, record }: StoredUnit, key: Key): boolean => {
      if (name !== WHOLE_CHECK) return status === 'failed' && (failedFiles.size === 0 || failedFiles.has(name));
      const stored = readResult(this.#keys.storeOf(key.id), check, record ?? '', this.#keys.checkout.top)?.outcome;
      return stored?.status !== status || JSON.stringify(stored.findings) !== JSON.stringify(findings);
    };
    const flaky: string[] = [];
    for (const key of [testFiles, whole, turn].filter((each) => each !== undefined)) {
      const table = this.#keys.tableOf(key.id);
      const holding = (await Promise.all(table.names.map((name) => this.#holding(check, table, name)))).flat();
      const dropped = new Set(holding.filter((unit) => unit.record !== undefined && isContradicted(unit, key)));
      if (dropped.size === 0) continue;
      table.remove((unit) => dropped.has(unit));
      const isWholeTest = key === whole && !key.reads.inputs && isFailedTest(outcome) && flaky.length === 0;
      for (const { name, parts } of [...dropped].filter((unit) => failedFiles.has(unit.name) || isWholeTest)) {
        table.add({
          name,
          storedAt: Date.now(),
          record: undefined,
          tests: 0,
          fingerprints: parts.map((id) => table.partOf(id)),
        });
        flaky.push(name || check.name);
      }
      table.save();
    }
    // A per-file tool must not reuse the findings of an older result either.
    if (status === 'failed') this.#history.of(check.name).latest = undefined;
    return [...new Set(flaky)];
  }

  #touchedUnder({ reads }: Key): Difference[] {
    return relevantTo(reads, [...this.#interval.touched.values()]);
  }

  /** Says what changed of all that a key holds. */
  #whyKeyIsStale(check: PlannedCheck, key: Key): string | undefined {
    const { checkout, after } = this.#interval;
    const now = nonFileInputsOf(check, key.reads, checkout, after, this.#keys.environmentOf(check));
    const label = Object.keys({ ...now, ...key.nonFileInputs }).find((each) => now[each] !== key.nonFileInputs[each]);
    const changed = this.#touchedUnder(key)[0]?.name ?? label;
    return changed && `${changed} changed while it ran`;
  }

  async #holding(check: PlannedCheck, table: UnitTable, name: string): Promise<StoredUnit[]> {
    const holding: StoredUnit[] = [];
    for (const unit of table.resultsOf(name).filter((each) => !isExpired(check, each))) {
      if ((await table.changesOf(unit, this.#interval.after, this.#keys.environmentOf(check))).length === 0)
        holding.push(unit);
    }
    return holding;
  }

  /** Whether the unit failed earlier, though nothing that it read then has changed. */
  async #hasFailed(check: PlannedCheck, table: UnitTable, name: string): Promise<boolean> {
    const mayHave = table.resultsOf(name).some(({ record }) => record === undefined);
    return mayHave && (await this.#holding(check, table, name)).some(({ record }) => record === undefined);
  }

  async #storeTestFiles(
    { outcome, tests: list }: FinishedCheck,
    observation: Observation,
    key: Key,
    capture: FingerprintCapture,
  ): Promise<Unstored> {
    const { check, findings, reason } = outcome;
    // A failure that no test accounts for may be any test's doing.
    if (observation.units.size === 0 || reason !== undefined) return {};
    const shared = this.#whyKeyIsStale(check, key) ?? (await capture.of(observation.shared));
    if (typeof shared === 'string')
      return Object.fromEntries([...observation.units.keys()].map((name) => [name, shared]));

    const { store, identities } = this.#keys;
    const table = this.#keys.tableOf(key.id);
    const blamed = new Set(findings.flatMap(({ file, gates, rule }) => (gates && rule !== 'coverage' ? file : [])));
    const location = new Map([[InputKind.location, identities.of(InputKind.location, {})]]);
    const sharedParts = split(shared);
    const unstored: Unstored = {};
    for (const [name, { footprint, passed, tests, data }] of observation.units) {
      const own = await capture.of(footprint);
      const hasPassed = passed && !blamed.has(name);
      if (typeof own === 'string') unstored[name] = own;
      else if (hasPassed && (await this.#hasFailed(check, table, name))) unstored[name] = FLAKY;
      else if (hasPassed && data === undefined) unstored[name] = 'its coverage did not arrive';
      else {
        const names = list?.[name] ?? [];
        const record = hasPassed ? `data-${digestOf(JSON.stringify(names) + (data ?? ''))}` : undefined;
        if (record) store.write(record, names, [Buffer.from(data ?? '')]);
        const fingerprints = [...split(own), ...sharedParts, ...(footprint.isPinned && hasPassed ? [location] : [])];
        table.add({ name, storedAt: observation.startedAt, record, tests, fingerprints });
      }
    }
    table.remove(
      (unit) => isExpired(check, unit) && !observation.units.has(unit.name) && unit !== table.resultsOf(unit.name)[0],
    );
    table.save();
    return unstored;
  }

  /** All that the whole check read: what this run was seen to, and what the results that it built on had. */
  async #fingerprintOf(
    { outcome, observation, isPartial }: FinishedCheck,
    { miss }: StartedCheck,
    key: Key,
    capture: FingerprintCapture,
  ): Promise<Fingerprint | string> {
    if (key.reads.inputs && key.reads.kind === 'code') return new Map();
    if (!observation) return key.reads.observed ? 'it could not be watched' : new Map();
    const footprints = [
      observation.shared,
      observation.suite,
      ...[...observation.units.values()].map(({ footprint }) => footprint),
    ];
    const all = footprints.reduce(mergeInto, emptyFootprint());
    const { table, states } = miss.testFiles ?? {};
    const parts = new Set(observation.reused.flatMap((name) => states?.get(name)?.unit?.parts ?? []));
    // A part with the location alone is there for the file's coverage. Its verdict holds in any worktree.
    const isPin = (part: Fingerprint): boolean => part.size === 1 && part.has(InputKind.location);
    const reused = [...parts].flatMap((id) => table?.partOf(id) ?? []).filter((part) => !isPin(part));
    const earlier = new Map(reused.flatMap((part) => [...part]));
    const { before } = this.#interval;
    for (const input of isPartial ? (miss.since?.inputs ?? []) : [])
      earlier.set(input, before.of(input, this.#keys.environmentOf(outcome.check)));
    const own = await capture.of(all);
    return typeof own === 'string' ? own : new Map([...own, ...earlier]);
  }

  /** Returns the stored fingerprint, or else why there is none, unless that is plain from the result itself. */
  async #storeWhole(
    finished: FinishedCheck,
    started: StartedCheck,
    capture: FingerprintCapture,
    files: Unstored,
  ): Promise<Fingerprint | string | undefined> {
    const { outcome, observation } = finished;
    const { check } = outcome;
    const key = started.whole;
    // Where test files are units, their own failures are remembered.
    const isFailure =
      isFailedTest(outcome) && !observation?.units.size && !observation?.reused.length && !key?.reads.inputs;
    if (!key || !(isFailure || isStorable(outcome)) || this.#hasFindingInMissingFile(outcome)) return undefined;
    const [file, why] = Object.entries(files).find(([, reason]) => reason === FLAKY || !key.reads.inputs) ?? [];
    if (file !== undefined && observation?.shared.unknown === undefined) return `${file}: ${why}`;
    const fingerprint = this.#whyKeyIsStale(check, key) ?? (await this.#fingerprintOf(finished, started, key, capture));
    if (typeof fingerprint === 'string') return fingerprint;

    const table = this.#keys.tableOf(key.id);
    if (!isFailure && (await this.#hasFailed(check, table, WHOLE_CHECK))) return FLAKY;
    const record = isFailure
      ? undefined
      : writeResult(this.#keys.store, outcome, this.#outDir, this.#keys.checkout.top);
    if (record === undefined && !isFailure) return undefined;
    const times = (observation?.reused ?? []).map(
      (name) => started.miss.testFiles?.states.get(name)?.unit?.storedAt ?? 0,
    );
    const storedAt = times.reduce((oldest, time) => Math.min(oldest, time), Date.now());
    table.add({ name: WHOLE_CHECK, storedAt, record, tests: 0, fingerprints: split(fingerprint) });
    table.save();
    if (record !== undefined) this.#history.remember(check.name, key, record, this.#interval.before.tree);
    return fingerprint;
  }

  /**
   * Keeps a pass that no run can reuse for the gate. The gate has other variables than the agent's shell, so a check
   * that lists them needs this too, and is then still held to the rest of its fingerprint.
   */
  #storeForTurn(outcome: Outcome, { turn }: StartedCheck, stored: Fingerprint | undefined): void {
    if (!turn) return;
    const { store } = this.#keys.snapshot;
    store.remove(turn.id);
    const isPass = outcome.status === 'passed' && isStorable(outcome);
    if (!isPass || stored?.has(`${InputKind.variable}*`) === false || this.#whyKeyIsStale(outcome.check, turn)) return;
    const record = writeResult(store, outcome, this.#outDir, this.#keys.checkout.top);
    if (record === undefined) return;
    const fingerprints = [new Map([...(stored ?? [])].filter(([input]) => input[0] !== InputKind.variable))];
    const table = this.#keys.tableOf(turn.id);
    table.add({ name: WHOLE_CHECK, storedAt: Date.now() - outcome.durationMs, record, tests: 0, fingerprints });
    table.save();
  }

  /** A finding may be in a file that was created and deleted during the run, which comparing trees cannot show. */
  #hasFindingInMissingFile({ findings }: Outcome): boolean {
    return [...new Set(findings.map(({ file }) => file))].some(
      (file) => file !== null && !statAt(path.join(this.#keys.checkout.root, file)),
    );
  }
}
