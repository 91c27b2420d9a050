import fs from 'node:fs';
import http from 'node:http';

import { onTestFinished, vi } from 'vitest';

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

/** What `--list` says of one check. */
export async function listed(repo: Project, name: string, ...flags: string[]) {
  const { checks } = JSON.parse((await repo.cli(['--list', '--json', ...flags])).stdout);
  return checks.find((check: { name: string }) => check.name === name);
}

/** A server on loopback that answers every request, and its port. It is closed when the test ends. */
export async function serve(port = 0) {
  const server = http.createServer((_, response) => response.end('up'));
  await new Promise<void>((resolve) => server.listen(port, '127.0.0.1', resolve));
  const close = () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections());
  onTestFinished(close);
  return { port: Number(Object(server.address()).port), close };
}
