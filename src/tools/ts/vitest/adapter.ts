import path from 'node:path';

import { packageRoot } from '../../../model/build.ts';
import type { AdapterDefinition, RunContext } from '../../adapter.ts';
import { excludeWith } from '../../shared/exclude.ts';
import { EMPTY_RUN_FLAGS } from '../shared/test-report.ts';
import { tsconfigFiles } from '../shared/tsconfig-files.ts';
import { parseVitestReport } from './report.ts';
import { vitestSplitting } from './splitting.ts';
import { withoutWrites } from './writes.ts';

/**
 * Outside CI, vitest writes a missing snapshot and passes. `--update=none` stops that, but before version 5 it means
 * "all".
 */
const supportsUpdateNone = (version = ''): boolean => Number.parseInt(version) >= 5;

/**
 * vitest's cache of transformed modules hides what its plugins read, and keeps an import's old target when a new file
 * should win.
 */
function moduleCacheOff(version: string): string[] {
  if (Number.parseInt(version) >= 5) return ['--fsModuleCache=false'];
  return /^4\.(?!0\.(\d|10)$)/.test(version) ? ['--experimental.fsModuleCache=false'] : [];
}

function run(context: RunContext, argv: readonly string[]): Promise<number> {
  const { isObserved, version = '', root, files, cwd } = context;
  const hasDriver = isObserved && Number.parseInt(version) >= 3;
  if (isObserved && !hasDriver) context.neverReplay('vitest before version 3 cannot be watched');
  if (hasDriver) {
    // Vite's compiler and resolver read these in native code.
    const tsconfigs = files
      .filter((file) => /(^|\/)[jt]sconfig\.json$/.test(file))
      .flatMap((file) => tsconfigFiles(path.join(cwd, file)));
    for (const file of new Set([...tsconfigs, ...tsconfigFiles(path.join(root, 'tsconfig.json'))]))
      context.dependsOn(file);
  }
  const driver = hasDriver ? [`--reporter=${path.join(packageRoot(), 'dist/vitest-driver.js')}`] : [];
  return context.exec([...withoutWrites(argv, context), ...moduleCacheOff(version), ...driver], {
    allowsBundling: hasDriver,
    memo: hasDriver ? path.join(context.stateDir, 'coverage.json') : undefined,
  });
}

export const vitestAdapter: AdapterDefinition = {
  slot: 'test',
  description: 'Tests (vitest)',
  detect: {
    packages: ['vitest'],
  },
  program: { bin: 'vitest', npm: 'vitest' },
  subcommand: ['run'],
  // From version 5, vitest keeps the compile cache away from the workers whose coverage it measures.
  allowsCompileCache: ({ version }) => Number.parseInt(version ?? '') >= 5,
  // A stray `.only` would skip the rest of its file.
  reportArgs: ({ reportFile, version }) => [
    '--reporter=default',
    '--reporter=json',
    `--outputFile.json=${reportFile}`,
    '--allowOnly=false',
    supportsUpdateNone(version) ? '--update=none' : '--no-update',
  ],
  env: ({ version }): Record<string, string> =>
    supportsUpdateNone(version) ? {} : { CI: 'true', UPDATE_SNAPSHOT: '' },
  dropFlags: [
    '--watch',
    '-w',
    '--run',
    '--ui',
    '--update',
    '-u',
    '--reporter=',
    '--outputFile=',
    '--allowOnly',
    '--coverage.thresholds.autoUpdate',
    ...EMPTY_RUN_FLAGS,
    'watch',
    'dev',
  ],
  run,
  exclude: excludeWith((glob) => `--exclude=${glob}/**`),
  output: { from: 'file', format: 'json' },
  parse: parseVitestReport,
  splitting: vitestSplitting,
  extras: 'coverage',
  reads: { kind: 'code', observed: true },
};
