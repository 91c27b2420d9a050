import { isDeepStrictEqual } from 'node:util';

import { isRecord } from '../../../lib/unknown.ts';
import { listOf, recordOf } from '../shared/values.ts';
import { type Contexts, interpolateAll } from './expressions.ts';

type Combination = Readonly<Record<string, unknown>>;

/** GitHub starts no more jobs than this for one matrix. */
const MAX_JOBS = 256;

/** The value of `matrix` in each run of a job. It is `undefined` when only GitHub can work it out. */
export function combinationsOf(matrix: unknown, contexts: Contexts): (Combination | undefined)[] {
  if (matrix === undefined) return [{}];
  if (!isRecord(matrix)) return [undefined];
  const { include, exclude, ...axes } = interpolateAll(matrix, contexts);
  if (typeof include === 'string') return [undefined];
  let product: Combination[] = Object.keys(axes).length === 0 ? [] : [{}];
  for (const [name, values] of Object.entries(axes)) {
    product = product.flatMap((partial) => listOf(values).map((value) => ({ ...partial, [name]: value })));
    if (product.length > MAX_JOBS * 4) return [undefined];
  }
  const agrees = (combination: Combination, entry: Combination): boolean =>
    Object.entries(entry).every(
      ([name, value]) => !Object.hasOwn(axes, name) || isDeepStrictEqual(combination[name], value),
    );
  const originals = product.filter(
    (combination) =>
      !listOf(exclude)
        .filter(isRecord)
        .some((entry) => agrees(combination, entry)),
  );
  const additions = listOf(include).map(recordOf);
  const all: Combination[] = [
    ...originals.map((combination): Combination =>
      Object.assign({}, combination, ...additions.filter((entry) => agrees(combination, entry))),
    ),
    ...additions.filter((entry) => !originals.some((combination) => agrees(combination, entry))),
  ];
  return all.length === 0 || all.length > MAX_JOBS
    ? [undefined]
    : all.map((combination) => interpolateAll(combination, contexts));
}
