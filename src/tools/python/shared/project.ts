import path from 'node:path';

import { isInside } from '../../../lib/fs/paths.ts';
import { isRecord, stringsIn, valueAt } from '../../../lib/unknown.ts';
import type { Reads } from '../../../model/plan.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import { pinnedByMise } from '../../../toolchain/mise-config.ts';
import { readUvLock } from '../../../toolchain/uv-lock.ts';
import type { Scope } from '../../adapter.ts';
import { readConfig, tryReadConfig } from '../../shared/config-reader.ts';

export const PYTHON_FILES = '**/*.{py,pyi,ipynb}';

/** No Python analyser opens the source files of these languages. */
export const OTHER_LANGUAGES = '**/*.{ts,tsx,js,jsx,go,rs,tf,sh}';

export function pythonProgram(name: string, miseName: string = `pipx:${name}`): ProgramSpec {
  return { bin: name, python: name, mise: [miseName] };
}

export function pyproject({ cwd, source }: Scope, ...keys: readonly string[]): unknown {
  return valueAt(readConfig(path.join(cwd, 'pyproject.toml'), source), ...keys);
}

/** The file that has the tool's settings: a `[tool.<name>]` table, or `section` in one of the shared INI files. */
export function configuredIn(scope: Scope, name: string, section: string = name): string | undefined {
  if (pyproject(scope, 'tool', name) !== undefined) return 'pyproject.toml';
  const hasSection = (file: string): boolean => {
    const config = tryReadConfig(path.join(scope.cwd, file), scope.source);
    return [name, section].some((each) => valueAt(config, `${each}.`) !== undefined);
  };
  return ['setup.cfg', 'tox.ini'].find(hasSection);
}

const valuesOf = (table: unknown): unknown[] => (isRecord(table) ? Object.values(table) : []);

/** The package that a requirement such as `Black[jupyter] >= 24` names. */
export function packageOf(requirement: string): string | undefined {
  return /^\s*[\w.-]+/.exec(requirement)?.[0].trim().toLowerCase();
}

/** The file that lists the tool as a direct dependency, or pins it. `declaredIn` also reads setuptools' files. */
export function requiredIn(scope: Scope, program: ProgramSpec): string | undefined {
  const isProgram = (requirement: string): boolean => packageOf(requirement) === program.bin;
  const poetry = pyproject(scope, 'tool', 'poetry');
  const poetryTables = [poetry, ...valuesOf(valueAt(poetry, 'group'))].map((group) => valueAt(group, 'dependencies'));
  const lists = [
    pyproject(scope, 'project', 'dependencies'),
    pyproject(scope, 'tool', 'uv', 'dev-dependencies'),
    ...valuesOf(pyproject(scope, 'project', 'optional-dependencies')),
    ...valuesOf(pyproject(scope, 'dependency-groups')),
    ...[...poetryTables, valueAt(poetry, 'dev-dependencies')].map((table) => Object.keys(Object(table))),
  ];
  if (lists.flatMap(stringsIn).some(isProgram)) return 'pyproject.toml';
  const requirementFiles = scope.files.filter((file) => /^[^/]*requirements(\/?[^/]*)\.(txt|in)$/.test(file));
  const listsProgram = (file: string): boolean =>
    (scope.source.readText(path.join(scope.cwd, file)) ?? '').split('\n').some(isProgram);
  return requirementFiles.find(listsProgram) ?? pinnedByMise(program, scope);
}

/**
 * For a tool that reads the installed packages. Only a uv environment tells the cache when those change, and only
 * while no package is installed from a directory outside the project.
 */
export function readsWithPackages(scope: Scope, program: ProgramSpec, reads: Reads): Reads | undefined {
  const lock = readUvLock(scope);
  if (!lock?.packages.some(({ name }) => name === program.python)) return undefined;
  return lock.packages.every(({ directory }) => directory === undefined || isInside(scope.root, directory))
    ? reads
    : undefined;
}
