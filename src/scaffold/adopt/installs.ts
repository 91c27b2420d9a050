import path from 'node:path';

import { FROZEN_INSTALL } from '../../../generators/blocks/ts/manager.ts';
import { MANAGER_PINS } from '../../../generators/blocks/ts/versions.ts';
import { stringAt } from '../../lib/unknown.ts';
import type { Install } from '../../model/install.ts';
import { JS_LOCKFILES } from '../../model/lockfiles.ts';
import type { PackageManager } from '../../model/slots.ts';
import { scopeOf } from '../../plan/scope.ts';
import { readPackageJson } from '../../project/package-json.ts';
import { pinnedByMise, projectEntries } from '../../toolchain/mise-config.ts';
import { exactVersionIn, versionFileOf } from '../../toolchain/tf-version.ts';
import { type Adapter, resolveField, type Scope } from '../../tools/adapter.ts';
import { findAdapter, PACKS, toolOf } from '../../tools/registry.ts';
import { type DetectedSetup, detectSetup } from './detect-setup.ts';
import type { FoundTarget, Repository } from './layout.ts';

// A check never installs anything, so an adopted repository's workflow must install what each target needs.

function forPackage(manager: PackageManager, root: string, directory: string, isLocked: boolean): Install {
  const isNamed = stringAt(readPackageJson(path.join(root, directory))?.raw, 'packageManager') !== undefined;
  const version = manager === 'pnpm' && !isNamed ? MANAGER_PINS.pnpm.version : undefined;
  return { tool: manager, version, directory, commands: [isLocked ? FROZEN_INSTALL[manager] : `${manager} install`] };
}

/** The adapters that the config names for a target. */
function adaptersOf(target: FoundTarget, { checks }: DetectedSetup): Adapter[] {
  const adapters = checks.flatMap(({ target: owner, slot, entry }) => {
    const use = stringAt(entry) ?? stringAt(entry, 'use');
    if (owner !== target || !use) return [];
    return findAdapter(target.pack, slot, use) ?? [];
  });
  return [...new Map(adapters.map((adapter) => [adapter.name, adapter])).values()];
}

/** Returns the install of a tool that needs a workflow step of its own. */
function forTool(adapter: Adapter, scope: Scope, directory: string): Install[] {
  const ci = toolOf(adapter).prerequisites?.ci;
  if (!ci || !adapter.program) return [];
  const program = resolveField(adapter.program, scope);
  const versionFile = versionFileOf(program, scope);
  const version = versionFile && exactVersionIn(versionFile);
  const isPinned = pinnedByMise(program, scope) ? true : undefined;
  return [{ tool: adapter.name, version, isPinned, directory, commands: ci.commands(scope) }];
}

function forTarget(target: FoundTarget, setup: DetectedSetup, repository: Repository): Install[] {
  const { pack, root: directory, packageManager } = target;
  const scope = scopeOf({ ...repository, targets: setup.targets }, target.name, repository.files, repository.env);
  const adapters = adaptersOf(target, setup);
  const programs = adapters.flatMap(({ program }) => (program ? resolveField(program, scope) : []));
  // The install at the root covers the members of its workspace.
  const needsOwnInstall = pack === 'ts' && directory !== '.' && !setup.members.includes(directory);
  const isLocked = JS_LOCKFILES.some((name) => scope.files.includes(name));
  return [
    needsOwnInstall && packageManager ? forPackage(packageManager, repository.root, directory, isLocked) : [],
    PACKS[pack].ciInstall?.(scope, programs) ?? [],
    adapters.flatMap((adapter) => forTool(adapter, scope, directory)),
  ].flat();
}

/** `manager` is the one that installs checkride, where the root has a `package.json`. */
export async function installsOf(repository: Repository, manager: PackageManager | undefined): Promise<Install[]> {
  const { root } = repository;
  const setup = await detectSetup(repository);
  const usesMise = projectEntries({ root, cwd: root, env: repository.env }).length > 0;
  return [
    ...(usesMise ? [{ tool: 'mise', directory: '.', commands: [] } as const] : []),
    ...(manager ? [forPackage(manager, root, '.', true)] : []),
    ...setup.targets.flatMap((target) => forTarget(target, setup, repository)),
  ];
}
