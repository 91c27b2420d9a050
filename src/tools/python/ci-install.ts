import path from 'node:path';

import { relativePath } from '../../lib/fs/paths.ts';
import { shellLine } from '../../lib/text.ts';
import type { Install } from '../../model/install.ts';
import type { ProgramSpec } from '../../model/program.ts';
import { pinnedByMise } from '../../toolchain/mise-config.ts';
import { readUvLock, syncCommand } from '../../toolchain/uv-lock.ts';
import type { Scope } from '../adapter.ts';
import { pyproject } from './shared/project.ts';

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

export function pythonInstall(scope: Scope, programs: readonly ProgramSpec[]): Install {
  const lock = readUvLock(scope);
  const names = programs.flatMap((program) => (pinnedByMise(program, scope) ? [] : (program.python ?? [])));
  const unlocked = names.filter((name) => !lock?.packages.some((locked) => locked.name === name));
  const commands = [
    ...(lock ? [syncCommand(lock, names)] : ['uv venv', ...pipCommands(scope)]),
    // This leaves a tool that is there already at its version.
    ...(unlocked.length > 0 ? [shellLine(['uv', 'pip', 'install', ...unlocked])] : []),
  ];
  const directory = relativePath(scope.root, lock ? path.dirname(lock.file) : scope.cwd);
  return { tool: 'uv', directory, commands };
}
