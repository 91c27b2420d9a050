import fs from 'node:fs';
import path from 'node:path';

import { lockSync } from 'proper-lockfile';

import { errorCode, throwIfInterrupted } from '../../model/errors.ts';
import { stateOfHolder, writeHolder } from './lock-holder.ts';

/** When we cannot tell whether its holder is alive, a lock that is not refreshed is free again after this long. */
const STALE_MS = 10_000;
/** Without `/proc`, a new process that has a dead holder's id looks like that holder. */
const MAX_HELD_MS = 24 * 60 * 60 * 1000;
const POLL_MS = 25;

export interface LockOptions {
  readonly signal?: AbortSignal | undefined;
  /** Called once, if another process holds the lock. */
  readonly onWait?: () => void;
}

function tryLockFor(file: string, stale: number): (() => void) | undefined {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    const release = lockSync(file, { realpath: false, stale, update: 1000, onCompromised: () => {} });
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

/** Only one waiter at a time may do this, or it could remove the lock that another has just taken. */
function freeFromDeadHolder(file: string, holderFile: string): boolean {
  const release = tryLockFor(holderFile, STALE_MS);
  if (release && stateOfHolder(holderFile) === 'dead') {
    fs.rmSync(`${file}.lock`, { recursive: true, force: true });
    fs.rmSync(holderFile, { force: true });
  }
  release?.();
  return release !== undefined;
}

/** Takes the lock and returns the function that releases it, or `undefined` when another process holds it. */
function tryLock(file: string): (() => void) | undefined {
  const holderFile = `${file}.holder`;
  const holder = stateOfHolder(holderFile);
  if (holder === 'dead') {
    return freeFromDeadHolder(file, holderFile) ? tryLock(file) : undefined;
  }
  // A holder that is suspended refreshes nothing, but must keep its lock.
  const release = tryLockFor(file, holder === 'alive' ? MAX_HELD_MS : STALE_MS);
  if (!release) return undefined;
  try {
    writeHolder(holderFile);
  } catch (error) {
    release();
    throw error;
  }
  return () => {
    fs.rmSync(holderFile, { force: true });
    release();
  };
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

/** Like `withLock`, for brief work that is synchronous. It names no holder, so a kill leaves nothing for git to list. */
export function withLockSync(file: string, work: () => void): void {
  let release = tryLockFor(file, STALE_MS);
  for (; !release; release = tryLockFor(file, STALE_MS))
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
  try {
    work();
  } finally {
    release();
  }
}
