import fs from 'node:fs';
import path from 'node:path';

import { isFile, statOf } from '../../../lib/fs/files.ts';
import type { AdapterDefinition, RunContext } from '../../adapter.ts';
import { excludeWith } from '../../shared/exclude.ts';
import { asOperand } from '../../shared/reads.ts';
import { EMPTY_RUN_FLAGS, parseTestReport } from '../shared/test-report.ts';
import { withoutWrites } from './writes.ts';

/**
 * Outside CI, vitest writes a missing snapshot and passes. `--update=none` stops that, but before version 5 it means
 * "all".
 */
const supportsUpdateNone = (version = ''): boolean => Number.parseInt(version) >= 5;

const RELATED = 'related';
const EMPTY_REPORT = JSON.stringify({ success: true, numPassedTests: 0, numFailedTests: 0, testResults: [] });

/**
 * vitest's module graph holds only sources that still exist. A test may read any other file, so a change to one runs
 * every test.
 */
async function affected(changed: readonly string[], { args, cwd }: RunContext): Promise<string[] | 'none' | undefined> {
  if (changed.length === 0) return 'none';
  const isModule = (file: string): boolean =>
    /\.[cm]?[jt]sx?$/.test(file) &&
    !/(^|\/)\.\.\/|config|setup|workspace|fixture|__mocks__/i.test(file) &&
    isFile(path.join(cwd, file));
  if (changed.length > 500 || !changed.every(isModule) || args.some((arg) => !arg.startsWith('-'))) return undefined;
  // Thresholds are for the whole suite.
  const flags = args.filter((arg) => !/^--(no-)?coverage/.test(arg));
  return [RELATED, ...changed.map(asOperand), ...flags, '--passWithNoTests', '--coverage.enabled=false'];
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
  async run(context, argv) {
    const isRelated = context.args[0] === RELATED;
    const words = isRelated ? [RELATED, '--run', ...argv.slice(1).filter((arg) => arg !== RELATED)] : argv;
    const exitCode = await context.exec(withoutWrites(words, context));
    // Before version 3, vitest writes no report when no test is related.
    const isSilent = Number.parseInt(context.version ?? '') < 3 && !statOf(context.reportFile)?.size;
    if (isRelated && exitCode === 0 && isSilent) fs.writeFileSync(context.reportFile, EMPTY_REPORT);
    return exitCode;
  },
  exclude: excludeWith((glob) => `--exclude=${glob}/**`),
  output: { from: 'file', format: 'json' },
  parse: parseTestReport,
  reads: { kind: 'code' },
  affected,
};
