import fs from 'node:fs';
import path from 'node:path';

import { lockSync } from 'proper-lockfile';

import { errorCode, throwIfInterrupted } from '../../model/errors.ts';

/** A holder that was killed stops refreshing its lock, which is free again after this long. */
const STALE_MS = 10_000;
const POLL_MS = 25;

export interface LockOptions {
  readonly signal?: AbortSignal | undefined;
  /** Called once, if another process holds the lock. */
  readonly onWait?: () => void;
}

/** Takes the lock and returns the function that releases it, or `undefined` when another process holds it. */
function tryLock(file: string): (() => void) | undefined {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    const release = lockSync(file, { realpath: false, stale: STALE_MS, update: 1000, onCompromised: () => {} });
    return () => {
      try {
        release();
      } catch {
        // The lock is gone already, as when someone deleted the directory.
      }
    };
  } catch (error) {
    if (errorCode(error) === 'ELOCKED') return undefined;
    throw error;
  }
}

/** Runs `work` while no other process does under the same `file`, waiting for as long as that takes. */
export async function withLock<T>(file: string, work: () => Promise<T> | T, options: LockOptions = {}): Promise<T> {
  throwIfInterrupted(options.signal);
  let release = tryLock(file);
  if (!release) options.onWait?.();
  for (; !release; release = tryLock(file)) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    throwIfInterrupted(options.signal);
  }
  try {
    return await work();
  } finally {
    release();
  }
}

/** Like `withLock`, for brief work that is synchronous. */
export function withLockSync(file: string, work: () => void): void {
  let release = tryLock(file);
  for (; !release; release = tryLock(file)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
  try {
    work();
  } finally {
    release();
  }
}
