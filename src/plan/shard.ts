import { UserError } from '../model/errors.ts';
import { needsAmong } from '../model/needs.ts';
import type { PlannedCheck } from '../model/plan.ts';
import type { Shard } from '../model/shard.ts';
import type { SlotName } from '../model/slots.ts';
import { compareOrder } from './order.ts';

const MAX_SHARDS = 1000;

/**
 * The relative cost of each slot. It is fixed, because measured times would split the checks differently on each
 * machine.
 */
const WEIGHTS: Partial<Record<SlotName, number>> = { mutation: 20, test: 6, build: 3, types: 3, lint: 3, dead: 2 };

export function parseShard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count && count <= MAX_SHARDS) return { index, count };
  throw new UserError(`--shard takes <i>/<n> with i from 1 to n, as in 2/3, and n up to ${MAX_SHARDS}; not "${text}".`);
}

/**
 * Groups the checks that must run in one shard. Checks with an order may need each other's output, and those with the
 * same `exclusive` key share a build.
 */
function unitsOf(checks: readonly PlannedCheck[]): PlannedCheck[][] {
  const orderedKeys = new Set(checks.filter(({ order }) => order !== 'any').map(({ exclusive }) => exclusive));
  const orderedUnit = Symbol('ordered');
  const unitOf = (check: PlannedCheck): unknown => {
    const needsOrderedChecks = check.order !== 'any' || (check.exclusive && orderedKeys.has(check.exclusive));
    return needsOrderedChecks ? orderedUnit : (check.exclusive ?? check);
  };
  return [...Map.groupBy(checks, unitOf).values()];
}

const weightOf = (unit: readonly PlannedCheck[]): number =>
  unit.reduce((sum, { slot }) => sum + ((slot && WEIGHTS[slot]) ?? 1), 0);

/**
 * Skips the checks that belong to other shards, and gives this one its share of those that split. What runs before the
 * main group prepares for it, so each shard runs that, and also the needs of its own checks.
 */
export function keepShard(checks: readonly PlannedCheck[], shard: Shard, isChanged: boolean = false): PlannedCheck[] {
  const { index, count } = shard;
  const active = checks.filter(({ skip }) => skip === undefined);
  const needsOf = needsAmong(active);
  const allNeeds = needsOf(active);
  // Another check may read what all of its files write. What `--changed` reaches depends on each machine's cache.
  const isSplit = (check: PlannedCheck): boolean =>
    check.splits === true && check.order === 'any' && !check.exclusive && !allNeeds.has(check) && !isChanged;
  const split = new Set(count > 1 ? active.filter(isSplit) : []);
  const divisible = active.filter((check) => !split.has(check) && compareOrder(check, { order: 'any' }) >= 0);
  const loads = Array.from({ length: count }, () => 0);
  const owners = new Map<PlannedCheck, number>();
  for (const unit of unitsOf(divisible).toSorted((a, b) => weightOf(b) - weightOf(a))) {
    const lightest = loads.indexOf(Math.min(...loads));
    loads[lightest] = (loads[lightest] ?? 0) + weightOf(unit);
    for (const check of unit) owners.set(check, lightest + 1);
  }
  const needed = needsOf(active.filter((check) => (owners.get(check) ?? index) === index));
  return checks.map((check) => {
    if (split.has(check)) return { ...check, shard };
    const owner = owners.get(check) ?? index;
    return owner === index || needed.has(check)
      ? check
      : { ...check, skip: `in shard ${owner}/${count}`, skipCode: 'other-shard' };
  });
}
