import { suggestion } from '../lib/suggest.ts';
import { UserError } from '../model/errors.ts';
import type { PlannedCheck } from '../model/plan.ts';
import { SLOT_NAMES } from '../model/slots.ts';

/** Each token is a slot, a check, a target, or `<target>:<slot>`. */
export interface Selection {
  /** Run just these. */
  readonly only?: readonly string[];
  /** Leave these out. */
  readonly skip?: readonly string[];
  /** Also run these opt-in checks. */
  readonly include?: readonly string[];
  /** Also run every opt-in check. */
  readonly all?: boolean;
}

/** A selection that a command makes for itself. */
export interface ExactSelection extends Selection {
  /** `only` holds full names of checks, and none of them stands for a slot or for a check of a target. */
  readonly isExact?: boolean;
}

/** The check's name without its target. */
function keyOf({ name, target }: Pick<PlannedCheck, 'name' | 'target'>): string {
  return target === undefined ? name : name.slice(target.length + 1);
}

const isNamedBy = (check: PlannedCheck, tokens: readonly string[] = []): boolean =>
  tokens.includes(check.name) || tokens.includes(keyOf(check));

/** Whether a token names the check, or the slot or the target that it is in. */
export function isCoveredBy(check: PlannedCheck, tokens: readonly string[] = []): boolean {
  const { slot, target } = check;
  const groups = [slot, target, slot && target && `${target}:${slot}`];
  return isNamedBy(check, tokens) || tokens.some((token) => groups.includes(token));
}

function assertKnown(checks: readonly PlannedCheck[], selection: Selection): void {
  if (selection.only?.length === 0) throw new UserError('--only needs at least one name.');
  const known = [...SLOT_NAMES, ...checks.flatMap((check) => [check.name, keyOf(check), check.target ?? check.name])];
  for (const flag of ['only', 'skip', 'include'] as const) {
    const unknown = selection[flag]?.find((token) => !known.includes(token));
    if (unknown !== undefined) {
      const next = suggestion(unknown, known) || ' See "checkride --list --all".';
      throw new UserError(`--${flag} names "${unknown}", which is no slot, check or target.${next}`);
    }
  }
}

/** The checks of one run, in order. One that a flag leaves out stays, with that as its `skip`. */
export function selectChecks(checks: readonly PlannedCheck[], selection: ExactSelection): PlannedCheck[] {
  assertKnown(checks, selection);
  const { only, skip, include, all, isExact } = selection;
  return checks.flatMap((check): PlannedCheck[] => {
    const leftOut = (reason: string): PlannedCheck[] => [{ ...check, skip: check.skip ?? reason }];
    if (check.onRequest && !all && !isNamedBy(check, only) && !isCoveredBy(check, include)) {
      const isConfigured = check.origin === 'config' || check.origin === 'custom' || check.origin === 'defaults';
      return isConfigured ? leftOut(`runs on request: --include ${check.name}`) : [];
    }
    if (isExact && !only?.includes(check.name)) return leftOut('left out by --only');
    if (isCoveredBy(check, skip)) return leftOut('left out by --skip');
    return only && !isCoveredBy(check, only) && !isCoveredBy(check, include) ? leftOut('left out by --only') : [check];
  });
}
