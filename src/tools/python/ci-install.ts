import path from 'node:path';

import { readToml } from '../../lib/formats/toml.ts';
import { isDirectory, isFile } from '../../lib/fs/files.ts';
import { relativePath } from '../../lib/fs/paths.ts';
import { shellLine } from '../../lib/text.ts';
import { stringAt, stringsIn, valueAt } from '../../lib/unknown.ts';
import type { Install } from '../../model/install.ts';
import { pinnedByMise } from '../../toolchain/mise-config.ts';
import { findOnPath } from '../../toolchain/path.ts';
import { environmentsIn, readUvLock, syncCommand, type UvLock } from '../../toolchain/uv-lock.ts';
import type { Scope } from '../adapter.ts';
import type { InstallRequest } from '../pack.ts';
import { packageOf, pyproject } from './shared/project.ts';

const LEAVES = ['.venv/', '*.egg-info/'];

/** No check needs what builds the documentation. */
const isForChecks = (name: string): boolean => !/\b(docs?|documentation)\b/.test(name);

const keysOf = (table: unknown): string[] => Object.keys(Object(table));

/** Splits `-r dev.txt` into two arguments, and leaves `ruff >= 1` as one. */
const argumentsOf = (requirement: string): string[] => /^(-\S+)\s+(.+)/.exec(requirement)?.slice(1) ?? [requirement];

/** The package's name as `uv.lock` spells it. An option or a path has none. */
const nameOf = (requirement: string): string | undefined =>
  /^\w/.test(requirement) ? packageOf(requirement)?.replaceAll(/[._]+/g, '-') : undefined;

