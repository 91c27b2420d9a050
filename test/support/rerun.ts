import { expect } from 'vitest';

import type { Project } from './project.ts';

/** Runs the first command that a red run gave for rerunning a test, and returns all that it printed. */
export async function rerunFrom(report: string, repo: Project) {
  const [, command] = /^\s+rerun: (.+)$/m.exec(report) ?? [];
  expect(command, report).toBeDefined();
  const { exitCode, stdout, stderr } = await repo.run(['sh', '-c', command], { env: { NO_COLOR: '1' } });
  expect(exitCode, stdout + stderr).toBeGreaterThan(0);
  return stdout + stderr;
}
