import { stripVTControlCharacters } from 'node:util';

import * as z from 'zod/mini';

import { readText } from '../../../lib/fs/files.ts';
import { hasFlag } from '../../../lib/process/arguments.ts';
import { splitLines } from '../../../lib/text.ts';
import type { Finding } from '../../../model/finding.ts';
import type { ParseInput, ToolReport } from '../../adapter.ts';
import { parseJson, shortfall } from '../../shared/parsing.ts';
import { leastCovered } from './uncovered.ts';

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
  const afterFileName = detail.split(`${file}:`)[1] ?? '';
  const [line, column] = /^(\d+):(\d+)/.exec(afterFileName)?.slice(1).map(Number) ?? [];
  const [message = ''] = detail.split(/\n\s+at /);
  return { file, line: line ?? null, column, rule: 'test', message: `${title}: ${message.trim()}`, gates: true };
}

/** A missed threshold's message ends with either a file or more words, which may hold a percentage. */
const isFileName = (text: string): boolean => /\.\w+$/.test(text) && !text.includes('%');

const FOCUS = /^\s*(?:(?:it|test|describe)(?:\.concurrent)?\.only|fit|fdescribe)\s*[(.]/;

/** Jest has no switch that refuses `.only`. It calls the tests that one leaves out "pending". */
function focusIn({ name, assertionResults }: z.infer<typeof Report>['testResults'][number]): Finding[] {
  if (!assertionResults.some(({ status }) => status === 'pending')) return [];
  const line = splitLines(readText(name) ?? '').findIndex((text) => FOCUS.test(text)) + 1;
  return line > 0
    ? [{ file: name, line, rule: 'focused', message: 'It skips the other tests of its file.', gates: true }]
    : [];
}

/** These flags are dropped from a config's arguments, since only a narrowed run may have no tests. */
export const EMPTY_RUN_FLAGS: readonly string[] = ['--passWithNoTests', '--pass-with-no-tests'];
export const NARROWING_FLAGS: readonly string[] = [...EMPTY_RUN_FLAGS, '--changed', '--onlyChanged', '--changedSince'];

export const NO_TEST_RAN = 'no test ran. Add one, or turn the check off in the config';

export interface TestCounts {
  readonly ran: number;
  /** Those that were skipped too. */
  readonly found: number;
}

const countsIn = ({ numPassedTests, numFailedTests, testResults }: z.infer<typeof Report>): TestCounts => ({
  ran: numPassedTests + numFailedTests,
  found: testResults.reduce((sum, { assertionResults }) => sum + assertionResults.length, 0),
});

/** `undefined` for a value that is not a report. */
export function testCountsOf(value: unknown): TestCounts | undefined {
  const report = Report.safeParse(value).data;
  return report && countsIn(report);
}

export function whyNoneRan({ ran, found }: TestCounts): string | undefined {
  if (ran > 0) return undefined;
  return found > 0 ? 'every test is skipped, so none ran' : NO_TEST_RAN;
}

/** Parses the JSON report, whose format vitest and Jest share. */
export function parseTestReport({ text, stderr, args, reusedTests = 0 }: ParseInput): ToolReport {
  const report = parseJson(text, Report);
  const failures = report.testResults.flatMap(({ name, status, message, assertionResults }) => {
    const failed = assertionResults.filter((test) => test.status === 'failed');
    if (failed.length === 0) return status === 'failed' ? [failureIn(name, 'the file failed', message ?? '')] : [];
    return failed.map(({ fullName, failureMessages }) => failureIn(name, fullName, failureMessages?.[0] ?? ''));
  });
  // A missed threshold shows only on stderr and in the exit code: the report still says "success".
  const thresholds = [
    ...stripVTControlCharacters(stderr).matchAll(/^ERROR: ((?:Coverage for|Uncovered) .*?)(?: for (\S.*))?$/gm),
  ].map(([, message = '', file]): Finding => ({
    file: file !== undefined && isFileName(file) ? file : null,
    line: null,
    rule: 'coverage',
    message,
    gates: true,
  }));
  const findings = [
    ...failures,
    ...report.testResults.flatMap(focusIn),
    ...thresholds,
    ...(thresholds.length > 0 ? leastCovered(report.coverageMap) : []),
  ];
  if (findings.length > 0)
    return { findings, incomplete: shortfall('the test runner', report.numFailedTests, failures.length) };
  const noneRan = reusedTests > 0 || hasFlag(args, ...NARROWING_FLAGS) ? undefined : whyNoneRan(countsIn(report));
  if (noneRan !== undefined) return { findings, incomplete: noneRan };
  return { findings, incomplete: report.success && report.numFailedTests === 0 ? undefined : 'the tests failed' };
}
