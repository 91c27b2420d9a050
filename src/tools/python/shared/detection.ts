import path from 'node:path';

import { isRecord, stringsIn } from '../../../lib/unknown.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import type { Detection, Scope } from '../../adapter.ts';
import { packageOf, pythonProgram, requiredIn } from './project.ts';
import { type ConfigLocation, configOf, hookOf, type PythonTool, readSettings } from './settings.ts';

/** The values of an INI file's keys that match. */
export function listedIn(directory: ConfigLocation, file: string, keys: RegExp): string[] {
  const settings = readSettings(directory, file);
  return Object.entries(isRecord(settings) ? settings : {}).flatMap(([key, value]) =>
    keys.test(key) ? stringsIn(value) : [],
  );
}

/** The strings in Python code that read as a requirement and are items of a list. Nothing is run. */
export function requirementsInCode(code: string): string[] {
  const items = code
    .replaceAll(/(^|\s)#.*/g, '')
    .matchAll(/(?<=[[(,]\s{0,200})(["'])([\w.-]+ ?(?:[[<>=!~;].*?)?)\1(?=\s*[\]),])/g);
  return [...items].map(([, , requirement = '']) => requirement);
}

/** The file that has the project install the tool. */
export function declaredIn(scope: Scope, program: ProgramSpec): string | undefined {
  const lists = (requirements: readonly string[]): boolean => requirements.map(packageOf).includes(program.bin);
  const required = requiredIn(scope, program);
  if (required !== undefined) return required;
  if (lists(listedIn(scope, 'setup.cfg', /^options\.(extras_require\.|(install_requires|tests_require)$)/)))
    return 'setup.cfg';
  if (!scope.files.includes('setup.py')) return undefined;
  const code = scope.source.readText(path.join(scope.cwd, 'setup.py')) ?? '';
  return lists(requirementsInCode(code.replaceAll(/\bkeywords\s*=\s*\[[^\]]*\]/g, ''))) ? 'setup.py' : undefined;
}

/** A config alone may be left over from a tool that is gone. It counts when an environment, pre-commit or tox has the tool. */
export function runBeside(tool: PythonTool): (scope: Scope) => string | undefined {
  const { program } = tool;
  const isRun = (scope: Scope): boolean =>
    ['.venv', 'venv'].some((name) => scope.source.isFile(path.join(scope.cwd, name, 'bin', program.bin))) ||
    hookOf(scope, program) !== undefined ||
    listedIn(scope, 'tox.ini', /^testenv\b.*\.deps$/)
      .map(packageOf)
      .includes(program.bin);
  return (scope) => declaredIn(scope, program) ?? (isRun(scope) ? configOf(scope, tool) : undefined);
}

/**
 * For a tool that must not take its slot from an earlier one, as a config file would. A config alone also gives way to
 * a `later` tool of the slot that the project installs.
 */
export function detectionOf(tool: PythonTool, later?: string): Detection {
  const beside = runBeside(tool);
  const givesWay = (scope: Scope): boolean =>
    later !== undefined && beside(scope) === undefined && declaredIn(scope, pythonProgram(later)) !== undefined;
  return {
    files: [],
    when: (scope) => (givesWay(scope) ? undefined : (configOf(scope, tool) ?? declaredIn(scope, tool.program))),
    beside,
  };
}
