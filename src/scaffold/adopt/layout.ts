import path from 'node:path';

import { isDirectory } from '../../lib/fs/files.ts';
import type { Env } from '../../model/io.ts';
import type { Target } from '../../model/plan.ts';
import type { PackageManager, SlotName } from '../../model/slots.ts';
import { detectAdapter, languagesAt } from '../../plan/detect.ts';
import { scopeOf } from '../../plan/scope.ts';
import { proposeTargets, targetName } from '../../project/propose-targets.ts';
import { filesOfTarget } from '../../project/target-files.ts';
import { readWorkspace } from '../../project/workspace.ts';
import { detectPackageManager } from '../../toolchain/package-manager.ts';
import { adaptersFor, isRepoSlot } from '../../tools/registry.ts';
import { readScripts, type ScriptChecks, type ScriptedCheck } from './scripted-checks.ts';

export interface Repository {
  /** The path is absolute. */
  readonly root: string;
  readonly files: readonly string[];
  readonly env: Env;
  readonly packageManager: PackageManager | undefined;
}

export interface FoundTarget extends Target {
  /** The checks that package scripts run in this target's directory. */
  readonly scripted: readonly ScriptedCheck[];
  /** The slots that its workspace's scripts fill in other directories. */
  readonly filledElsewhere: readonly string[];
  /** The Python packages that tox, pre-commit or CI install for its checks, as arguments of `pip install`. */
  readonly requirements?: readonly string[] | undefined;
}

export interface RepositoryLayout {
  readonly targets: readonly FoundTarget[];
  /** Whether the config declares the targets. A single target at the root needs no declaration. */
  readonly hasTargets: boolean;
  /** The directories of every workspace's members. */
  readonly members: readonly string[];
  readonly notRun: ScriptChecks['notRun'];
}

function hasOwnTool(slot: SlotName, root: string, repository: Repository): boolean {
  const targets = [{ name: root, pack: 'ts', root } as const];
  const scope = scopeOf({ ...repository, targets }, root, repository.files, repository.env);
  const found = detectAdapter(adaptersFor(isRepoSlot(slot) ? 'repo' : 'ts', slot), scope);
  return found !== undefined && !found.adapter.secondary;
}

/** Makes a target of the workspace's top directory, and of each directory in it where a script runs a check. */
function targetsOfWorkspace(
  top: Target,
  repository: Repository,
  taken: Set<string>,
): Omit<RepositoryLayout, 'hasTargets'> {
  const workspace = readWorkspace(path.join(repository.root, top.root), filesOfTarget(top, [], repository.files));
  const fromRoot = (directory: string): string => path.posix.join(top.root, directory);
  const { checks, notRun } = readScripts(workspace, (slot, directory) =>
    hasOwnTool(slot, fromRoot(directory), repository),
  );
  const elsewhere = (here: string): string[] =>
    checks.filter(({ directory }) => directory !== here).map(({ name }) => name);
  const byDirectory = Map.groupBy(checks, ({ directory }) => directory);
  const inner = [...byDirectory]
    .filter(([directory]) => directory !== '.' && isDirectory(path.join(workspace.location, directory)))
    .map(([directory, scripted]): FoundTarget => {
      const name = targetName('ts', fromRoot(directory), taken);
      taken.add(name);
      return { name, pack: 'ts', root: fromRoot(directory), scripted, filledElsewhere: elsewhere(directory) };
    });
  // The top target excludes all members, so a member added later is in no target, and the `unclaimed` check reports it.
  const memberGlobs = workspace.patterns.filter((pattern) => !/^(!|\.\/?$|\*+$)/.test(pattern));
  const exclude = inner.length > 0 && memberGlobs.length > 0 ? memberGlobs : undefined;
  const targets = [
    { ...top, exclude, scripted: byDirectory.get('.') ?? [], filledElsewhere: elsewhere('.') },
    ...inner,
  ];
  return { targets, notRun, members: workspace.members.map(({ directory }) => fromRoot(directory)) };
}

export async function readLayout(repository: Repository): Promise<RepositoryLayout> {
  const { root, files } = repository;
  const proposed = proposeTargets(files);
  const atRoot = languagesAt({ cwd: root, files }).map((pack): Target => ({ name: pack, pack, root: '.' }));
  const tops = proposed.length > 0 ? proposed : atRoot;
  const taken = new Set(tops.map(({ name }) => name));
  const found = tops.map((top) =>
    top.pack === 'ts'
      ? targetsOfWorkspace(top, repository, taken)
      : { targets: [{ ...top, scripted: [], filledElsewhere: [] }], members: [], notRun: [] },
  );
  const targets = await Promise.all(
    found
      .flatMap((one) => one.targets)
      .map(async (target) => ({ ...target, packageManager: await detectPackageManager(path.join(root, target.root)) })),
  );
  return {
    targets,
    hasTargets: targets.length > 1 || targets.some((target) => target.root !== '.'),
    members: found.flatMap(({ members }) => members),
    notRun: found.flatMap(({ notRun }) => notRun),
  };
}
