import { isModelsFault, isVerdict, type Judgement, type MissingVerdict, type RuleVerdict } from '../judge/verdict.ts';
import type { Rule } from '../rules/rule.ts';

export interface RuleName {
  readonly ruleId: string;
  readonly rule: string;
  readonly source: string;
}

/** What `--format json` prints. */
export interface LintReport {
  /** `fail` whenever the exit code is not 0. */
  readonly overallStatus: RuleVerdict['status'];
  /** Every verdict, including the reused passes. */
  readonly results: readonly (RuleName & Omit<RuleVerdict, 'evidence'>)[];
  /** The rules that got no verdict. */
  readonly dropped: readonly (RuleName & { readonly reason: string })[];
  /** The results that were reused. */
  readonly cached: readonly RuleName[];
  /** What kept the agent from answering at all. */
  readonly errors: readonly (MissingVerdict & { readonly ruleIds: readonly string[] })[];
}

export interface RuleOutcome {
  readonly rule: Rule;
  readonly judgement: Judgement;
  readonly isReused?: true;
}

const nameOf = ({ id, name, source }: Rule): RuleName => ({ ruleId: id, rule: name, source });

export function reportOf(outcomes: readonly RuleOutcome[], warnAsError: boolean): LintReport {
  const results = outcomes.flatMap(({ rule, judgement }) => {
    if (!isVerdict(judgement)) return [];
    const { evidence: _, ...verdict } = judgement;
    return [{ ...nameOf(rule), ...verdict }];
  });
  const problems = outcomes.flatMap(({ rule, judgement }) => (isVerdict(judgement) ? [] : [{ rule, ...judgement }]));
  const errors = Map.groupBy(
    problems.filter((problem) => !isModelsFault(problem)),
    ({ message }) => message,
  );
  const has = (status: RuleVerdict['status']): boolean => results.some((result) => result.status === status);
  const hasFailed = has('fail') || problems.length > 0 || (warnAsError && has('warn'));
  const statusUnlessFailed = has('warn') ? 'warn' : 'pass';
  return {
    overallStatus: hasFailed ? 'fail' : statusUnlessFailed,
    results,
    dropped: problems.map(({ rule, message }) => ({ ...nameOf(rule), reason: message })),
    cached: outcomes.filter(({ isReused }) => isReused).map(({ rule }) => nameOf(rule)),
    errors: [...errors].map(([message, sameProblem]) => ({
      kind: sameProblem[0]?.kind ?? 'client',
      message,
      ruleIds: sameProblem.map(({ rule }) => rule.id),
    })),
  };
}

export function lintExitCodeOf({ overallStatus, errors }: LintReport): number {
  if (errors.length > 0) return 2;
  return overallStatus === 'fail' ? 1 : 0;
}
