import { stripVTControlCharacters } from 'node:util';

import * as z from 'zod/mini';

import { readText } from '../../../lib/fs/files.ts';
import { hasFlag } from '../../../lib/process/arguments.ts';
import { splitLines } from '../../../lib/text.ts';
import type { Finding } from '../../../model/finding.ts';
import { NAME_SEPARATOR, testListOf } from '../../../model/test-list.ts';
import type { ParseInput, ToolReport } from '../../adapter.ts';
import { parseJson, shortfall } from '../../shared/parsing.ts';
import { findingOfFailure, type TestFailure, type TestRunner } from './failed-test.ts';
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
        z.object({
          fullName: z.string(),
          ancestorTitles: z.optional(z.array(z.string())),
          title: z.optional(z.string()),
          status: z.string(),
          failureMessages: z.nullish(z.array(z.string())),
        }),
      ),
    }),
  ),
});

/** A missed threshold's message ends with either a file or more words, which may hold a percentage. */
const isFileName = (text: string): boolean => /\.\w+$/.test(text) && !text.includes('%');

const FOCUS = /^\s*(?:(?:it|test|describe)(?:\.concurrent)?\.only|fit|fdescribe)\s*[(.]/;

/** Jest has no switch that refuses `.only`. It calls the tests that one leaves out "pending". */
function focusIn({ name, assertionResults }: FileResult): Finding[] {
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

type FileResult = z.infer<typeof Report>['testResults'][number];

const titlesOf = ({ ancestorTitles = [], title, fullName }: FileResult['assertionResults'][number]): string[] =>
  title === undefined ? [fullName] : [...ancestorTitles, title];

function failuresIn({ name: file, status, message = '', assertionResults }: FileResult): TestFailure[] {
  const failed = assertionResults.filter((test) => test.status === 'failed');
  if (failed.length === 0)
    return status === 'failed' ? [{ file, label: 'the file failed', titles: [], error: message }] : [];
  return failed.map((test) => ({
    file,
    label: test.fullName,
    titles: titlesOf(test),
    error: test.failureMessages?.[0] ?? '',
  }));
}

function testsIn({ name, assertionResults }: FileResult): [file: string, name: string][] {
  return assertionResults
    .filter(({ status }) => status === 'passed' || status === 'failed')
    .map((test) => [name, titlesOf(test).join(NAME_SEPARATOR)]);
}

/** Parses the JSON report, whose format vitest and Jest share. */
export function parseTestReport(
  { text, stderr, args, cwd, reusedTests = 0 }: ParseInput,
  runner: TestRunner,
): ToolReport {
  const report = parseJson(text, Report);
  const failures = report.testResults.flatMap(failuresIn).map((failure) => findingOfFailure(failure, cwd, runner));
  const tests = testListOf(report.testResults.flatMap(testsIn));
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
    return { findings, tests, incomplete: shortfall('the test runner', report.numFailedTests, failures.length) };
  const noneRan = reusedTests > 0 || hasFlag(args, ...NARROWING_FLAGS) ? undefined : whyNoneRan(countsIn(report));
  if (noneRan !== undefined) return { findings, tests, incomplete: noneRan };
  return {
    findings,
    tests,
    incomplete: report.success && report.numFailedTests === 0 ? undefined : 'the tests failed',
  };
}
