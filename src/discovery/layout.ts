import path from 'node:path';

import { isInside } from '../lib/fs/paths.ts';
import type { Target } from '../model/plan.ts';
import type { Language } from '../model/slots.ts';
import { withPackageManagers } from '../plan/targets.ts';
import { targetName } from '../project/propose-targets.ts';
import { asideDirectoryOf } from '../project/samples.ts';
import type { TaskCatalogue } from '../tasks/catalogue.ts';
import { PACKS } from '../tools/registry.ts';
import type { Candidate } from './candidate.ts';
import { languageOf } from './placement.ts';
import type { FoundProject } from './projects.ts';

export interface FoundTarget extends Target {
  /** The root of the project that it is in, which is its own unless it is a member. */
  readonly top: string;
  /** The Python packages that tox, pre-commit or CI install for its checks, as arguments of `pip install`. */
  readonly requirements?: readonly string[] | undefined;
}

export interface RepositoryLayout {
  readonly targets: readonly FoundTarget[];
  /** Whether the config declares the targets. A single target at the root needs no declaration. */
  readonly hasTargets: boolean;
  /** The directories of every workspace's members. */
  readonly members: readonly string[];
}

/** A package whose script runs in a plain run is a target, so that its files count as checked. */
function wantedLanguage(candidate: Candidate): Language | undefined {
  const { invoker, role, requirement } = candidate;
  const isScript = invoker.by === 'task' && invoker.run.task.kind === 'package';
  return isScript && role !== 'build' && requirement === undefined ? 'ts' : languageOf(candidate);
}

/** The top excludes all members, so a member added later is in no target, and the `unclaimed` check reports it. */
function withMembers(top: FoundTarget, catalogue: TaskCatalogue): FoundTarget {
  if (top.pack !== 'ts') return { ...top, includeNested: true };
  const globs = catalogue.workspaceOf(top.root).patterns.filter((pattern) => !/^(!|\.\/?$|\*+$)/.test(pattern));
  return globs.length > 0 ? { ...top, exclude: globs } : top;
}

/** Makes a target of each project, and of each directory in which a check runs. `hasTools` adds a member without one. */
export async function layOut(
  projects: readonly FoundProject[],
  candidates: readonly Candidate[],
  catalogue: TaskCatalogue,
  hasTools: (member: Target) => boolean,
): Promise<RepositoryLayout> {
  const targets = new Map(projects.map(({ top }) => [`${top.pack} ${top.root}`, { ...top, top: top.root }]));
  const taken = new Set(projects.map(({ top }) => top.name));
  const addTarget = (pack: Language | undefined, root: string): void => {
    if (pack === undefined || targets.has(`${pack} ${root}`) || !catalogue.hasDirectory(root)) return;
    const name = targetName(pack, root, taken);
    const top =
      projects.find((project) => project.top.pack === pack && isInside(project.top.root, root))?.top.root ?? root;
    taken.add(name);
    targets.set(`${pack} ${root}`, { name, pack, root, top });
  };
  for (const candidate of candidates) addTarget(wantedLanguage(candidate), candidate.directory);
  for (const { top, members } of projects.filter((project) => project.top.pack === 'python'))
    for (const root of members) if (hasTools({ ...top, root })) addTarget(top.pack, root);

  const hasTargets =
    targets.size > 1 ||
    (projects.length === 0 && targets.size > 0) ||
    projects.some(({ top, hasNoManifest }) => hasNoManifest || top.root !== '.');
  const isShellScript = (file: string): boolean =>
    PACKS.bash.extensions.includes(path.extname(file)) && !asideDirectoryOf(file);
  if (hasTargets && catalogue.project.files.some(isShellScript)) addTarget('bash', '.');
  const parents = new Set(
    [...targets.values()].flatMap(({ pack, root, top }) => (root === top ? [] : `${pack} ${top}`)),
  );
  const laidOut = [...targets].map(([key, target]) => (parents.has(key) ? withMembers(target, catalogue) : target));
  return {
    targets: await withPackageManagers(laidOut, catalogue.project.root),
    hasTargets,
    members: projects.flatMap(({ members }) => members),
  };
}

/** The target whose checks a candidate joins. A check of the whole repository has none. */
export function targetOf(candidate: Candidate, { targets, hasTargets }: RepositoryLayout): FoundTarget | undefined {
  const { directory, invoker, steps } = candidate;
  const pack = languageOf(candidate);
  if (pack !== undefined) return targets.find((target) => target.pack === pack && target.root === directory);
  if (invoker.by === 'tool') return undefined;
  if (!hasTargets) return targets[0];
  const isOfPackage = steps.some(({ route }) => route.some(({ kind }) => kind === 'package' || kind === 'runner'));
  const around = targets
    .filter(({ root }) => isInside(root, directory))
    .toSorted((a, b) => b.root.length - a.root.length);
  const fitting = around.filter((target) => (isOfPackage ? target.pack === 'ts' : target.pack !== 'bash'));
  const nearest = fitting.filter(({ root }) => root === fitting[0]?.root);
  return nearest.find((target) => target.pack !== 'ts') ?? nearest[0];
}
