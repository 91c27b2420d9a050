import type { GitContext } from '../lib/git/git.ts';
import { suggestion } from '../lib/suggest.ts';
import { UserError } from '../model/errors.ts';
import type { Finding } from '../model/finding.ts';
import type { Io } from '../model/io.ts';
import type { Outcome, Plan } from '../model/plan.ts';
import type { Selection } from '../plan/select.ts';
import { type Baseline, type BaselineEntry, entryOf, isOwnFile, newEntries, ruleOf } from './entry.ts';
import { type Match, pairFindings } from './matching/match.ts';
import { convertKeys, convertLeftoverKeys } from './version-1.ts';

/** Whether the check ran to its end and its findings explain the result, so that they can be masked or recorded. */
export function isAccountedFor({ check, status, reason }: Outcome): boolean {
  return check.baselinable === true && status !== 'skipped' && reason === undefined;
}

/** A check's debt is every finding that fails it, whether or not the baseline masks it. */
export function debtOf({ findings, baselined = [] }: Outcome): Finding[] {
  return [...baselined, ...findings].filter((finding) => finding.gates && !isOwnFile(finding));
}

/** The failing findings of the named check, or none if it did not finish. */
export function debtOfCheck(outcomes: readonly Outcome[], name: string): Finding[] {
  return outcomes.filter((outcome) => outcome.check.name === name && isAccountedFor(outcome)).flatMap(debtOf);
}

/** `eslint(no-var)`, `style/no-var` and `clippy::no-var` can each be called `no-var`. */
function namesOf(rule: string): string[] {
  return [rule, /([^()/:]+)\)?$/.exec(rule)?.[1] ?? rule];
}

function assertKnownRules(rules: readonly string[], baseline: Baseline, outcomes: readonly Outcome[]): void {
  const seen = outcomes.flatMap((outcome) => [
    ...debtOf(outcome).map(({ rule }) => rule),
    ...(baseline.get(outcome.check.name) ?? []).map(ruleOf),
  ]);
  const known = [...new Set(seen)].flatMap(namesOf);
  const unknown = rules.find((rule) => !known.includes(rule));
  if (unknown === undefined) return;
  const next = suggestion(unknown, known) || ' Name a rule as a failed run prints it.';
  throw new UserError(`No finding and no entry has the rule "${unknown}".${next}`);
}

/** Recording drops the entries of a missing file that git ignores, since nothing else can tell that it is gone for good. */
function recordedFrom({ matched, grown, unseen, newFindings }: Match, old: readonly BaselineEntry[]): BaselineEntry[] {
  return [
    ...matched.map(([, now]) => now),
    ...grown.map(({ entry, located }) => entryOf(located, entry.id)),
    ...unseen.filter(([, absence]) => absence === 'left-out').map(([entry]) => entry),
    ...newEntries(newFindings, old),
  ];
}

/**
 * Returns the baseline with each check's entries replaced by its current findings, or only those of `rules`. A check
 * that did not finish cleanly keeps its entries. `cwd` is the project root.
 */
export async function withRecorded(
  context: GitContext,
  baseline: Baseline,
  outcomes: readonly Outcome[],
  rules?: readonly string[],
): Promise<Baseline> {
  const complete = outcomes.filter((outcome) => isAccountedFor(outcome) && !outcome.narrowed);
  // A rule cannot be called unknown while a check that might report it is broken.
  const hasBrokenCheck = outcomes.some(({ status, reason }) => status === 'failed' && reason);
  if (rules && !hasBrokenCheck) assertKnownRules(rules, baseline, complete);
  const isChosen = (rule: string): boolean => !rules || namesOf(rule).some((name) => rules.includes(name));
  const recorded = complete.map(async (outcome): Promise<[string, BaselineEntry[]]> => {
    const old = baseline.get(outcome.check.name) ?? [];
    const { chosen = [], others = [] } = Object.groupBy(old, (entry) =>
      isChosen(ruleOf(entry)) ? 'chosen' : 'others',
    );
    const findings = debtOf(outcome).filter(({ rule }) => isChosen(rule));
    const match = convertLeftoverKeys(await pairFindings(context, chosen, findings));
    return [outcome.check.name, [...others, ...recordedFrom(match, old)]];
  });
  const next = new Map([...baseline, ...(await Promise.all(recorded))]);
  return convertKeys(context, next, (check) => debtOfCheck(complete, check));
}

export interface DebtRun {
  readonly plan: Plan;
  /** The outcomes of the checks whose findings can be grandfathered. */
  readonly outcomes: readonly Outcome[];
  /** The outcomes whose tool crashed, stopped early or is missing. */
  readonly broken: readonly Outcome[];
}

/** Runs the checks whose findings can be grandfathered. Commands pass it in, because src/run imports this folder. */
export type RunForDebt = (io: Io, selection: Selection) => Promise<DebtRun>;
