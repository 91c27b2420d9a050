import { hasFlag, onlyOptions } from '../../../lib/process/arguments.ts';
import { asPattern } from '../../../lib/text.ts';
import type { Finding } from '../../../model/finding.ts';
import type { AdapterDefinition } from '../../adapter.ts';
import { asOperand } from '../../shared/reads.ts';
import { EMPTY_RUN_FLAGS, NARROWING_FLAGS, parseTestReport } from '../shared/test-report.ts';
import { runJest } from './run.ts';
import { jestSplitting } from './splitting.ts';

export const jestAdapter: AdapterDefinition = {
  slot: 'test',
  description: 'Tests (Jest)',
  detect: { packages: ['jest'] },
  program: { bin: 'jest', npm: 'jest' },
  // `--ci` fails on a snapshot that is missing, where Jest would write it. A linter would read an HTML coverage report.
  reportArgs: ({ reportFile, outDir, args }) => [
    // A config can name reporters that write files, and can set `onlyChanged`.
    ...(hasFlag(args, '--reporters') ? [] : ['--reporters=default']),
    ...(hasFlag(args, ...NARROWING_FLAGS) ? [] : ['--all']),
    '--coverageReporters=json-summary',
    '--ci',
    '--json',
    `--outputFile=${reportFile}`,
    `--coverageDirectory=${outDir}/coverage`,
  ],
  dropFlags: [
    '--watch',
    '--watchAll',
    '--updateSnapshot',
    '--update-snapshot',
    '-u',
    '--onlyChanged',
    '-o',
    '--onlyFailures',
    '-f',
    '--lastCommit',
    '--changedSince=',
    '--ci',
    '--json',
    '--outputFile=',
    '--coverageDirectory=',
    '--coverageReporters=',
    '--cacheDirectory=',
    '--cache-directory=',
    '--watchman',
    '--notify',
    '--colors',
    '--all',
    ...EMPTY_RUN_FLAGS,
  ],
  run: runJest,
  splitting: jestSplitting,
  output: { from: 'file', format: 'json' },
  parse(input) {
    const report = parseTestReport(input, {
      rerun: (file, titles) => [
        '--runTestsByPath',
        asOperand(file),
        ...(titles.length > 0 ? ['-t', `^${asPattern(titles.join(' '))}$`] : []),
        ...onlyOptions(input.args, '--config', '-c', '--rootDir', '--env'),
        '--coverage=false',
      ],
    });
    const thresholds = [...input.stderr.matchAll(/^Jest: (.*coverage.*|Uncovered count .*)$/gim)].map(
      ([, message = '']): Finding => ({
        file: null,
        line: null,
        rule: 'coverage',
        message,
        gates: true,
      }),
    );
    return thresholds.length === 0 ? report : { findings: [...report.findings, ...thresholds], tests: report.tests };
  },
  extras: 'coverage',
  reads: { kind: 'code', observed: true },
};
