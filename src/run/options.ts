import type { Snapshot } from '../cache/snapshot.ts';
import type { Outcome, Plan, PlannedCheck } from '../model/plan.ts';
import type { RunSummary } from '../model/summary.ts';
import { type ExactSelection, selectChecks, type Selection } from '../plan/select.ts';
import type { ReviewerOptions, RunPaths } from '../project/run-paths.ts';
import type { ReportSettings } from '../report/publish.ts';

export interface RunSettings extends Selection, ReviewerOptions, ReportSettings {
  /** Narrow each check to what the changes since the base can affect. */
  readonly changed?: boolean;
  /** Judge what a commit would hold, and leave out each check of the whole program that reads an unstaged change. */
  readonly staged?: boolean;
  /** The ref that `changed` compares with. */
  readonly base?: string;
  /** Run one check at a time, and stop at the first failure. */
  readonly bail?: boolean;
  readonly concurrency?: number;
  /** Run one shard of the checks, as in `2/3`. */
  readonly shard?: string;
  /** `false` runs every check afresh. */
  readonly cache?: boolean;
}

/** Settings, or a way to choose them once the plan is known, as the gate does from `plan.gate`. */
export interface RunRequest extends RunSettings, ExactSelection {
  /** Returns settings that override the others. It may be called more than once. */
  readonly refine?: (plan: Plan) => RunSettings;
  /** `false` leaves the baseline file alone. */
  readonly ratchet?: boolean;
  /** Whether the caller is about to grandfather a failure. A need that fails so does not block its dependents. */
  readonly willRecord?: (outcome: Outcome) => boolean;
  /** For the gate: when the turn began. A check that passed on this tree since then need not run again. */
  readonly turnStart?: number | undefined;
  /** A snapshot that the caller has just taken, so that the run need not take another. */
  readonly snapshot?: Snapshot | undefined;
}

/** A project with no needs loads none of that code. */
async function selectInOrder(checks: readonly PlannedCheck[], selection: ExactSelection): Promise<PlannedCheck[]> {
  if (!checks.some(({ needs }) => needs)) return selectChecks(checks, selection);
  const { selectWithNeeds, withNeedsFirst } = await import('../plan/needs.ts');
  return withNeedsFirst(selectWithNeeds(checks, selection));
}

/** The checks of one run, in order. Those that a flag leaves out are there as skipped. */
export async function checksToRun({ checks }: Plan, settings: RunSettings): Promise<PlannedCheck[]> {
  const selected = await selectInOrder(checks, settings);
  if (settings.shard === undefined) return selected;
  const { keepShard, parseShard } = await import('../plan/shard.ts');
  return keepShard(selected, parseShard(settings.shard), settings.changed);
}

export function describeRun(
  { only, skip, include, all, changed, staged, shard }: RunSettings,
  paths: RunPaths,
  hasBailed: boolean,
): RunSummary {
  const listed = (tokens: readonly string[] | undefined): string[] | undefined =>
    tokens?.length ? [...tokens] : undefined;
  return {
    partial: Boolean(only?.length || skip?.length || changed || staged || shard || paths.staticOnly || hasBailed),
    only: listed(only),
    skip: listed(skip),
    include: listed(include),
    all: all || undefined,
    changed: changed || undefined,
    staged: staged || undefined,
    static_only: paths.staticOnly || undefined,
    discover: paths.discover || undefined,
    shard,
  };
}
