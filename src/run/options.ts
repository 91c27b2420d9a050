import type { Plan } from '../core/plan.ts';
import type { RunSummary } from '../core/summary.ts';
import type { Selection } from '../plan/select.ts';
import type { ReviewerOptions, Site } from '../plan/site.ts';

export interface RunSettings extends Selection, ReviewerOptions {
  /** Narrow each check to what the changes since the base can affect. */
  readonly changed?: boolean;
  /** The ref that `changed` compares with. */
  readonly base?: string;
  /** Run one check at a time, and stop at the first failure. */
  readonly bail?: boolean;
  readonly concurrency?: number;
  /** A run in which no check ran is exit 2. */
  readonly strict?: boolean;
  /** Print the summary on stdout. */
  readonly json?: boolean;
  /** On failure, write `digest.md` and print it. */
  readonly digest?: boolean;
  /** `false` runs every check afresh. */
  readonly cache?: boolean;
}

/** Settings, or a way to choose them once the plan is known, as the gate does from `plan.gate`. */
export interface RunRequest extends RunSettings {
  readonly refine?: (plan: Plan) => RunSettings;
  /** `false` leaves the baseline file alone. */
  readonly ratchet?: boolean;
}

export function describeRun(
  { only, skip, include, all, changed }: RunSettings,
  site: Site,
  hasBailed: boolean,
): RunSummary {
  const listed = (tokens: readonly string[] | undefined): string[] | undefined =>
    tokens?.length ? [...tokens] : undefined;
  return {
    partial: Boolean(only?.length || skip?.length || changed || site.staticOnly || hasBailed),
    only: listed(only),
    skip: listed(skip),
    include: listed(include),
    all: all || undefined,
    changed: changed || undefined,
    static_only: site.staticOnly || undefined,
  };
}
