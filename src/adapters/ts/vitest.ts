import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';

import * as z from 'zod/mini';

import type { Finding } from '../../core/finding.ts';
import { isFile, statOf } from '../../repo/files.ts';
import type { Adapter, ParseInput, RunContext, ToolReport } from '../adapter.ts';
import { hasFlag } from '../arguments.ts';
import { parseJson } from '../parsing.ts';
import { asOperand } from '../reads.ts';
import { leastCovered } from './uncovered.ts';
import { withoutWrites } from './vitest-writes.ts';

const Report = z.object({
  success: z.boolean(),
  numPassedTests: z.number(),
  numFailedTests: z.number(),
  coverageMap: z.optional(z.unknown()),
  testResults: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      message: z.optional(z.string()),
      assertionResults: z.array(
        z.object({ fullName: z.string(), status: z.string(), failureMessages: z.nullish(z.array(z.string())) }),
      ),
    }),
  ),
});

function failureIn(file: string, title: string, report: string): Finding {
  const detail = stripVTControlCharacters(report);
  const [line, column] =
    /^(\d+):(\d+)/
      .exec(detail.split(`${file}:`)[1] ?? '')
      ?.slice(1)
      .map(Number) ?? [];
  const [message = ''] = detail.split(/\n\s+at /);
  return { file, line: line ?? null, column, rule: 'test', message: `${title}: ${message.trim()}`, gates: true };
}

/** Dropped from a config's arguments, since only a narrowed run may be empty. */
export const EMPTY_RUN_FLAGS: readonly string[] = ['--passWithNoTests', '--pass-with-no-tests'];
const NARROWING_FLAGS = [...EMPTY_RUN_FLAGS, '--changed', '--onlyChanged', '--changedSince'];

export const NO_TEST_RAN = 'no test ran. Add one, or turn the check off in the config';

/** The JSON report that vitest and jest share. */
export function parseTestReport({ text, stderr, args }: ParseInput): ToolReport {
  const report = parseJson(text, Report);
  const failures = report.testResults.flatMap(({ name, status, message, assertionResults }) => {
    const failed = assertionResults.filter((test) => test.status === 'failed');
    if (failed.length === 0) return status === 'failed' ? [failureIn(name, 'the file failed', message ?? '')] : [];
    return failed.map(({ fullName, failureMessages }) => failureIn(name, fullName, failureMessages?.[0] ?? ''));
  });
  // A missed threshold shows only here and in the exit code: the report still says "success".
  const thresholds = [
    ...stripVTControlCharacters(stderr).matchAll(/^ERROR: ((?:Coverage for|Uncovered) .*?)(?: for (\S.*))?$/gm),
  ].map(([, message = '', file]): Finding => ({
    file: /\.\w+$/.test(file ?? '') && !file?.includes('%') ? (file ?? null) : null,
    line: null,
    rule: 'coverage',
    message,
    gates: true,
  }));
  const findings = [...failures, ...thresholds, ...(thresholds.length > 0 ? leastCovered(report.coverageMap) : [])];
  if (findings.length > 0) return { findings };
  if (report.numPassedTests + report.numFailedTests === 0 && !hasFlag(args, ...NARROWING_FLAGS)) {
    const hasTests = report.testResults.some(({ assertionResults }) => assertionResults.length > 0);
    return { findings, incomplete: hasTests ? 'every test is skipped, so none ran' : NO_TEST_RAN };
  }
  return { findings, incomplete: report.success && report.numFailedTests === 0 ? undefined : 'the tests failed' };
}

/** Outside CI it writes a missing snapshot and passes. An older one would take `--update=none` to mean "all". */
const hasNoUpdateMode = (version = ''): boolean => Number.parseInt(version) >= 5;

const RELATED = 'related';
const EMPTY_REPORT = JSON.stringify({ success: true, numPassedTests: 0, numFailedTests: 0, testResults: [] });

/** The module graph knows only of sources that still exist. A test may read any other file, so that runs them all. */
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

export const vitest: Adapter = {
  name: 'vitest',
  slot: 'test',
  description: 'Tests (vitest)',
  detect: {
    files: ['vitest.config.{ts,mts,cts,js,mjs,cjs}', 'vitest.workspace.{ts,mts,js,mjs,json}'],
    packages: ['vitest'],
  },
  tool: { bin: 'vitest', npm: 'vitest' },
  subcommand: ['run'],
  // It keeps the cache from the workers whose coverage it measures.
  allowsCompileCache: ({ version }) => Number.parseInt(version ?? '') >= 5,
  // A stray `.only` would skip the rest of its file.
  reportArgs: ({ reportFile, version }) => [
    '--reporter=default',
    '--reporter=json',
    `--outputFile.json=${reportFile}`,
    '--allowOnly=false',
    hasNoUpdateMode(version) ? '--update=none' : '--no-update',
  ],
  env: ({ version }): Record<string, string> => (hasNoUpdateMode(version) ? {} : { CI: 'true', UPDATE_SNAPSHOT: '' }),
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
    // Before 3, it writes no report when no test is related.
    const isSilent = Number.parseInt(context.version ?? '') < 3 && !statOf(context.reportFile)?.size;
    if (isRelated && exitCode === 0 && isSilent) fs.writeFileSync(context.reportFile, EMPTY_REPORT);
    return exitCode;
  },
  output: { from: 'file', format: 'json' },
  parse: parseTestReport,
  reads: { kind: 'code' },
  affected,
};
