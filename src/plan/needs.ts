import { needsAmong } from '../model/needs.ts';
import type { PlannedCheck } from '../model/plan.ts';
import { wavesOf } from './order.ts';
import { type ExactSelection, isCoveredBy, selectChecks } from './select.ts';

const isActive = ({ skip }: PlannedCheck): boolean => skip === undefined;

/** Whether a check may write files. A tool with known `reads` only checks. */
export function mayWrite({ adapter, slot, reads }: PlannedCheck): boolean {
  return adapter === null || slot === 'build' || !reads;
}

/**
 * Keeps the cache from hiding what a need writes. Only the probe knows which files those are, so any other need always
 * runs. They may also be where the cache does not look, so its dependents are keyed on all that they could be made from.
 */
export function withSafeReads(checks: readonly PlannedCheck[]): PlannedCheck[] {
  const needsOf = needsAmong(checks.filter(isActive));
  const needed = needsOf(checks);
  return checks.map((check) => {
    if (needed.has(check) && mayWrite(check) && !(check.reads?.observed && !check.reads.inputs))
      return { ...check, reads: undefined, uncached: 'other checks need what it writes' };
    const isPrepared = check.reads && [...needsOf([check])].some(mayWrite);
    return isPrepared ? { ...check, reads: { ...check.reads, never: undefined, only: undefined } } : check;
  });
}

/** Like `selectChecks`, with the needs of what it selects. Only `--skip` leaves a need out. */
export function selectWithNeeds(checks: readonly PlannedCheck[], selection: ExactSelection): PlannedCheck[] {
  const selected = new Map(selectChecks(checks, selection).map((check) => [check.name, check]));
  const allowed = checks.filter((check) => isActive(check) && !isCoveredBy(check, selection.skip));
  const needed = needsAmong(allowed)([...selected.values()].filter(isActive));
  return checks.flatMap((check) => (needed.has(check) ? check : (selected.get(check.name) ?? [])));
}

/** The checks that a run with no flags starts. A need is among them even if it is on request. */
export function runByDefault(checks: readonly PlannedCheck[]): PlannedCheck[] {
  return selectWithNeeds(checks, {}).filter(isActive);
}

/** Splits checks into waves, each of which needs only the earlier ones. */
function layersOf(checks: readonly PlannedCheck[]): PlannedCheck[][] {
  if (checks.length === 0) return [];
  const names = new Set(checks.map(({ name }) => name));
  const { ready = [], waiting = [] } = Object.groupBy(checks, (check) =>
    isActive(check) && check.needs?.some((name) => names.has(name)) ? 'waiting' : 'ready',
  );
  const alone = ready.filter(({ order }) => order === 'single');
  const together = ready.filter(({ order }) => order !== 'single');
  return [together, ...alone.map((check) => [check]), ...layersOf(waiting)];
}

/**
 * Moves each need ahead of its first dependent, and numbers the waves. The needs that may write go before the whole of
 * that wave: a check that ran beside one could read a half-written file, and its result could never be stored.
 */
export function withNeedsFirst(checks: readonly PlannedCheck[]): PlannedCheck[] {
  const needsOf = needsAmong(checks.filter(isActive));
  const placed = new Set<PlannedCheck>();
  const place = (wanted: Iterable<PlannedCheck>): PlannedCheck[][] => {
    const chosen = new Set(wanted);
    const fresh = checks.filter((check) => chosen.has(check) && !placed.has(check));
    for (const check of fresh) placed.add(check);
    return layersOf(fresh);
  };
  const waves = wavesOf(checks).flatMap((wave) => {
    const needs = [...needsOf(wave.filter(isActive))];
    const writers = needs.filter(mayWrite);
    return [...place([...writers, ...needsOf(writers)]), ...place([...needs, ...wave])];
  });

  const needed = needsOf(checks.filter(isActive));
  const roleOf = (check: PlannedCheck): Pick<PlannedCheck, 'isWhole' | 'prepares'> => {
    // A tool that follows imports to what a change affects cannot follow them through a build.
    const readsOutput = !check.perFile && !check.changedArgs && [...needsOf([check])].some(mayWrite);
    return { isWhole: needed.has(check) || readsOutput, prepares: needed.has(check) && mayWrite(check) };
  };
  return waves.flatMap((members, wave) => members.map((check) => ({ ...check, ...roleOf(check), wave })));
}
