import path from 'node:path';

import { readText } from '../../../lib/fs/files.ts';
import { flagValue, hasFlag } from '../../../lib/process/arguments.ts';
import type { AdapterDefinition, RunContext } from '../../adapter.ts';
import { pathsInVariables } from '../../shared/reads.ts';
import { detectionOf } from '../shared/detection.ts';
import { argsOfHook } from '../shared/hook-args.ts';
import { IMPORT_ADVICE } from '../shared/imports.ts';
import { dependOnModules } from '../shared/modules.ts';
import { pythonProgram, readsWithPackages } from '../shared/project.ts';
import { type PythonTool, settingOf } from '../shared/settings.ts';
import { argvInScope, noSources, type Walk } from '../shared/sources.ts';
import { watchingPython } from '../shared/watch.ts';
import { FINDING_EXIT_CODES, parseReport } from './report.ts';

export const CONFIGS = ['pylintrc', 'pylintrc.toml', '.pylintrc', '.pylintrc.toml'];
const PYLINT: PythonTool = { program: pythonProgram('pylint'), files: CONFIGS };

const WALK: Walk = {
  // A short flag may have its value joined to it, as in `-j0`.
  switches: /^(-E|-[a-z].+|--(errors-only|enable-all-extensions))$/,
  sources: /\.py$/,
  excluded: (invocation) => [
    ...(flagValue(invocation.args, '--ignore')?.split(',') ?? settingOf(invocation, PYLINT, 'ignore')),
    ...settingOf(invocation, PYLINT, 'ignore-paths').map((pattern) => pattern.replaceAll(/^\^|\$$/g, '')),
  ],
};

/** Its JSON is the same for clean code and for no code. Its text gives a score only when it read a statement. */
async function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const summary = path.join(context.scratchDir, 'summary.txt');
  // Paths among the arguments would override those of the config.
  const args = settingOf(context, PYLINT, 'files').length > 0 ? argv : argvInScope('pylint', WALK, context, argv);
  const exitCode = await watchingPython(context, (watched) =>
    watched.exec([`--output-format=json,text:${summary}`, ...args, '--score=y', '--reports=n']),
  );
  dependOnModules(context, 'pylint', CONFIGS);
  const givesNoScore =
    hasFlag(context.args, '-E', '--errors-only') || settingOf(context, PYLINT, 'errors-only').length > 0;
  if (exitCode === 0 && !givesNoScore && !/Your code has been rated|^\*+ Module (?!\/)/m.test(readText(summary) ?? ''))
    throw noSources('pylint');
  return exitCode;
}

export const pylintAdapter: AdapterDefinition = {
  slot: 'lint',
  description: 'Lint rules (pylint)',
  detect: detectionOf(PYLINT),
  ...argsOfHook(PYLINT.program, [
    '--output-format=',
    '-f=',
    '--output=',
    '--msg-template=',
    '--persistent=',
    '--exit-zero',
    '--verbose',
    '-v',
  ]),
  reportArgs: ['--recursive=y', '--persistent=n'],
  // Which import cycles it reports depends on the order of a set.
  env: { PYTHONHASHSEED: '0' },
  run,
  output: { from: 'stdout', format: 'json' },
  findingExitCodes: FINDING_EXIT_CODES,
  parse: parseReport,
  advice: { 'import-error': IMPORT_ADVICE },
  baseline: true,
  // Its config can hold code, and name plugins.
  reads: (scope) =>
    readsWithPackages(scope, PYLINT.program, {
      kind: 'analyser',
      loadsCode: true,
      outside: [
        ...CONFIGS,
        'pyproject.toml',
        '~/.pylintrc',
        '~/.config/pylintrc',
        '/etc/pylintrc',
        ...pathsInVariables(scope, 'PYLINTRC'),
      ],
    }),
};
