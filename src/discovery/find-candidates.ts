import type { TaskCatalogue } from '../tasks/catalogue.ts';
import { commandOf } from '../tasks/step.ts';
import type { Task } from '../tasks/task.ts';
import { scriptUsageOf, type ToolUse } from '../tasks/tool-uses.ts';
import { accountFor, type Accounts } from './account.ts';
import { readsBuild, withBuilds } from './builds.ts';
import { type Candidate, useOf } from './candidate.ts';
import { deduplicate } from './deduplicate.ts';
import { entryTasksOf } from './entry-tasks.ts';
import { place } from './placement.ts';
import type { FoundProject } from './projects.ts';

export interface FoundCandidates extends Accounts {
  /** The scripts and targets that are not named as checks. */
  readonly others: readonly Task[];
}

/** Drops each prerequisite that a known tool runs by itself before every other check, as with `svelte-kit sync`. */
function withoutBuiltIn(candidates: readonly Candidate[]): Candidate[] {
  const byDirectory = Map.groupBy(candidates, ({ directory }) => directory);
  const runnerOf = (need: Candidate): Candidate | undefined =>
    byDirectory.get(need.directory)?.find((candidate) => {
      const use = useOf(candidate);
      return use && need.steps.every((step) => scriptUsageOf(use)?.alsoRuns?.includes(commandOf(step)));
    });
  const runners = new Map(
    candidates.filter(({ role }) => role === 'prerequisite').map((need) => [need, runnerOf(need)]),
  );
  const absorbed = Map.groupBy(runners.keys(), (need) => runners.get(need));
  return rebuilt(
    candidates.filter((candidate) => !runners.get(candidate)),
    (candidate) => ({
      ...candidate,
      steps: [...candidate.steps, ...(absorbed.get(candidate) ?? []).flatMap(({ steps }) => steps)],
      needs: candidate.needs.filter((need) => !runners.get(need)),
    }),
  );
}

/** Changes each candidate, and points every need at its changed self. */
function rebuilt(candidates: readonly Candidate[], change: (candidate: Candidate) => Candidate): Candidate[] {
  const done = new Map<Candidate, Candidate>();
  const rebuild = (candidate: Candidate): Candidate => {
    if (!done.has(candidate)) {
      const changed = change(candidate);
      done.set(candidate, { ...changed, needs: changed.needs.map(rebuild) });
    }
    return done.get(candidate) ?? candidate;
  };
  return candidates.map(rebuild);
}

/** Reads every task of the repository, and gives the checks that they amount to. `isConfigured` knows a check that exists. */
export function findCandidates(
  catalogue: TaskCatalogue,
  projects: readonly FoundProject[],
  isConfigured: (use: ToolUse) => boolean,
): FoundCandidates {
  const directories = new Set(['.', ...projects.flatMap(({ top, members }) => [top.root, ...members])]);
  const { entries, others } = entryTasksOf(catalogue, [...directories]);
  const accounts = accountFor(entries, {
    catalogue,
    keepsOwnCheck: (use) => use.adapter?.baseline === true || isConfigured(use),
    readsBuild: (check) => readsBuild(check, catalogue),
  });
  const { candidates, setAside } = place(accounts, projects, catalogue);
  return { candidates: withoutBuiltIn(deduplicate(withBuilds(candidates, catalogue), catalogue)), setAside, others };
}
