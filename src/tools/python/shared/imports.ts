import path from 'node:path';

import { DISK } from '../../../lib/fs/file-source.ts';
import { isFile, readText } from '../../../lib/fs/files.ts';
import { isRecord, stringsIn, valueAt } from '../../../lib/unknown.ts';
import type { Finding } from '../../../model/finding.ts';
import type { NotInstalled } from '../../../model/reasons.ts';
import { listedIn, requirementsInCode } from './detection.ts';
import { packageOf } from './project.ts';
import { readSettings } from './settings.ts';

export const IMPORT_ADVICE = "If the module is a dependency, install it in the project's environment.";

/** How mypy, pyright, ty and pylint say that a top-level module is not there. */
const UNRESOLVED =
  /^(?:Cannot find implementation .* named |Cannot resolve imported module |Unable to import |Import (?="\w+" could not be resolved))["'`](\w+)["'`]/;

/** The packages that every install of the project has. An extra, or a package with a marker, may rightly be absent. */
function requiredPackages(cwd: string): string[] {
  const directory = { cwd, source: DISK };
  const pyproject = readSettings(directory, 'pyproject.toml');
  const poetry = valueAt(pyproject, 'tool', 'poetry', 'dependencies');
  const inSetup = /\binstall_requires\s*=\s*(\[[^]*?\])\s*,?\s*$/m.exec(readText(path.join(cwd, 'setup.py')) ?? '');
  return [
    ...stringsIn(valueAt(pyproject, 'project', 'dependencies')),
    ...Object.entries(isRecord(poetry) ? poetry : {}).flatMap(([name, spec]) => (typeof spec === 'string' ? name : [])),
    ...listedIn(directory, 'setup.cfg', /^options\.install_requires$/),
    ...requirementsInCode(inSetup?.[1] ?? ''),
    ...(readText(path.join(cwd, 'requirements.txt')) ?? '').split('\n'),
  ].flatMap((requirement) => (requirement.includes(';') ? [] : (packageOf(requirement) ?? [])));
}

/** PyYAML gives `yaml`, and python-dateutil gives `dateutil`. */
function provides(name: string, module: string): boolean {
  return [name, name.replace(/^(python-|py)/, '')].some((each) => each.replaceAll('-', '_') === module.toLowerCase());
}

const INSTALLS = [
  ['uv.lock', 'uv sync --locked'],
  ['poetry.lock', 'poetry install'],
  ['requirements.txt', 'pip install -r requirements.txt'],
] as const;

/** Without its dependencies a checker misses the errors in their use, so such a run must not be recorded or pruned on. */
export function uninstalledDependency(findings: readonly Finding[], cwd: string): NotInstalled | undefined {
  const modules = findings.flatMap(({ message, gates }) => (gates ? (UNRESOLVED.exec(message)?.[1] ?? []) : []));
  if (modules.length === 0) return undefined;
  const name = requiredPackages(cwd).find((each) => modules.some((module) => provides(each, module)));
  if (name === undefined) return undefined;
  return {
    missing: `the project depends on ${name}, which is not installed in the environment that was checked`,
    install: INSTALLS.find(([file]) => isFile(path.join(cwd, file)))?.[1] ?? 'pip install -e .',
  };
}
