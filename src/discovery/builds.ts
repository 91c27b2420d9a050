// Finds the builds that checks need, though no script says so.
import path from 'node:path';

import { entriesAtAnyDepth, stringAt, valueAt } from '../lib/unknown.ts';
import type { Package } from '../project/workspace.ts';
import { joinPaths, type RunnerGraph, type TaskCatalogue } from '../tasks/catalogue.ts';
import { followTask, taskOfGraph } from '../tasks/follow.ts';
import { hazardOf, NEEDS_BROWSER, requirementOf } from '../tasks/hazards.ts';
import type { TaskNode, TaskRun } from '../tasks/step.ts';
import type { GraphTask } from '../tools/facets.ts';
import { toolOf } from '../tools/registry.ts';
import type { Candidate, Invoker } from './candidate.ts';
import { namesCheck, workOf } from './evidence.ts';

const TEST_FILE = /(^|\/)(tests?|__tests__|e2e)\/.*\.[cm]?[jt]sx?$|\.(test|spec)\.[cm]?[jt]sx?$/;
const MAX_TESTS_READ = 500;

/** The directories that a package's entry points lie in, if only a build makes those. */
function outputsOf({ manifest: { raw, scripts } }: Package, directory: string, catalogue: TaskCatalogue): string[] {
  const fields = ['main', 'module', 'types', 'bin', 'exports'].map((key) => valueAt(raw, key));
  const entries = entriesAtAnyDepth(fields).flatMap(([, value]) => (typeof value === 'string' ? value : []));
  const tops = entries.flatMap((entry) => /^(?:\.\/)?([\w.-]+)\//.exec(entry)?.[1] ?? []).filter((top) => top !== '.');
  const isTracked = (top: string): boolean => catalogue.hasDirectory(joinPaths(directory, top));
  return scripts['build'] === undefined ? [] : [...new Set(tops.filter((top) => !isTracked(top)))];
}

/** Whether a check reads what a build writes: it drives a browser, or its tests name the output of their package. */
export function readsBuild(check: TaskNode, catalogue: TaskCatalogue): boolean {
  if (requirementOf(check) === NEEDS_BROWSER) return true;
  const directory = catalogue.packageDirectoryOf(check.directory);
  const own = directory === undefined ? undefined : catalogue.packageIn(directory);
  const outputs = own ? outputsOf(own, own.directory, catalogue) : [];
  if (!own || outputs.length === 0) return false;
  const name = stringAt(own.manifest.raw, 'name');
  const mentions = [
    ...outputs.flatMap((top) => [`/${top}/`, `'${top}/`, `"${top}/`, `/${top}'`, `/${top}"`]),
    `from '${name}`,
    `from "${name}`,
    `require('${name}`,
    `require('..')`,
    `require('../')`,
  ];
  const tests = catalogue.project.files.filter((file) => TEST_FILE.test(file)).slice(0, MAX_TESTS_READ);
  const isOfPackage = workOf(check).some(({ words }) => /^(publint|attw|tsd|size-limit)$/.test(words[0] ?? ''));
  return (
    isOfPackage ||
    tests.map((file) => catalogue.read(file)).some((text) => mentions.some((mention) => text.includes(mention)))
  );
}

function prerequisite(
  invoker: Invoker,
  directory: string,
  runs: readonly TaskRun[],
  needs: readonly Candidate[] = [],
): Candidate {
  const steps = runs.flatMap(workOf);
  return {
    invoker,
    role: 'prerequisite',
    slot: 'build',
    directory,
    steps,
    requirement: undefined,
    isSelfContained: false,
    needs,
  };
}

/** The tasks of a runner's graph that lead to the candidate's commands. */
function graphTasksOf({ steps }: Candidate, { base }: RunnerGraph): GraphTask[] {
  const tasks = steps.flatMap(({ route }) => route.filter(({ kind }) => kind === 'package' || kind === 'runner'));
  return [...new Set(tasks)].map(({ directory, name }) => ({
    directory: path.posix.relative(base, directory) || '.',
    name,
  }));
}

/** One check has the runner build all that the candidates depend on. A dependency that is a check runs on its own. */
function byRunner(
  candidates: readonly Candidate[],
  runner: RunnerGraph,
  catalogue: TaskCatalogue,
): Map<Candidate, Candidate> {
  const runs = new Map<string, { task: GraphTask; runs: TaskRun[] } | undefined>();
  const isBuilt = (task: GraphTask): boolean => {
    const key = `${task.directory}\0${task.name}`;
    if (!runs.has(key)) {
      const found = namesCheck(task.name) ? undefined : taskOfGraph(catalogue, runner.base, task);
      const followed = found ? followTask(catalogue, found) : [];
      runs.set(key, followed.length > 0 && !followed.some(hazardOf) ? { task, runs: followed } : undefined);
    }
    return runs.get(key) !== undefined;
  };
  const dependents = candidates.filter(
    (candidate) =>
      graphTasksOf(candidate, runner)
        .flatMap((task) => runner.graph.dependenciesOf(task))
        .filter(isBuilt).length > 0,
  );
  const built = [...runs.values()].filter((each) => each !== undefined);
  const invoker = { by: 'runner', runner, tasks: built.map(({ task }) => task) } as const;
  const need = prerequisite(
    invoker,
    runner.base,
    built.flatMap((each) => each.runs),
  );
  return new Map(dependents.map((candidate) => [candidate, need]));
}

/** Without a runner, a package's checks need the builds of the members that it depends on. */
function bySiblings(
  candidates: readonly Candidate[],
  base: string,
  catalogue: TaskCatalogue,
): Map<Candidate, Candidate[]> {
  const { members } = catalogue.workspaceOf(base);
  const byName = new Map(members.map((member) => [stringAt(member.manifest.raw, 'name'), member]));
  const builds = new Map<Package, Candidate[]>();
  const neededBy = ({ manifest }: Package): Candidate[] =>
    Object.keys(manifest.dependencies).flatMap((name) => buildOf(byName.get(name)));
  const buildOf = (member: Package | undefined): Candidate[] => {
    if (!member || builds.has(member)) return (member && builds.get(member)) ?? [];
    builds.set(member, []);
    const directory = joinPaths(base, member.directory);
    const script =
      outputsOf(member, directory, catalogue).length > 0
        ? catalogue.scriptsIn(directory).find(({ name }) => name === 'build')
        : undefined;
    const [run] = script ? followTask(catalogue, script) : [];
    const needs = [...new Set(neededBy(member))];
    builds.set(member, run && !hazardOf(run) ? [prerequisite({ by: 'task', run }, directory, [run], needs)] : needs);
    return builds.get(member) ?? [];
  };
  const byDirectory = new Map(members.map((member) => [joinPaths(base, member.directory), member]));
  const readers = candidates.filter(({ slot }) => slot !== 'format' && slot !== 'spell' && slot !== 'docs');
  return new Map(
    readers.map((candidate) => {
      const owner = byDirectory.get(candidate.directory);
      const isAtTop = candidate.directory === base && candidate.role !== 'build';
      return [candidate, [...new Set((owner ? [owner] : isAtTop ? members : []).flatMap(neededBy))]];
    }),
  );
}

/** Returns the candidates with the builds that they need, and those builds. */
export function withBuilds(candidates: readonly Candidate[], catalogue: TaskCatalogue): Candidate[] {
  const inPackages = candidates.filter(({ directory, role, invoker }) => {
    const isOtherLanguage =
      invoker.by === 'tool' && invoker.use.adapter && !toolOf(invoker.use.adapter).packs.includes('ts');
    return role !== 'prerequisite' && !isOtherLanguage && catalogue.packageDirectoryOf(directory) !== undefined;
  });
  const extra = new Map<Candidate, readonly Candidate[]>();
  for (const [base, group] of Map.groupBy(inPackages, ({ directory }) => catalogue.workspaceOf(directory).base)) {
    const [runner] = catalogue.graphsOf(base);
    // A script that calls the runner has it build what it needs.
    const direct = group.filter(
      ({ invoker, steps, directory }) => invoker.by === 'tool' || steps.every((step) => step.directory === directory),
    );
    // A plain run must not wait for what only a check on request needs.
    const parts = Map.groupBy(
      direct,
      ({ requirement, role }) => requirement === undefined && role !== 'build',
    ).values();
    const found = runner
      ? [...parts].flatMap((part) =>
          [...byRunner(part, runner, catalogue)].map(([candidate, need]) => [candidate, [need]] as const),
        )
      : bySiblings(direct, base, catalogue);
    for (const [candidate, needs] of found) extra.set(candidate, needs);
  }
  const withNeeds = candidates.map((candidate) => {
    const needs = extra.get(candidate) ?? [];
    return needs.length > 0 ? { ...candidate, needs: [...needs, ...candidate.needs] } : candidate;
  });
  const all = new Set(withNeeds);
  for (const candidate of all) for (const need of candidate.needs) all.add(need);
  return [...all];
}
