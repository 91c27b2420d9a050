import path from 'node:path';

import { LOCKS } from 'package-manager-detector/constants';

import { FROZEN_INSTALL } from '../../../generators/blocks/ts/manager.ts';
import { MANAGER_PINS } from '../../../generators/blocks/ts/versions.ts';
import type { Install } from '../../../generators/model.ts';
import { relativePath } from '../../lib/fs/paths.ts';
import { shellLine } from '../../lib/text.ts';
import { stringAt } from '../../lib/unknown.ts';
import type { ProgramSpec } from '../../model/program.ts';
import { isSlot, type PackageManager } from '../../model/slots.ts';
import { scopeOf } from '../../plan/scope.ts';
import { readPackageJson } from '../../project/package-json.ts';
import { pinnedByMise, projectEntries } from '../../toolchain/mise-config.ts';
import { exactVersionIn, versionFileOf } from '../../toolchain/tf-version.ts';
import { readUvLock, syncCommand } from '../../toolchain/uv-lock.ts';
import { resolveField, type Scope } from '../../tools/adapter.ts';
import { pyproject } from '../../tools/python/shared/project.ts';
import { findAdapter } from '../../tools/registry.ts';
import { rootModules } from '../../tools/terraform/shared/modules.ts';
import { type DetectedSetup, detectSetup } from './detect-setup.ts';
import type { FoundTarget, Repository } from './layout.ts';

// A check never installs, so the workflow of an adopted repository must, for every part.

function forPackage(manager: PackageManager, root: string, directory: string, isLocked: boolean): Install {
  const isNamed = stringAt(readPackageJson(path.join(root, directory))?.raw, 'packageManager') !== undefined;
  const version = manager === 'pnpm' && !isNamed ? MANAGER_PINS.pnpm.version : undefined;
  return { tool: manager, version, directory, commands: [isLocked ? FROZEN_INSTALL[manager] : `${manager} install`] };
}

/** What fills a `.venv` for a project that has no `uv.lock`. */
function pipCommands(scope: Scope): string[] {
  if (scope.files.includes('poetry.lock')) return ['uvx poetry install'];
  const requirements = scope.files.filter((file) => /^[^/]*requirements(\/?[^/]*)\.txt$/.test(file));
  const isPackage = pyproject(scope, 'build-system') !== undefined || scope.files.includes('setup.py');
  const hasProject = pyproject(scope, 'project') !== undefined;
  const sources = [
    ...requirements.flatMap((file) => ['-r', file]),
    ...(hasProject ? ['-r', 'pyproject.toml', '--all-extras'] : []),
    ...Object.keys(Object(pyproject(scope, 'dependency-groups'))).flatMap((group) => ['--group', group]),
    ...(isPackage ? ['-e', '.'] : []),
  ];
  return sources.length > 0 ? [shellLine(['uv', 'pip', 'install', ...sources])] : [];
}

function forPython(scope: Scope, tools: readonly ProgramSpec[]): Install {
  const lock = readUvLock(scope);
  const names = tools.flatMap((tool) => (pinnedByMise(tool, scope) ? [] : (tool.python ?? [])));
  const unlocked = names.filter((name) => !lock?.packages.some((locked) => locked.name === name));
  const commands = [
    ...(lock ? [syncCommand(lock, names)] : ['uv venv', ...pipCommands(scope)]),
    // This leaves a tool that is there already at its version.
    ...(unlocked.length > 0 ? [shellLine(['uv', 'pip', 'install', ...unlocked])] : []),
  ];
  const directory = relativePath(scope.root, lock ? path.dirname(lock.file) : scope.cwd);
  return { tool: 'uv', directory, commands };
}

function forTerraform(scope: Scope, directory: string, spec: ProgramSpec): Install[] {
  const tool = (['terraform', 'tofu', 'tflint'] as const).find((name) => name === spec.bin);
  if (tool === undefined) return [];
  const versionFile = versionFileOf(spec, scope);
  const commands =
    tool === 'tflint'
      ? ['tflint --init']
      : rootModules(scope).map((module) => shellLine([tool, `-chdir=${module}`, 'init', '-backend=false']));
  const isPinned = pinnedByMise(spec, scope) ? true : undefined;
  return [{ tool, version: versionFile && exactVersionIn(versionFile), isPinned, directory, commands }];
}

function toolsOf(part: FoundTarget, { checks }: DetectedSetup, scope: Scope): ProgramSpec[] {
  const tools = checks.flatMap(({ part: owner, name, entry }) => {
    const use = stringAt(entry) ?? stringAt(entry, 'use');
    const tool = owner === part && isSlot(name) && use ? findAdapter(part.pack, name, use)?.program : undefined;
    return tool ? [resolveField(tool, scope)] : [];
  });
  return [...new Map(tools.map((tool) => [tool.bin, tool])).values()];
}

function forPart(part: FoundTarget, setup: DetectedSetup, repository: Repository): Install[] {
  const { pack, root: directory, packageManager } = part;
  const scope = scopeOf({ ...repository, targets: setup.parts }, part.name, repository.files, repository.env);
  if (pack === 'go') return [{ tool: 'go', directory, commands: ['go mod download'] }];
  if (pack === 'rust') return [{ tool: 'cargo', directory, commands: ['cargo fetch'] }];
  if (pack === 'python') return [forPython(scope, toolsOf(part, setup, scope))];
  if (pack === 'terraform') return toolsOf(part, setup, scope).flatMap((tool) => forTerraform(scope, directory, tool));
  if (pack !== 'ts' || !packageManager || directory === '.' || setup.members.includes(directory)) return [];
  const isLocked = scope.files.some((file) => Object.hasOwn(LOCKS, file));
  return [forPackage(packageManager, repository.root, directory, isLocked)];
}

/** `manager` is the one that installs checkride, where the root has a `package.json`. */
export async function installsOf(repository: Repository, manager: PackageManager | undefined): Promise<Install[]> {
  const { root } = repository;
  const setup = await detectSetup(repository);
  const usesMise = projectEntries({ root, cwd: root, env: repository.env }).length > 0;
  return [
    ...(usesMise ? [{ tool: 'mise', directory: '.', commands: [] } as const] : []),
    ...(manager ? [forPackage(manager, root, '.', true)] : []),
    ...setup.parts.flatMap((part) => forPart(part, setup, repository)),
  ];
}
