import path from 'node:path';

import { hasFlag } from '../../../lib/process/arguments.ts';
import { stringsIn, valueAt } from '../../../lib/unknown.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import type { AdapterDefinition, RunContext } from '../../adapter.ts';
import { tryReadConfig } from '../../shared/config-reader.ts';
import { detectionOf } from '../shared/detection.ts';
import { IMPORT_ADVICE } from '../shared/imports.ts';
import { dependOnModules } from '../shared/modules.ts';
import { OTHER_LANGUAGES, PYTHON_FILES, pythonProgram, readsWithPackages } from '../shared/project.ts';
import { argvInScope, type Walk } from '../shared/sources.ts';
import { parseReport } from './report.ts';

const PYRIGHT = pythonProgram('pyright');

/** The configs in a directory that pyright or basedpyright may read, the strongest first. */
export function configsIn(cwd: string): unknown[] {
  const tools = valueAt(tryReadConfig(path.join(cwd, 'pyproject.toml')), 'tool');
  const inJson = tryReadConfig(path.join(cwd, 'pyrightconfig.json'));
  return [inJson, valueAt(tools, 'basedpyright'), valueAt(tools, 'pyright')].filter((config) => config !== undefined);
}

const walkOf = (tool: string): Walk => ({
  switches: /^--(warnings|skipunannotated|ignoreexternal|dependencies)$/,
  // Both leave hidden directories out. pyright would read a notebook as plain Python.
  sources: tool === 'pyright' ? /^(?!(.*\/)?\.).*\.pyi?$/ : /^(?!(.*\/)?\.).*\.(pyi?|ipynb)$/,
  excluded: ({ cwd }) => configsIn(cwd).flatMap((config) => stringsIn(valueAt(config, 'exclude'))),
});

/** Paths among the arguments would override those of a config, so it gets them only when no config can have any. */
async function run(tool: string, context: RunContext, argv: readonly string[]): Promise<number> {
  const configs = configsIn(context.cwd);
  const mayNamePaths =
    hasFlag(context.args, '-p', '--project') ||
    (configs.length === 0 && context.cwd !== context.root) ||
    configs.some((config) => (valueAt(config, 'include') ?? valueAt(config, 'extends')) !== undefined);
  const exitCode = await context.exec(mayNamePaths ? argv : argvInScope(tool, walkOf(tool), context, argv));
  dependOnModules(context, tool, ['pyrightconfig.json']);
  return exitCode;
}

/** What pyright has in common with basedpyright, which is a fork of it. */
export function pyrightLike(program: ProgramSpec): AdapterDefinition & { readonly dropFlags: readonly string[] } {
  return {
    slot: 'types',
    description: `Type errors (${program.bin})`,
    program: { ...program, npm: program.bin },
    reportArgs: ['--outputjson'],
    dropFlags: ['--outputjson', '--watch', '-w', '--stats', '--verbose', '--createstub='],
    run: (context, argv) => run(program.bin, context, argv),
    output: { from: 'stdout', format: 'json' },
    advice: { reportMissingImports: IMPORT_ADVICE },
    baseline: true,
    reads: (scope) =>
      readsWithPackages(scope, program, {
        kind: 'analyser',
        never: [OTHER_LANGUAGES],
        ignored: [PYTHON_FILES, '**/{pyrightconfig.json,.basedpyright/*}'],
        env: ['PYTHON*', 'PYRIGHT_*'],
        outside: ['pyrightconfig.json', 'pyproject.toml'],
      }),
  };
}

export const pyrightAdapter: AdapterDefinition = {
  ...pyrightLike(PYRIGHT),
  detect: detectionOf({ program: PYRIGHT }, 'ty'),
  parse: (input) => parseReport('pyright', input, () => false),
};
