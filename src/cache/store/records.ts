import fs from 'node:fs';
import path from 'node:path';

import { statOf, writeAtomic } from '../../lib/fs/files.ts';
import { stampOf } from '../../lib/fs/lenient.ts';
import type { Outcome, PlannedCheck } from '../../model/plan.ts';
import type { Store } from './store.ts';

/** A test result expires, because a test can depend on the date or on a service. */
const TEST_LIFETIME_MS = 60 * 60 * 1000;
const MAX_RECORD_BYTES = 160 * 1024 * 1024;

interface ResultHeader {
  /** The outcome before masking. Each run applies the baseline again. */
  readonly outcome: Omit<Outcome, 'check'>;
  readonly storedAt: number;
}

export interface StoredResult {
  readonly outcome: Outcome;
  /** Why the result cannot be reused although its key matches, if it cannot. */
  readonly expired: string | undefined;
  /** Writes the artifacts back to the output directory, and returns the outcome. */
  restore(outDir: string): Outcome;
}

function whyExpired(check: PlannedCheck, { outcome, storedAt }: ResultHeader): string | undefined {
  const age = Date.now() - storedAt;
  if (check.slot === 'test' && (age > TEST_LIFETIME_MS || age < 0)) return 'its last pass is over an hour old';
  const changed = Object.entries(outcome.alsoRead ?? {}).find(([file, stamp]) => stampOf(file) !== stamp);
  // An entry with no stamp is the reason that was given to `neverReplay`.
  return changed && (changed[1] === '' ? changed[0] : `${changed[0]} changed`);
}

export function readResult(store: Store, check: PlannedCheck, key: string): StoredResult | undefined {
  const record = store.read<ResultHeader>(`result-${key}`);
  if (!record) return undefined;
  const outcome: Outcome = { ...record.header.outcome, check, durationMs: 0, cached: true };
  return {
    outcome,
    expired: whyExpired(check, record.header),
    restore(outDir) {
      for (const [index, name] of (outcome.artifacts ?? []).entries())
        writeAtomic(path.join(outDir, name), record.sections[index] ?? '');
      return outcome;
    },
  };
}

/** A result is stored only if its inputs fully explain it: never a crash, a timeout, a failed test or a partial run. */
export function isStorable({ check, status, reason, narrowed }: Outcome): boolean {
  return status !== 'skipped' && reason === undefined && !narrowed && (status === 'passed' || check.slot !== 'test');
}

/** Returns whether the result was stored. It is not if an artifact is missing, or they are too large. */
export function writeResult(
  store: Store,
  key: string,
  { check: _check, ...outcome }: Outcome,
  outDir: string,
): boolean {
  const files = (outcome.artifacts ?? []).map((name) => path.join(outDir, name));
  const totalBytes = files.reduce((sum, file) => sum + (statOf(file)?.size ?? Infinity), 0);
  if (totalBytes > MAX_RECORD_BYTES) return false;
  const header: ResultHeader = { outcome, storedAt: Date.now() };
  store.write(
    `result-${key}`,
    header,
    files.map((file) => fs.readFileSync(file)),
  );
  return true;
}
