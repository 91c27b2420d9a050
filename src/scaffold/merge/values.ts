import { isDeepStrictEqual as isSame } from 'node:util';

import { isRecord, valueAt } from '../../lib/unknown.ts';

export type KeyPath = readonly (string | number)[];

/**
 * The result of a merge, once with the user's side of each conflict and once with checkride's. Without a conflict, the
 * two are equal.
 */
export interface MergedValue {
  readonly yours: unknown;
  readonly ours: unknown;
}

const agreed = (value: unknown): MergedValue => ({ yours: value, ours: value });

export function isTable(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && !(value instanceof Date);
}

export function isList(value: unknown): value is readonly unknown[] {
  return Array.isArray(value);
}

/** Order and neighbours matter in a command line, so two sides' arguments are never mixed. */
export function isCommandLine(key: string): boolean {
  return /args$|^(command|cmd)$/i.test(key);
}

const has = (list: readonly unknown[], item: unknown): boolean => list.some((other) => isSame(other, item));
const without = (list: readonly unknown[], other: readonly unknown[]): unknown[] =>
  list.filter((item) => !has(other, item));

/**
 * Starts from the user's list, removes what checkride dropped, and puts each new item after its neighbour. It returns
 * `undefined` on a conflict.
 */
function mergeAsSets(
  base: readonly unknown[],
  yours: readonly unknown[],
  next: readonly unknown[],
): unknown[] | undefined {
  const dropped = without(base, next);
  const added = without(without(next, base), yours);
  const droppedByBoth = without(dropped, yours);
  const yourAdditions = without(without(yours, base), next);
  // Both sides may have replaced the same item, each with its own version.
  if (droppedByBoth.length > 0 && added.length > 0 && (yourAdditions.length > 0 || droppedByBoth.some(isTable)))
    return undefined;
  const merged = without(yours, dropped);
  for (const item of added) {
    const before = next.slice(0, next.indexOf(item)).findLast((other) => has(merged, other));
    merged.splice(merged.findIndex((other) => isSame(other, before)) + 1, 0, item);
  }
  return merged;
}

function mergeLists(base: readonly unknown[], yours: readonly unknown[], next: readonly unknown[]): MergedValue {
  const asSets = mergeAsSets(base, yours, next);
  if (asSets) return agreed(asSets);
  if (yours.length !== base.length || next.length !== base.length) return { yours, ours: next };
  const items = base.map((item, index) => mergeValues(item, yours[index], next[index]));
  return { yours: items.map((item) => item.yours), ours: items.map((item) => item.ours) };
}

function mergeTables(base: unknown, yours: Record<string, unknown>, next: Record<string, unknown>): MergedValue {
  const merged = Object.keys({ ...yours, ...next }).map(
    (key) => [key, mergeValues(valueAt(base, key), valueAt(yours, key), valueAt(next, key), key)] as const,
  );
  const side = (name: keyof MergedValue): unknown =>
    Object.fromEntries(merged.flatMap(([key, value]) => (value[name] === undefined ? [] : [[key, value[name]]])));
  return { yours: side('yours'), ours: side('ours') };
}

/**
 * Does a three-way merge by key, where `undefined` is an absent key. A key that the user deleted stays deleted, and a
 * key that they changed stays even if checkride has dropped it.
 */
export function mergeValues(base: unknown, yours: unknown, next: unknown, key: string = ''): MergedValue {
  if (isSame(base, next) || isSame(yours, next)) return agreed(yours);
  if (isSame(base, yours)) return agreed(next);
  if (isTable(yours) && (isTable(next) || (next === undefined && isTable(base))))
    return mergeTables(base, yours, next ?? {});
  if (yours === undefined || next === undefined) return agreed(yours);
  const isSet = isList(yours) && isList(next) && !isCommandLine(key);
  return isSet ? mergeLists(isList(base) ? base : [], yours, next) : { yours, ours: next };
}
