import path from 'node:path';

import { isKnowable } from '../cache/keys.ts';
import type { Miss } from '../cache/miss.ts';
import type { Observation } from '../cache/observe/log.ts';
import { Observer } from '../cache/observe/observer.ts';
import type { ReusableUnit } from '../model/observation.ts';
import type { Outcome, PlannedCheck } from '../model/plan.ts';
import type { TestList } from '../model/test-list.ts';
import { checkoutOf } from '../project/root.ts';
import { isSharedConfig } from './narrow.ts';
import type { Session } from './session.ts';

/** What watching a check showed. */
export interface WatchedRun extends Pick<Outcome, 'testFiles'> {
  readonly observation: Observation;
  readonly reusedTests: number;
  readonly reusedList: TestList;
  /** `--changed` kept a test file from running that had no pass to reuse. */
  readonly hasLeftOut: boolean;
}

export interface Watch {
  readonly observer: Observer;
  finish(): Promise<WatchedRun>;
}

export const changesFor = (check: PlannedCheck, { changed }: Session): readonly string[] | undefined =>
  check.isWhole ? undefined : changed;

/** Puts a check under the probe, if a result of it could be stored. `directory` is one of our own for the log. */
export function startWatching(
  check: PlannedCheck,
  session: Session,
  { testFiles }: Miss,
  directory: string,
): Watch | undefined {
  const { reads } = check;
  // `inputs` say all that code depends on, but an analyser's dependencies still count.
  if (!session.useCache || !reads || !isKnowable(reads) || (reads.inputs && reads.kind === 'code' && !testFiles))
    return undefined;
  const { root, outDir } = session.paths;
  const changed = changesFor(check, session);
  const leftOut = new Set(changed && !changed.some(isSharedConfig) ? testFiles?.unreachedBy(changed) : []);
  function* reusable(): Generator<ReusableUnit> {
    for (const name of testFiles?.states.keys() ?? []) {
      const data = leftOut.has(name) ? null : testFiles?.dataOf(name);
      if (data !== undefined) yield [path.join(root, name), data];
    }
  }
  const context = {
    root,
    top: checkoutOf(root),
    startedAt: Date.now(),
    ownDirectories: new Set([outDir]),
    isComplete: reads.observed === true && (!reads.inputs || testFiles !== undefined),
  };
  const observer = new Observer(context, directory, reusable());
  return {
    observer,
    async finish() {
      const observation = await observer.finish();
      const reused = observation.reused.filter((name) => !leftOut.has(name));
      const ran = observation.units.size + observation.doubted;
      return {
        observation,
        testFiles: ran + reused.length > 0 ? { ran, reused: reused.length } : undefined,
        reusedTests: reused.reduce((sum, name) => sum + (testFiles?.states.get(name)?.unit?.tests ?? 0), 0),
        reusedList: Object.fromEntries(reused.map((name) => [name, testFiles?.tests.get(name) ?? []])),
        hasLeftOut: reused.length < observation.reused.length,
      };
    },
  };
}
