import fs from 'node:fs';

import { vi } from 'vitest';

import type { PlannedCheck } from '../../src/model/plan.ts';
import { resolveRunPaths } from '../../src/project/run-paths.ts';
import { cleanEnv, type Project } from './project.ts';

export const runPathsOf = (repo: Project) => resolveRunPaths({ cwd: repo.dir, env: {} });

export const ioOf = (repo: Project) => ({ cwd: repo.dir, env: cleanEnv(repo.env) });

/** Sets the clock, as seen from now. */
export const travel = (ms: number) => vi.useFakeTimers({ now: vi.getRealSystemTime() + ms, toFake: ['Date'] });

export function symlink(repo: Project, target: string, name: string) {
  fs.mkdirSync(repo.path(`${name}/..`), { recursive: true });
  fs.rmSync(repo.path(name), { force: true });
  fs.symlinkSync(target, repo.path(name));
  return repo;
}

export const plannedCheck = (more: Partial<PlannedCheck>): PlannedCheck => ({
  name: 'probe',
  description: '',
  adapter: null,
  cwd: '.',
  order: 'any',
  timeout: 0,
  programs: [],
  args: [],
  ...more,
});
