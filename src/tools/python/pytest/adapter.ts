import fs from 'node:fs';
import path from 'node:path';

import { isDirectory, isFile } from '../../../lib/fs/files.ts';
import type { AdapterDefinition, RunContext } from '../../adapter.ts';
import { excludeWith } from '../../shared/exclude.ts';
import { declaredIn } from '../shared/detection.ts';
import { configuredIn, pythonProgram, readsWithPackages } from '../shared/project.ts';
import { parseRecord, withRecord } from './record.ts';

const PYTEST = pythonProgram('pytest');

/**
 * Python trusts bytecode whose source has the same size and second, which an agent's quick edit can have. So the
 * project's is dropped before each run, and only that of installed packages is kept.
 */
function bytecodeDirectory({ stateDir, root }: RunContext): string {
  const prefix = path.join(stateDir, 'bytecode');
  const drop = (directory: string): void => {
    if (isFile(path.join(directory, 'pyvenv.cfg'))) return;
    for (const entry of fs.readdirSync(path.join(prefix, directory), { withFileTypes: true })) {
      if (entry.isDirectory()) drop(path.join(directory, entry.name));
      else fs.rmSync(path.join(prefix, directory, entry.name));
    }
  };
  if (isDirectory(path.join(prefix, root))) drop(root);
  return prefix;
}

export const pytestAdapter: AdapterDefinition = {
  slot: 'test',
  description: 'Tests (pytest)',
  detect: {
    when: (scope) =>
      configuredIn(scope, 'pytest', 'tool:pytest') ??
      declaredIn(scope, PYTEST) ??
      scope.files.find((file) => /^(tests?\/)?conftest\.py$/.test(file)),
  },
  program: PYTEST,
  reportArgs: ({ stateDir }) => [
    '--verbosity=0',
    '-rfE',
    '--tb=short',
    '--color=no',
    // With nothing in the cache, a config's `--last-failed` or `--stepwise` runs every test.
    '--cache-clear',
    '-o',
    `cache_dir=${path.join(stateDir, 'cache')}`,
  ],
  dropFlags: [
    '-q',
    '-qq',
    '--quiet',
    '--no-summary',
    '--lf',
    '--last-failed',
    '--sw',
    '--stepwise',
    '--pdb',
    '--looponfail',
    '-f',
    '--snapshot-update',
    '--color=',
  ],
  run: (context, argv) =>
    withRecord(context, (env) =>
      context.exec(argv, {
        env: {
          ...env,
          // It cuts each failure's message to the terminal's width.
          COLUMNS: '160',
          PYTHONPYCACHEPREFIX: bytecodeDirectory(context),
          COVERAGE_FILE: context.env['COVERAGE_FILE'] ?? path.join(context.outDir, '.coverage'),
        },
      }),
    ),
  exclude: excludeWith((_, directory) => `--ignore=${directory}`),
  output: { from: 'stdout', format: 'text' },
  parse: parseRecord,
  reads: (scope) => readsWithPackages(scope, PYTEST, { kind: 'code' }),
};
