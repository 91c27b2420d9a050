import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';

import { isInside } from '../../../lib/fs/paths.ts';
import type { FailedTest, Finding } from '../../../model/finding.ts';
import { NAME_SEPARATOR } from '../../../model/test-list.ts';

/** One failure in the JSON report. A file that did not load has no `titles`. */
export interface TestFailure {
  readonly file: string;
  readonly label: string;
  readonly titles: readonly string[];
  /** The error's message and its stack. */
  readonly error: string;
}

/** What differs between vitest and Jest. */
export interface TestRunner {
  /** The arguments that run one test alone. `file` is from the directory where the runner starts. */
  rerun(file: string, titles: readonly string[]): string[];
  /** A diff that the JSON report leaves out. */
  diffOf?(file: string, titles: readonly string[]): string | undefined;
}

const FRAME = /^\s+at (?:.*? \()?((?:file:\/\/)?\/.*?):(\d+):\d+\)?$/gm;

function innermostFrame(stack: string, cwd: string): FailedTest['thrownAt'] {
  return [...stack.matchAll(FRAME)]
    .map(([, file = '', line]) => ({ file: file.startsWith('file:') ? fileURLToPath(file) : file, line: Number(line) }))
    .find(({ file }) => isInside(cwd, file) && !file.slice(cwd.length).includes('/node_modules/'));
}

export function findingOfFailure(
  { file, label, titles, error }: TestFailure,
  cwd: string,
  runner: TestRunner,
): Finding {
  const detail = stripVTControlCharacters(error);
  const afterFileName = detail.split(`${file}:`)[1] ?? '';
  const [line, column] = /^(\d+):(\d+)/.exec(afterFileName)?.slice(1).map(Number) ?? [];
  const message = detail.split(/\n\s+at /)[0]?.trim() ?? '';
  const test = {
    name: titles.join(NAME_SEPARATOR),
    output: [...message.split('\n').slice(1), runner.diffOf?.(file, titles) ?? ''].join('\n'),
    thrownAt: innermostFrame(detail, cwd),
    rerun: runner.rerun(path.relative(cwd, file), titles),
  };
  return { file, line: line ?? null, column, rule: 'test', message: `${label}: ${message}`, gates: true, test };
}
