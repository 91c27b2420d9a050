import { isDeepStrictEqual as isSame } from 'node:util';

import { diffArrays } from 'diff';

import { valueAt } from '../../lib/unknown.ts';
import { isList, isTable, type KeyPath } from './values.ts';

/** `add` makes a key or a list item that was not there, and shifts the later items. */
export interface ValueEdit {
  readonly kind: 'add' | 'set' | 'remove';
  readonly at: KeyPath;
  readonly value?: unknown;
  readonly old?: unknown;
}

function listEdits(from: readonly unknown[], to: readonly unknown[], at: KeyPath): ValueEdit[] {
  if (from.length === to.length && from.every(isTable)) {
    return from.flatMap((item, index) => editsBetween(item, to[index], [...at, index]));
  }
  const edits: ValueEdit[] = [];
  let index = 0;
  for (const { added, removed, value: items } of diffArrays([...from], [...to], {
    comparator: (a, b) => isSame(a, b),
  })) {
    for (const item of items) {
      if (removed) edits.push({ kind: 'remove', at: [...at, index], old: item });
      else if (added) edits.push({ kind: 'add', at: [...at, index++], value: item });
      else index++;
    }
  }
  return edits;
}

/**
 * Lists the smallest edits that turn `from` into `to`, so that comments and layout can stay. They must be applied in
 * order.
 */
export function editsBetween(from: unknown, to: unknown, at: KeyPath = []): ValueEdit[] {
  if (isSame(from, to)) return [];
  if (from === undefined) return [{ kind: 'add', at, value: to }];
  if (to === undefined) return [{ kind: 'remove', at, old: from }];
  if (isList(from) && isList(to)) return listEdits(from, to, at);
  if (!isTable(from) || !isTable(to)) return [{ kind: 'set', at, value: to, old: from }];
  return Object.keys({ ...from, ...to }).flatMap((key) =>
    editsBetween(valueAt(from, key), valueAt(to, key), [...at, key]),
  );
}
