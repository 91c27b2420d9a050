import fs from 'node:fs';
import path from 'node:path';

import { errorCode, throwIfInterrupted } from '../core/errors.ts';

/** A holder that was killed stops refreshing its lock, which is free again after this long. */
const STALE_MS = 10_000;
const POLL_MS = 25;

export interface LockOptions {
  readonly signal?: AbortSignal | undefined;
  /** Called once, if another process holds the lock. */
  readonly onWait?: () => void;
}

/** Runs `work` while no other process does under the same `file`, waiting for as long as that takes. */
export async function withLock<T>(file: string, work: () => Promise<T> | T, options: LockOptions = {}): Promise<T> {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const { lockSync } = (await import('proper-lockfile')).default;
  const acquire = async (hasWaited: boolean): Promise<() => void> => {
    throwIfInterrupted(options.signal);
    try {
      return lockSync(file, { realpath: false, stale: STALE_MS, update: 1000, onCompromised: () => {} });
    } catch (error) {
      if (errorCode(error) !== 'ELOCKED') throw error;
      if (!hasWaited) options.onWait?.();
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      return acquire(true);
    }
  };
  const release = await acquire(false);
  try {
    return await work();
  } finally {
    try {
      release();
    } catch {
      // The lock is gone already, as when someone deleted the directory.
    }
  }
}
