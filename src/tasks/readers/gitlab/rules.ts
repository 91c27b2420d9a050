import { valueAt } from '../../../lib/unknown.ts';
import { holds } from '../github/expressions.ts';
import { listOf, recordOf, scalarText, textsOf } from '../shared/values.ts';

type Variables = Readonly<Record<string, string | null>>;

const ON_A_BRANCH = {
  CI_COMMIT_TAG: null,
  CI_DEFAULT_BRANCH: 'main',
  CI_COMMIT_REF_NAME: 'a-change',
  CI_COMMIT_REF_PROTECTED: 'false',
};

/** The two pipelines that a proposed change can start. */
const PIPELINES: readonly Variables[] = [
  { ...ON_A_BRANCH, CI_PIPELINE_SOURCE: 'merge_request_event', CI_COMMIT_BRANCH: null },
  { ...ON_A_BRANCH, CI_PIPELINE_SOURCE: 'push', CI_COMMIT_BRANCH: 'a-change' },
];

/** GitLab's conditions have the operators of GitHub's, but for matching a pattern, so they are rewritten as those. */
function conditionHolds(condition: string, vars: Variables): boolean | undefined {
  const rewritten = condition.replaceAll(
    /\$(\w+)\s*([=!])~\s*(?:\/(?:\\.|[^/\\])*\/\w*|\$\w+)|"([^"]*)"|'[^']*'|\$\{?(\w+)\}?/g,
    (whole, matched?: string, sign?: string, text?: string, name?: string) => {
      if (matched !== undefined) return vars[matched] === null ? `${sign === '!'}` : 'vars.pattern';
      if (text !== undefined) return `'${text.replaceAll("'", "''")}'`;
      return name === undefined ? whole : `vars.${name}`;
    },
  );
  return holds(rewritten, { vars });
}

function reasonIn({ when, allow_failure: mayFail }: Readonly<Record<string, unknown>>): string | undefined {
  if (when === 'manual') return 'it is started by hand';
  if (when === 'never' || when === 'on_failure') return 'it does not run for a merge request';
  return mayFail === true ? 'CI lets it fail' : undefined;
}

function reasonInPipeline(job: Readonly<Record<string, unknown>>, variables: Variables): string | undefined {
  for (const rule of listOf(job.rules).flat(10).map(recordOf)) {
    const applies = conditionHolds(scalarText(rule.if) ?? 'true', variables);
    const reason = reasonIn({ ...job, ...rule });
    // A rule that may or may not stop the job leaves it to the later ones.
    if (reason === undefined ? applies !== false : applies === true && !rule.changes && !rule.exists) return reason;
  }
  return reasonIn({ when: 'never' });
}

/** Why a job decides nothing about a merge request. */
export function reasonNotToRun(job: Readonly<Record<string, unknown>>): string | undefined {
  if (job.environment) return 'it deploys to an environment';
  const refs = textsOf(valueAt(job.only, 'refs') ?? job.only);
  if (
    refs.length > 0 &&
    !refs.some((ref) =>
      /^(branches|merge_requests|external_pull_requests|pushes)\b|^\/(?!\^?\(?(v|release|main|master|\\d))/.test(ref),
    )
  ) {
    return `it runs only for ${refs.join(', ')}`;
  }
  if (job.rules === undefined) return reasonIn(job);
  const reasons = PIPELINES.map((variables) => reasonInPipeline(job, variables));
  return reasons.includes(undefined) ? undefined : reasons[0];
}
