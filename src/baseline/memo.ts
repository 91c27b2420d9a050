import path from 'node:path';

import { digestOf } from '../lib/digest.ts';
import { stampFrom, statOf } from '../lib/fs/files.ts';
import { StateFile } from '../lib/fs/state-file.ts';
import { isRecord, stringsIn, valueAt } from '../lib/unknown.ts';
import { VERSION } from '../model/build.ts';
import type { Finding } from '../model/finding.ts';
import { BASELINE_FILE } from '../model/names.ts';
import type { Baseline } from './entry.ts';
import { formatExtent } from './extent.ts';

/** A file system's clock can be this coarse, so a younger file could change again and keep its times. */
const SETTLE_MS = 2000;

/** Returns a stamp that changes whenever the file does, or `undefined` when the file is too young for that to hold. */
function reliableStampOf(file: string): string | undefined {
  const stats = statOf(file);
  return stats && Date.now() - stats.ctimeMs < SETTLE_MS ? undefined : stampFrom(stats);
}

interface StoredMemo {
  readonly checks: Readonly<Record<string, unknown>>;
}

interface CheckMemo {
  readonly size: number;
  /** The signatures of files whose findings and entries paired off exactly. */
  readonly settled: ReadonlySet<string>;
}

/**
 * Remembers which source files matched the current baseline file, so that a run reads only the sources that changed,
 * and reads the baseline only if one did. Losing it only costs time.
 */
export class Memo {
  readonly #root: string;
  /** It is absent while the baseline file is too young to have a stamp. */
  readonly #file: StateFile<StoredMemo> | undefined;
  #checks: Map<string, CheckMemo> | undefined;
  #hasChanged = false;

  constructor(root: string, stateDir: string) {
    this.#root = root;
    const stamp = reliableStampOf(path.join(root, BASELINE_FILE));
    if (stamp === undefined) return;
    this.#file = new StateFile({
      path: path.join(stateDir, 'baseline.json'),
      version: `${VERSION}:${import.meta.filename}:${root}:${stamp}`,
      isIntact: ({ checks }) => isRecord(checks),
    });
    const checks = this.#file.read()?.checks;
    if (!checks) return;
    this.#checks = new Map(
      Object.entries(checks).map(([name, check]) => [
        name,
        { size: Number(valueAt(check, 'size')), settled: new Set(stringsIn(valueAt(check, 'settled'))) },
      ]),
    );
  }

  get knowsBaseline(): boolean {
    return this.#checks !== undefined;
  }

  learn(baseline: Baseline): void {
    this.#checks = new Map(
      [...baseline].map(([name, entries]) => [name, { size: entries.length, settled: new Set() }]),
    );
    this.#hasChanged = true;
  }

  /** How many entries the check has. */
  sizeOf(check: string): number {
    return this.#checks?.get(check)?.size ?? 0;
  }

  /**
   * Hashes a file's stamp with its findings. Call it before reading the file, so that a later edit changes the result.
   */
  signatureOf(file: string, findings: readonly Finding[]): string | undefined {
    if (!this.#file) return undefined;
    const stamp = file === '' ? 'none' : reliableStampOf(path.resolve(this.#root, file));
    if (stamp === undefined) return undefined;
    const lines = findings.map(
      (one) =>
        `${one.line}:${one.column}:${one.rule}\0${one.message}\0${one.stableMessage}\0${one.isSensitive ? '!' : ''}${formatExtent(one)}\0`,
    );
    return digestOf(`${file}\0${stamp}\0${lines.join('')}`);
  }

  isSettled(check: string, signature: string | undefined): boolean {
    return signature !== undefined && this.#checks?.get(check)?.settled.has(signature) === true;
  }

  settle(check: string, signatures: readonly string[]): void {
    this.#checks?.set(check, { size: this.sizeOf(check), settled: new Set(signatures) });
    this.#hasChanged = true;
  }

  save(): void {
    if (!this.#hasChanged || !this.#file) return;
    const checks = [...(this.#checks ?? [])].map(([name, { size, settled }]) => [
      name,
      { size, settled: [...settled] },
    ]);
    try {
      this.#file.write({ checks: Object.fromEntries(checks) });
    } catch {
      // The next run works it out again.
    }
  }
}
