import { ADOPTED, type Answers } from '../../../generators/model.ts';
import { cliInvocationOf } from '../../agents/install/invocation.ts';
import type { Install } from '../../model/install.ts';
import type { Draft } from '../../project/draft.ts';
import type { InitOptions } from '../options.ts';
import { hasMisePins, installsOf } from './installs.ts';
import type { Repository } from '../../discovery/projects.ts';
import type { AdoptionState } from './state.ts';
import { planWorkflow, unpinnedActionNotes } from './workflow/plan.ts';

/** How the repository gets what its checks need, on this machine and in the workflow. */
export interface EnvironmentPlan {
  readonly answers: Pick<Answers, 'withoutMise' | 'installs' | 'workflow'>;
  /** What to install on this machine. */
  readonly installs: readonly Install[];
}

export async function planEnvironment(
  draft: Draft,
  { answers, manifest, build, setup }: AdoptionState,
  repository: Repository,
  options: InitOptions,
): Promise<EnvironmentPlan> {
  const getsWorkflow = options.ci === true && !answers.ci;
  const installsHere = !manifest || options.install === true;
  if (answers.shape !== ADOPTED || !(getsWorkflow || installsHere)) return { answers: {}, installs: [] };
  const usesMise = hasMisePins(repository) || draft.has('mise.toml') || draft.has('.mise.toml');
  const needsNoMise = !manifest && !answers.pm && build.tarball !== undefined && !usesMise;
  return {
    answers: {
      ...(needsNoMise && { withoutMise: true }),
      ...(getsWorkflow && planWorkflow(draft, repository, installsOf(setup, repository, answers.pm, 'workflow'))),
    },
    installs: installsHere ? installsOf(setup, repository, answers.pm, 'local') : [],
  };
}

/** Says what a fresh clone has to run, where that is more than the package manager's install. */
function freshCloneNotes(draft: Draft, { pm }: Answers, installs: readonly Install[]): string[] {
  if (installs.every(({ tool, directory }) => tool === pm && directory === '.')) return [];
  const first = pm ? `"${pm} install" and then ` : '';
  return [`In a fresh clone, run ${first}"${cliInvocationOf(draft, pm).cli} init --install".`];
}

/** Says what is left to the user, once the draft has its files. */
export function environmentNotes(
  draft: Draft,
  repository: Repository,
  answers: Answers,
  plan: EnvironmentPlan,
): string[] {
  const { workflow } = plan.answers;
  return [
    ...freshCloneNotes(draft, answers, plan.installs),
    ...(workflow ? unpinnedActionNotes(draft, repository, workflow) : []),
  ];
}
