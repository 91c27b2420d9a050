import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';

import { FROZEN_INSTALL } from '../../../generators/blocks/ts/manager.ts';
import { readText } from '../../lib/fs/files.ts';
import { stringAt } from '../../lib/unknown.ts';
import type { Install, InstallSite } from '../../model/install.ts';
import { LOCKFILES } from '../../model/lockfiles.ts';
import type { ProgramSpec } from '../../model/program.ts';
import { PACK_NAMES, type PackageManager } from '../../model/slots.ts';
import { scopeOf } from '../../plan/scope.ts';
import { findUpward } from '../../project/find-upward.ts';
import { pinnedByMise, projectEntries } from '../../toolchain/mise-config.ts';
import { findOnPath } from '../../toolchain/path.ts';
import { exactVersionIn, versionFileOf } from '../../toolchain/tf-version.ts';
import { type Adapter, resolveField, type Scope } from '../../tools/adapter.ts';
import { findAdapter, PACKS, toolOf } from '../../tools/registry.ts';
import type { DetectedSetup } from '../../discovery/detect-setup.ts';
import type { FoundTarget } from '../../discovery/layout.ts';
import type { Repository } from '../../discovery/projects.ts';

// A check never installs anything, so the workflow and `--install` must install what each target needs.

function packageCommand(manager: PackageManager, root: string, directory: string, site: InstallSite): string {
  const start = { root, cwd: path.join(root, directory) };
  const lockfile = findUpward(start, ...LOCKFILES[manager]);
  const textOf = (file: string | undefined): string => (file && readText(file)) ?? '';
  const refusesLock = manager === 'npm' && /^\s*package-lock\s*=\s*false/m.test(textOf(findUpward(start, '.npmrc')));
  if (lockfile === undefined || refusesLock) {
    // A repository that keeps no lockfile gets none from us. The other managers are known by theirs.
    return manager === 'npm' && site === 'local' && !refusesLock
      ? 'npm install --no-package-lock'
      : `${manager} install`;
  }
  // The lockfile at the root has yet to gain checkride.
  if (site === 'local' && directory === '.') return `${manager} install`;
  const isClassicYarn = manager === 'yarn' && textOf(lockfile).includes('# yarn lockfile v1');
  return isClassicYarn ? 'yarn install --frozen-lockfile' : FROZEN_INSTALL[manager];
}

function forPackage(manager: PackageManager, root: string, directory: string, site: InstallSite): Install {
  const commands = [packageCommand(manager, root, directory, site)];
  return { tool: manager, directory, commands, leaves: ['node_modules/'] };
}

/** The adapters that the config names for a target, or at its top. */
function adaptersOf(target: FoundTarget | undefined, { checks }: DetectedSetup): Adapter[] {
  const packs = target ? [target.pack, ...PACK_NAMES] : PACK_NAMES;
  const adapters = checks.flatMap(({ target: owner, slot, entry, isPlaceholder }) => {
    const use = stringAt(entry) ?? stringAt(entry, 'use');
    if (owner !== target || !use || isPlaceholder) return [];
    return packs.map((pack) => findAdapter(pack, slot, use)).find(Boolean) ?? [];
  });
  return [...new Map(adapters.map((adapter) => [adapter.name, adapter])).values()];
}

/** asdf reads `.tool-versions` too, so that file alone is no sign of mise. */
export function hasMisePins({ root, env }: Repository): boolean {
  return projectEntries({ root, cwd: root, env }).some(({ file }) => file.endsWith('.toml'));
}

/** Returns the install of a tool that needs a workflow step of its own. */
function forTool(adapter: Adapter, scope: Scope, directory: string): Install[] {
  const ci = toolOf(adapter).prerequisites?.ci;
  if (!ci || !adapter.program) return [];
  const program = resolveField(adapter.program, scope);
  const versionFile = versionFileOf(program, scope);
  const version = versionFile && exactVersionIn(versionFile);
  const isPinned = pinnedByMise(program, scope) ? true : undefined;
  return [{ tool: adapter.name, version, isPinned, directory, commands: ci.commands(scope), leaves: ci.leaves }];
}

/** A target, or the top of the config, and what its checks run. */
interface CheckedPart {
  readonly target: FoundTarget | undefined;
  readonly scope: Scope;
  readonly adapters: readonly Adapter[];
  readonly programs: readonly ProgramSpec[];
}

function forTarget({ target, scope, adapters }: CheckedPart, members: readonly string[], site: InstallSite): Install[] {
  if (!target || target.pack === 'python') return [];
  const { pack, root: directory, packageManager } = target;
  // The install at the root covers the members of its workspace.
  const needsOwnInstall = pack === 'ts' && directory !== '.' && !members.includes(directory);
  return [
    needsOwnInstall && packageManager ? forPackage(packageManager, scope.root, directory, site) : [],
    PACKS[pack].installs?.(scope, { programs: [], requirements: [], site }) ?? [],
    adapters.flatMap((adapter) => forTool(adapter, scope, directory)),
  ].flat();
}

/** Outside a Python target, a tool comes from PyPI only when nothing else provides it. */
function programsFromPython({ target, scope, programs }: CheckedPart, site: InstallSite): readonly ProgramSpec[] {
  if (target?.pack === 'python') return programs;
  const isProvided = (program: ProgramSpec): boolean =>
    pinnedByMise(program, scope) !== undefined ||
    (program.npm !== undefined && program.npm in { ...scope.packageJson?.dependencies }) ||
    (site === 'local' && findOnPath(program.bin, { ...scope, staticOnly: false }) !== undefined);
  return programs.filter((program) => program.python !== undefined && !isProvided(program));
}

/** The parts in one directory share one Python environment. */
function forPython(parts: readonly CheckedPart[], site: InstallSite): Install[] {
  const programs = parts.flatMap((part) => programsFromPython(part, site));
  const requirements = parts.flatMap(({ target }) => target?.requirements ?? []);
  const project = parts.find(({ target }) => target?.pack === 'python');
  const owner = project ?? (programs.length + requirements.length > 0 ? parts.at(-1) : undefined);
  return (owner && PACKS.python.installs?.(owner.scope, { programs, requirements, site })) ?? [];
}

/** `manager` is the one that installs checkride, where the root has a `package.json`. */
export function installsOf(
  setup: DetectedSetup,
  repository: Repository,
  manager: PackageManager | undefined,
  site: InstallSite,
): Install[] {
  const { root, files, env } = repository;
  const parts = [...setup.targets, undefined].map((target): CheckedPart => {
    const scope = scopeOf({ ...repository, targets: setup.targets }, target?.name, files, env);
    const adapters = adaptersOf(target, setup);
    const programs = adapters.flatMap(({ program }) => (program ? resolveField(program, scope) : []));
    return { target, scope, adapters, programs };
  });
  const needsMise =
    (site === 'workflow' && hasMisePins(repository)) ||
    parts.some(({ scope, programs }) => programs.some((program) => !program.ambient && pinnedByMise(program, scope)));
  const byDirectory = Map.groupBy(parts, ({ scope }) => scope.cwd);
  return [
    ...(needsMise ? [{ tool: 'mise', directory: '.', commands: [] }] : []),
    ...(manager ? [forPackage(manager, root, '.', site)] : []),
    ...[...byDirectory.values()].flatMap((here) => [
      ...here.flatMap((part) => forTarget(part, setup.members, site)),
      ...forPython(here, site),
    ]),
    // Two members of a uv workspace often need the same sync.
  ].filter((install, index, all) => !isDeepStrictEqual(install, all[index - 1]));
}