/** CI may install a copy of the repository's own package. The checks would then go on reading it after an edit. */
function asEditable(requirement: string, { cwd }: Scope): string {
  const directory = /^(\.[^[]*|[^-[][^[]*\/[^[]*)(\[.*\])?$/.exec(requirement)?.[1];
  return directory !== undefined && isDirectory(path.resolve(cwd, directory)) ? `-e ${requirement}` : requirement;
}

/** Two environments of tox may pin one package differently, which no installer accepts. The first pin wins. */
function withoutRepeats(requirements: readonly string[]): string[] {
  const byPackage = Map.groupBy(requirements, (requirement) => nameOf(requirement) ?? requirement);
  return [...byPackage.values()].flatMap((same) => same.find((one) => /[=<>@]/.test(one)) ?? same.slice(0, 1));
}

/** What the project's own files say that it needs. pip cannot read the dependencies of a project that is no package. */
function ownRequirements(scope: Scope, usesUv: boolean): string[] {
  const files = scope.files.filter((file) => /^[^/]*requirements(\/?[^/]*)\.txt$/.test(file));
  const extras = keysOf(pyproject(scope, 'project', 'optional-dependencies')).filter(isForChecks);
  const groups = keysOf(pyproject(scope, 'dependency-groups')).filter(isForChecks);
  const listed = [...files.filter(isForChecks).map((file) => `-r ${file}`), ...groups.map((one) => `--group ${one}`)];
  if (pyproject(scope, 'build-system') !== undefined || scope.files.includes('setup.py'))
    return [...listed, extras.length > 0 ? `-e .[${extras.join(',')}]` : '-e .'];
  const project = pyproject(scope, 'project');
  if (project === undefined) return listed;
  if (usesUv) return [...listed, '-r pyproject.toml', ...extras.map((extra) => `--extra ${extra}`)];
  const optional = extras.map((extra) => valueAt(project, 'optional-dependencies', extra));
  return [...listed, ...[valueAt(project, 'dependencies'), ...optional].flatMap(stringsIn)];
}

/** The environment is named, because the installer would otherwise fill whichever one the shell has activated. */
function installInto(environment: string, usesUv: boolean, requirements: readonly string[]): string[] {
  if (requirements.length === 0) return [];
  const pip = [`${environment}/bin/python`, '-m', 'pip', 'install'];
  const installer = usesUv ? ['uv', 'pip', 'install', '--python', environment] : pip;
  const needsNewPip = !usesUv && requirements.some((requirement) => requirement.startsWith('--group'));
  const lines = [...(needsNewPip ? [[...pip, 'pip>=25.1']] : []), [...installer, ...requirements.flatMap(argumentsOf)]];
  return lines.map(shellLine);
}

/** The flags with which `uv sync` installs a requirement, or `undefined` when the lock does not have it. */
function syncFlags(requirement: string, lock: UvLock, rootGroups: unknown): string[] | undefined {
  const groups = [rootGroups, ...lock.packages.map(({ raw }) => valueAt(raw, 'dev-dependencies'))].flatMap(keysOf);
  const [flag = '', value = flag] = argumentsOf(requirement);
  if (flag === '--group') return groups.includes(value) ? [`--group ${value}`] : undefined;
  const project = /^\.\/?(?:\[(.*)\])?$/.exec(value);
  if (project) return project[1]?.split(',').map((extra) => `--extra ${extra.trim()}`) ?? [];
  const name = nameOf(requirement);
  if (name === undefined || !lock.packages.some((locked) => locked.name === name)) return undefined;
  const holds = (group: string): boolean =>
    [valueAt(rootGroups, group)].flat().some((item) => stringAt(item, 'name') === name);
  return keysOf(rootGroups)
    .filter(holds)
    .slice(0, 1)
    .map((group) => `--group ${group}`);
}

function fromLock(scope: Scope, lock: UvLock, wanted: readonly string[], isLocal: boolean): Install[] {
  // The top of a workspace may be no package, and the lock then lists its groups apart.
  const rootGroups = valueAt(readToml(lock.file), 'manifest', 'dependency-groups');
  const flags = new Set(wanted.flatMap((requirement) => syncFlags(requirement, lock, rootGroups) ?? []));
  const names = wanted.flatMap((requirement) => nameOf(requirement) ?? []);
  // An exact sync would remove what the user, or another target of the workspace, has installed.
  const sync = `${syncCommand(lock, names)} ${shellLine(['--inexact', ...[...flags].flatMap(argumentsOf)])}`;
  const top = path.dirname(lock.file);
  const synced = { tool: 'uv', directory: relativePath(scope.root, top), commands: [sync], leaves: LEAVES };
  const unlocked = wanted.filter((requirement) => !syncFlags(requirement, lock, rootGroups));
  if (unlocked.length === 0) return [synced];
  const environment = path.resolve(top, (isLocal && scope.env['UV_PROJECT_ENVIRONMENT']) || '.venv');
  const commands = installInto(relativePath(scope.cwd, environment), true, unlocked);
  // The second sync puts back any locked version that the other packages moved.
  return [synced, { tool: 'uv', directory: relativePath(scope.root, scope.cwd), commands }, synced];
}

function withoutLock(scope: Scope, wanted: readonly string[], isLocal: boolean): Install {
  const has = (bin: string): boolean => findOnPath(bin, { ...scope, staticOnly: false }) !== undefined;
  const usesUv = !isLocal || has('uv');
  const existing = isLocal ? environmentsIn(scope.cwd).find((one) => isFile(path.join(one, 'pyvenv.cfg'))) : undefined;
  const environment = existing === undefined ? '.venv' : relativePath(scope.cwd, existing);
  // An environment that uv made has no pip.
  const lacksPip = existing !== undefined && !usesUv && !isFile(path.join(existing, 'bin/pip'));
  const poetry = !isLocal || (usesUv && !has('poetry')) ? 'uvx poetry' : 'poetry';
  const commands = [
    ...(existing === undefined ? [usesUv ? 'uv venv' : 'python3 -m venv .venv'] : []),
    ...(lacksPip ? [shellLine([`${environment}/bin/python`, '-m', 'ensurepip'])] : []),
    ...(scope.files.includes('poetry.lock')
      ? [`VIRTUAL_ENV="$PWD"/${shellLine([environment])} ${poetry} install`]
      : installInto(environment, usesUv, ownRequirements(scope, usesUv))),
    // These come last, so that a pin wins. A bare name leaves an installed package at its version.
    ...installInto(environment, usesUv, wanted),
  ];
  return { tool: 'uv', directory: relativePath(scope.root, scope.cwd), commands, leaves: LEAVES };
}

export function pythonInstall(scope: Scope, { programs, requirements, site }: InstallRequest): Install[] {
  const names = programs.flatMap((program) => (pinnedByMise(program, scope) ? [] : (program.python ?? [])));
  const wanted = withoutRepeats([...requirements.map((one) => asEditable(one, scope)), ...names]);
  const lock = readUvLock(scope);
  return lock ? fromLock(scope, lock, wanted, site === 'local') : [withoutLock(scope, wanted, site === 'local')];
}
