import fs from 'node:fs';

import { statAt } from '../../lib/fs/lenient.ts';
import type { Env } from '../../model/io.ts';
import type { Difference } from '../file-index/tree.ts';
import type { Footprint, Seen } from './footprint.ts';
import type { Identities } from '../fingerprint/identities.ts';
import {
  absolutePath,
  type Checkout,
  type Fingerprint,
  type Input,
  InputKind,
  isContent,
  isInstalled,
} from '../fingerprint/inputs.ts';

const MAX_SEARCHED_BYTES = 8 * 1024 * 1024;

/** Some file systems keep times in steps of this length. */
const COARSE_TICK_MS = 2000;

export interface RunInterval {
  readonly checkout: Checkout;
  /** The identities from before the checks ran, and from after. */
  readonly before: Identities;
  readonly after: Identities;
  /** The tree's paths that were touched in between, by name, even if they then changed back. */
  readonly touched: ReadonlyMap<string, Difference>;
}

/** A module's identity covers its content, and that covers its presence. */
function isImplied(input: Input, inputs: ReadonlyMap<Input, Seen>): boolean {
  const has = (kind: InputKind): boolean => inputs.has(kind + input.slice(1));
  if (input[0] === InputKind.presence) return has(InputKind.module) || has(InputKind.content);
  return input[0] === InputKind.content && has(InputKind.module);
}

/** Turns what a run was seen to read into a fingerprint. The identities are taken afterwards, so none may have changed. */
export class FingerprintCapture {
  readonly #interval: RunInterval;
  readonly #startedAt: number;
  readonly #environment: Env;
  readonly #modified = new Map<Input, boolean>();
  readonly #located = new Map<Input, boolean>();

  constructor(interval: RunInterval, startedAt: number, environment: Env) {
    this.#interval = interval;
    this.#startedAt = startedAt;
    this.#environment = environment;
  }

  /** Returns the fingerprint, or why there can be none. */
  async of({ inputs, written, unknown }: Footprint): Promise<Fingerprint | string> {
    if (unknown !== undefined) return `it ${unknown}`;
    const { after } = this.#interval;
    await after.prepare(inputs.keys());
    const fingerprint = new Map<Input, string>();
    for (const [input, seen] of inputs) {
      const identity = after.of(input, this.#environment);
      const unsettled = await this.#whatChanged(input, seen, identity, written);
      if (unsettled !== undefined) return `${unsettled} changed while it ran`;
      if (!isImplied(input, inputs)) fingerprint.set(input, identity);
      if (this.#namesCheckout(input)) fingerprint.set(InputKind.location, after.of(InputKind.location, {}));
    }
    return fingerprint;
  }

  async #whatChanged(
    input: Input,
    seen: Seen,
    identity: string,
    written: ReadonlySet<string>,
  ): Promise<string | undefined> {
    const { checkout, before, after, touched } = this.#interval;
    const [kind, name] = [input[0], input.slice(1)];
    if (seen === 'output' || kind === InputKind.variable || kind === InputKind.location || kind === InputKind.above)
      return undefined;
    if (kind === InputKind.glob || kind === InputKind.namesakes) return this.#addedOrRemoved(input);
    if ((seen === 'absent') !== (identity === 'absent')) return name;
    if (seen === 'absent' || kind === InputKind.presence || identity === 'directory') return undefined;
    const file = absolutePath(checkout, name);
    if (after.kindOf(name) === undefined) return this.#isModified(input, file) ? name : undefined;
    if (!touched.has(name)) return undefined;
    // A unit may change a file and put it back. Anyone else who does may have shown it other bytes.
    return kind !== InputKind.listing && written.has(file) && before.of(input, {}) === identity ? undefined : name;
  }

  /** A file that came or went during the run may or may not have been found by a search. */
  async #addedOrRemoved(input: Input): Promise<string | undefined> {
    const { after, touched } = this.#interval;
    const moved = [...touched.values()].filter(({ change }) => change !== 'changed');
    return moved.length === 0 ? undefined : moved.find(await after.candidateTest(input))?.name;
  }

  #isModified(input: Input, file: string): boolean {
    if (!this.#modified.has(input)) {
      const stats = statAt(file);
      // The change time of an installed file moves when pnpm links it into another project.
      const time = (isInstalled(file) ? stats?.mtimeMs : stats?.ctimeMs) ?? Infinity;
      const latest = time % 1000 === 0 ? time + COARSE_TICK_MS : Math.floor(time);
      this.#modified.set(input, latest > this.#startedAt && time < Date.now() + COARSE_TICK_MS);
    }
    return this.#modified.get(input) === true;
  }

  /** A file such as a snapshot may hold the checkout's path, and then a test passes only there. */
  #namesCheckout(input: Input): boolean {
    if (!isContent(input) || isInstalled(input) || input[1] === '/') return false;
    if (!this.#located.has(input)) {
      const { checkout } = this.#interval;
      const file = absolutePath(checkout, input.slice(1));
      const stats = statAt(file);
      const isSearched = stats?.isFile() === true && stats.size < MAX_SEARCHED_BYTES && (stats.mode & 0o400) !== 0;
      this.#located.set(input, isSearched && fs.readFileSync(file).includes(checkout.top));
    }
    return this.#located.get(input) === true;
  }
}
