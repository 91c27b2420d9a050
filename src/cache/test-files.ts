import path from 'node:path';

import { ancestorsOf } from '../lib/fs/paths.ts';
import type { PlannedCheck } from '../model/plan.ts';
import { importNameOf } from './fingerprint/identities.ts';
import { describeChange, type Input, InputKind } from './fingerprint/inputs.ts';
import type { CheckHistory } from './history.ts';
import { isExpired, type Key, type Keys } from './keys.ts';
import { editedDependencyAmong, type StoredUnit, type UnitTable } from './unit-table.ts';

export const EXPIRED = 'its last pass is over an hour old';

/** What the cache knows of one test file. */
export interface TestFileState {
  /** Why it must run. Without a reason its result is reused. */
  readonly reason?: string;
  /** Its newest result whose inputs are all the same, whether or not that can be reused. */
  readonly unit?: StoredUnit;
}

/** The test files of one check that earlier runs have seen, from the project root. */
export class TestFiles {
  readonly table: UnitTable;
  readonly states = new Map<string, TestFileState>();
  /** The names of the tests in each file that `dataOf` has read. */
  readonly tests = new Map<string, readonly string[]>();
  /** An installed file that one of them read, and that has changed though nothing was installed. */
  editedDependency: string | undefined;
  readonly #keys: Keys;

  private constructor(table: UnitTable, keys: Keys) {
    this.table = table;
    this.#keys = keys;
  }

  static async open(check: PlannedCheck, key: Key, history: CheckHistory, keys: Keys): Promise<TestFiles> {
    const files = new TestFiles(keys.tableOf(key.id), keys);
    const environment = keys.environmentOf(check);
    const stateOf = async (name: string): Promise<TestFileState> => {
      let reason: string | undefined;
      for (const unit of files.table.resultsOf(name)) {
        const changes = await files.table.changesOf(unit, keys.identities, environment);
        const [change] = changes;
        if (reason === undefined) files.editedDependency ??= editedDependencyAmong(changes);
        if (change) reason ??= describeChange(change.input, change.before, change.now);
        else if (unit.record === undefined) return { unit, reason: 'it failed on these inputs' };
        else if (isExpired(check, unit)) return { unit, reason: EXPIRED };
        else if (keys.store.has(unit.record)) return { unit };
      }
      return { reason: history.unstoredFiles?.[name] ?? reason ?? 'no result is stored' };
    };
    for (const name of new Set([...files.table.names, ...Object.keys(history.unstoredFiles ?? {})])) {
      if (keys.identities.of(InputKind.presence + name, {}) !== 'absent') files.states.set(name, await stateOf(name));
    }
    return files;
  }

  /** What the driver stored with a reusable file. */
  // fallow-ignore-next-line unused-class-member -- its callers get the object in a way that fallow does not follow
  dataOf(name: string): string | undefined {
    const { reason, unit } = this.states.get(name) ?? {};
    const stored = reason === undefined && unit?.record ? this.#keys.store.read<string[]>(unit.record) : undefined;
    if (stored) this.tests.set(name, stored.header);
    return stored?.sections[0]?.toString();
  }

  /** For `--changed`: the files that would run, though they are known to read none of the `changed` files. */
  // fallow-ignore-next-line unused-class-member -- its callers get the object in a way that fallow does not follow
  unreachedBy(changed: readonly string[]): string[] {
    const [names, directories, stems] = [
      changed,
      changed.flatMap((file) => ancestorsOf(path.dirname(file))),
      changed.map(importNameOf),
    ].map((each) => new Set(each));
    const isReached = (input: Input): boolean => {
      if (input[0] === InputKind.namesakes) return stems?.has(importNameOf(input.slice(1))) === true;
      return (input[0] === InputKind.listing ? directories : names)?.has(input.slice(1)) === true;
    };
    const reached = new Map<string, boolean>();
    const isPartReached = (id: string): boolean => {
      if (!reached.has(id)) reached.set(id, [...this.table.partOf(id).keys()].some(isReached));
      return reached.get(id) === true;
    };
    return [...this.states].flatMap(([name, { reason, unit }]) =>
      reason && unit && !unit.parts.some(isPartReached) ? name : [],
    );
  }
}
