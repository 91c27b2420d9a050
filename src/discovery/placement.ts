// Settles where each candidate runs, and whether it can run there.
import path from 'node:path';

import { isInside } from '../lib/fs/paths.ts';
import { splitArgs } from '../lib/process/operands.ts';
import type { Language } from '../model/slots.ts';
import type { TaskCatalogue } from '../tasks/catalogue.ts';
import { isFileChore } from '../tasks/chores.ts';
import { isIntegrationName } from '../tasks/names.ts';
import type { Step } from '../tasks/step.ts';
import { isCiTask, isHook } from '../tasks/task.ts';
import type { ToolUse } from '../tasks/tool-uses.ts';
import { isRepoSlot, toolOf } from '../tools/registry.ts';
import type { Accounts } from './account.ts';
import { type Candidate, READS_BUILD, useOf } from './candidate.ts';
import { isBuild } from './evidence.ts';
import type { FoundProject } from './projects.ts';

/** The language whose target a candidate must be in. A command that runs as written can be in any. */
export function languageOf(candidate: Candidate): Language | undefined {
  const use = useOf(candidate);
  if (candidate.invoker.by === 'runner') return 'ts';
  if (!use) return undefined;
  if (isRepoSlot(use.slot) && candidate.directory === '.') return undefined;
  return (use.adapter && toolOf(use.adapter).packs.find((pack) => pack !== 'repo')) ?? 'ts';
}

/** The same call, started in a directory below its own. `undefined` when it checks nothing there. */
function startedIn(inner: string, use: ToolUse): ToolUse | undefined {
  const { operands } = splitArgs(use.args, /^$/);
  const isElsewhere = (arg: string): boolean =>
    operands.includes(arg) && !isInside(inner, arg) && !isInside(arg, inner);
  if (operands.length > 0 && operands.every(isElsewhere)) return undefined;
  const rebased = (arg: string): string =>
    path.posix.normalize(arg).replace(/\/$/, '') === inner
      ? '.'
      : arg.replace(`./${inner}/`, '').replace(`${inner}/`, '');
  return { ...use, args: use.args.filter((arg) => !isElsewhere(arg)).map(rebased) };
}

/** A hook or a workflow starts a tool at the root, even when the tool and its projects lie further down. */
function inProjects(candidate: Candidate, projects: readonly FoundProject[]): Candidate[] {
  const use = useOf(candidate);
  const roots = projects.flatMap(({ top }) => (top.pack === languageOf(candidate) ? top.root : []));
  const below = roots.filter((root) => isInside(candidate.directory, root));
  if (!use || below.length === 0 || roots.some((root) => isInside(root, candidate.directory))) return [candidate];
  const moved = below.flatMap((directory) => {
    const inner = startedIn(path.posix.relative(candidate.directory, directory), use);
    return inner ? [{ ...candidate, directory, invoker: { by: 'tool', use: inner } as const }] : [];
  });
  return moved.length > 0 ? moved : [candidate];
}

/** A hook or a workflow may fetch an npm tool that the project does not have, which a check never does. */
function isFetched(candidate: Candidate, catalogue: TaskCatalogue): boolean {
  const use = useOf(candidate);
  const program = use?.adapter?.program;
  if (!use || typeof program !== 'object' || program.npm === undefined || program.python !== undefined) return false;
  const isLocal = use.step.route.some((task) => !isHook(task) && !isCiTask(task)) && !use.step.isDownloaded;
  return !isLocal && !(program.npm in catalogue.placeOf(candidate.directory).dependencies);
}

/** Integration tests beside a Compose file are likely to use its services. */
function withLikelyService(candidate: Candidate, hasCompose: boolean): Candidate {
  const isIntegration = candidate.steps.some(({ route }) => isIntegrationName(route.at(-1)?.name ?? ''));
  const isLikely = hasCompose && isIntegration && candidate.slot === 'test' && !candidate.isSelfContained;
  return isLikely
    ? { ...candidate, requirement: candidate.requirement ?? 'it may need the services of the Compose file' }
    : candidate;
}

/** A check of what a build writes has to wait for someone to ask for that build, unless its script builds first. */
function withLikelyBuild(candidate: Candidate): Candidate {
  const { invoker, role, steps, needs, requirement } = candidate;
  const namesOutput = ({ words: [program = '', ...args] }: Step): boolean =>
    /^(publint|attw|size-limit)$/.test(program) || args.some((arg) => /^(\.\/)?dist(\/|$)/.test(arg));
  const [first] = steps;
  const isOfBuild =
    invoker.by !== 'tool' &&
    role === 'check' &&
    needs.length === 0 &&
    first !== undefined &&
    !isFileChore(first) &&
    !isBuild(first);
  return isOfBuild && namesOutput(first) ? { ...candidate, requirement: requirement ?? READS_BUILD } : candidate;
}

export function place(
  { candidates, setAside }: Accounts,
  projects: readonly FoundProject[],
  catalogue: TaskCatalogue,
): Accounts {
  const hasCompose = catalogue.project.files.some((file) => /(^|\/)(docker-)?compose[^/]*\.ya?ml$/.test(file));
  const placed = candidates.flatMap((candidate) =>
    inProjects(withLikelyBuild(withLikelyService(candidate, hasCompose)), projects),
  );
  const { fetched = [], local = [] } = Object.groupBy(placed, (candidate) =>
    isFetched(candidate, catalogue) ? 'fetched' : 'local',
  );
  const reason = 'its tool is not among the dev dependencies';
  return {
    candidates: local,
    setAside: [...setAside, ...fetched.flatMap(({ steps }) => steps.map((step) => ({ step, reason })))],
  };
}
