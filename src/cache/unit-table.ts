import { digestOfData } from '../lib/digest.ts';
import type { Env } from '../model/io.ts';
import type { Identities } from './fingerprint/identities.ts';
import { type Fingerprint, type Input, InputKind, isContent, isInstalled } from './fingerprint/inputs.ts';
import type { Store } from './store/store.ts';

/** The name of the unit that is a whole check. A test file's is its path from the project root. */
export const WHOLE_CHECK = '';

/** A unit keeps a few results, for a branch that is checked out again and for other worktrees. */
const MAX_RESULTS = 4;

/** Stands for a part that was pruned. No checkout has this identity. */
const LOST_PART = [InputKind.location, 'lost'];

export interface StoredUnit {
  readonly name: string;
  readonly storedAt: number;
  /** The record that holds its result. A failed test has none: it is remembered only to recognize a flaky one. */
  readonly record: string | undefined;
  /** How many of its tests passed. */
  readonly tests: number;
  /** Its fingerprint in parts, by their ids. Test files have most of their inputs in common. */
  readonly parts: readonly string[];
}

export type NewUnit = Omit<StoredUnit, 'parts'> & { readonly fingerprints: readonly Fingerprint[] };

export interface InputChange {
  readonly input: Input;
  readonly before: string;
  readonly now: string;
}

/** The stored results under one key, newest first, and what each depended on. */
export class UnitTable {
  readonly #store: Store;
  readonly #record: string;
  #units: Map<string, StoredUnit[]>;
  #loadedParts: Map<string, Buffer> | undefined;
  readonly #changes = new WeakMap<Identities, Map<string, InputChange[]>>();
  readonly #ids = new WeakMap<Fingerprint, string>();

  constructor(store: Store, record: string) {
    this.#store = store;
    this.#record = record;
    this.#units = Map.groupBy(store.read<StoredUnit[]>(record)?.header ?? [], ({ name }) => name);
  }

  /** Each part is its inputs and their identities in turn, joined by NUL. An unchanged run reads none. */
  get #parts(): Map<string, Buffer> {
    if (!this.#loadedParts) {
      const { header: ids = [], sections = [] } = this.#store.read<string[]>(`parts-${this.#record}`) ?? {};
      this.#loadedParts = new Map(sections.map((part, index) => [ids[index] ?? '', part]));
    }
    return this.#loadedParts;
  }

  get names(): string[] {
    return [...this.#units.keys()];
  }

  resultsOf(name: string): readonly StoredUnit[] {
    return this.#units.get(name) ?? [];
  }

  partOf(id: string): Map<Input, string> {
    const words = this.#parts.get(id)?.toString().split('\0') ?? LOST_PART;
    const part = new Map<Input, string>();
    for (let index = 1; index < words.length; index += 2) part.set(words[index - 1] ?? '', words[index] ?? '');
    return part;
  }

  inputsOf(units: readonly StoredUnit[]): Input[] {
    return [...new Set(units.flatMap(({ parts }) => parts))].flatMap((id) => [...this.partOf(id).keys()]);
  }

  /** Lists the inputs of a result that are no longer what they were. */
  async changesOf({ parts }: StoredUnit, identities: Identities, environment: Env): Promise<InputChange[]> {
    const known = this.#changes.get(identities) ?? new Map<string, InputChange[]>();
    this.#changes.set(identities, known);
    for (const id of parts)
      if (!known.has(id)) known.set(id, await changesIn(this.partOf(id), identities, environment));
    return parts.flatMap((id) => known.get(id) ?? []);
  }

  // fallow-ignore-next-line unused-class-member -- its callers get the object in a way that fallow does not follow
  add({ fingerprints, ...unit }: NewUnit): void {
    const parts = fingerprints.filter(({ size }) => size > 0).map((fingerprint) => this.#intern(fingerprint));
    const others = this.resultsOf(unit.name).filter((other) => other.parts.join() !== parts.join());
    this.#units.set(unit.name, [{ ...unit, parts }, ...others].slice(0, MAX_RESULTS));
  }

  // fallow-ignore-next-line unused-class-member -- its callers get the object in a way that fallow does not follow
  remove(isRemoved: (unit: StoredUnit) => boolean): void {
    const kept = [...this.#units.values()].flat().filter((unit) => !isRemoved(unit));
    this.#units = Map.groupBy(kept, ({ name }) => name);
  }

  // fallow-ignore-next-line unused-class-member -- its callers get the object in a way that fallow does not follow
  save(): void {
    const units = [...this.#units.values()].flat();
    const ids = [...new Set(units.flatMap(({ parts }) => parts))].filter((id) => this.#parts.has(id));
    this.#store.write(
      `parts-${this.#record}`,
      ids,
      ids.flatMap((id) => this.#parts.get(id) ?? []),
    );
    this.#store.write(this.#record, units);
  }

  #intern(fingerprint: Fingerprint): string {
    const known = this.#ids.get(fingerprint);
    if (known !== undefined) return known;
    const text = [...fingerprint]
      .map((pair) => pair.join('\0'))
      .toSorted()
      .join('\0');
    const id = digestOfData(text);
    this.#ids.set(fingerprint, id);
    if (!this.#parts.has(id)) this.#parts.set(id, Buffer.from(text));
    return id;
  }
}

export async function changesIn(
  fingerprint: Fingerprint,
  identities: Identities,
  environment: Env,
): Promise<InputChange[]> {
  await identities.prepare(fingerprint.keys());
  const changes: InputChange[] = [];
  for (const [input, before] of fingerprint) {
    const now = identities.of(input, environment);
    if (now !== before) changes.push({ input, before, now });
  }
  return changes;
}

/** Generators write to hidden directories of `node_modules`, and Prisma to its own client too. */
const GENERATED = /node_modules\/(\.(?!pnpm\/|bun\/|store\/)|@prisma\/client\/)/;

/** Names an installed file that was edited. Under one key the install is the same, so no package manager did it. */
export function editedDependencyAmong(changes: readonly InputChange[]): string | undefined {
  const isEdit = ({ input, before, now }: InputChange): boolean =>
    isContent(input) && isInstalled(input) && !GENERATED.test(input) && before !== 'absent' && now !== 'absent';
  return changes.find(isEdit)?.input.slice(1);
}
