import { digestOf } from '../lib/digest.ts';
import type { Env } from '../model/io.ts';
import type { PlannedCheck, Reads } from '../model/plan.ts';
import { checkoutOf } from '../project/root.ts';
import { FileIdentities } from './fingerprint/file-identities.ts';
import type { FilesDigest } from './fingerprint/files.ts';
import { Identities } from './fingerprint/identities.ts';
import type { Checkout } from './fingerprint/inputs.ts';
import { type NonFileInputs, nonFileInputsOf } from './fingerprint/non-file-inputs.ts';
import type { Snapshot } from './snapshot.ts';
import { Store } from './store/store.ts';
import { type StoredUnit, UnitTable } from './unit-table.ts';

/** The result of code expires, because code can depend on the date. */
const LIFETIME_MS = 60 * 60 * 1000;

/** A key holds what is known of a result's inputs before the check runs. A fingerprint holds what the run showed. */
export interface Key extends Pick<FilesDigest, 'unwatched' | 'unmatched'> {
  readonly id: string;
  readonly reads: Reads;
  readonly nonFileInputs: NonFileInputs;
}

/**
 * A check has up to three keys: for its `whole` result, for its `testFiles`, and for a pass that only the gate may
 * accept, within one `turn`.
 */
export type Purpose = 'whole' | 'testFiles' | 'turn';

/** Whether a check's `reads` can ever tell all that it depends on. */
export const isKnowable = ({ kind, observed, inputs }: Reads): boolean =>
  kind !== 'code' || observed === true || inputs !== undefined;

export function isExpired({ slot, reads }: PlannedCheck, { storedAt }: StoredUnit): boolean {
  const age = Date.now() - storedAt;
  return (slot === 'test' || (reads?.kind === 'code' && !reads.inputs)) && (age > LIFETIME_MS || age < 0);
}

function readsFor({ inputs, observed, ...reads }: Reads, purpose: Purpose): Reads {
  if (purpose === 'turn') return { kind: 'code', outside: reads.outside };
  return purpose === 'whole' && inputs ? { ...reads, inputs } : { ...reads, observed };
}

/** Works out the keys of checks from the project as it is now, and opens what is stored under them. */
export class Keys {
  readonly snapshot: Snapshot;
  readonly checkout: Checkout;
  /** Where results are. The snapshot's own store holds what belongs to this checkout alone. */
  readonly store: Store;
  readonly environmentOf: (check: PlannedCheck) => Env;
  readonly files: FileIdentities;
  #identities: Identities | undefined;

  constructor(snapshot: Snapshot, environmentOf: (check: PlannedCheck) => Env, readOnly: boolean) {
    this.snapshot = snapshot;
    this.checkout = { root: snapshot.root, top: checkoutOf(snapshot.root) };
    this.store = Store.shared(snapshot.root, readOnly) ?? snapshot.store;
    this.environmentOf = environmentOf;
    this.files = new FileIdentities(snapshot.store, this.checkout.top);
  }

  get identities(): Identities {
    if (this.#identities?.tree !== this.snapshot.tree)
      this.#identities = new Identities(this.checkout, this.snapshot.tree, this.files, this.store.directory);
    return this.#identities;
  }

  /** Forgets all identities and reads the tree again, after tools have run. */
  async refresh(): Promise<void> {
    await this.snapshot.refresh();
    this.#identities = undefined;
  }

  async of(check: PlannedCheck, allReads: Reads, purpose: Purpose): Promise<Key> {
    const reads = readsFor(allReads, purpose);
    const { digest, unwatched, unmatched } = await this.snapshot.digestFor(reads);
    const nonFileInputs = nonFileInputsOf(check, reads, this.checkout, this.identities, this.environmentOf(check));
    return {
      unwatched,
      unmatched,
      id: `${purpose}-${digestOf(digest + JSON.stringify(nonFileInputs))}`,
      reads,
      nonFileInputs,
    };
  }

  storeOf(id: string): Store {
    return id.startsWith('turn') ? this.snapshot.store : this.store;
  }

  tableOf(id: string): UnitTable {
    return new UnitTable(this.storeOf(id), id);
  }
}
