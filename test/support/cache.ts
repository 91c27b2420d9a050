import fs from 'node:fs';

import { vi } from 'vitest';

import type { PlannedCheck } from '../../src/model/plan.ts';
import { resolveRunPaths } from '../../src/project/run-paths.ts';
import { cleanEnv, type Project } from './project.ts';

export const siteOf = (place: Project) => resolveRunPaths({ cwd: place.dir, env: {} });

export const ioOf = (place: Project) => ({ cwd: place.dir, env: cleanEnv(place.env) });

/** Sets the clock, as seen from now. */
export const travel = (ms: number) => vi.useFakeTimers({ now: vi.getRealSystemTime() + ms, toFake: ['Date'] });

export function symlink(place: Project, target: string, name: string) {
  fs.mkdirSync(place.path(`${name}/..`), { recursive: true });
  fs.rmSync(place.path(name), { force: true });
  fs.symlinkSync(target, place.path(name));
  return place;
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
