import { expect } from 'vitest';

import type { Result } from './project.ts';

/** A wrong exit code is reported with what the command said, which this also gives. */
export function expectExit(result: Result, exitCode: number) {
  expect(result.exitCode, result.stderr).toBe(exitCode);
  return result.stderr;
}
