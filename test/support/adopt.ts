import { expect } from 'vitest';

import { VERSION } from '../../src/model/build.ts';
import { expectExit } from './exit.ts';
import { type Files, type Project, project } from './project.ts';

/** A repository that already depends on checkride, which spares each test the packing of the runtime. */
export function repoWith(scripts: Record<string, string>, files: Files = {}, manifest: object = {}) {
  const packageJson = { name: 'legacy', scripts, devDependencies: { checkride: VERSION }, ...manifest };
  return project({ 'package.json': packageJson, 'src/index.js': 'export const one = 1;\n', ...files });
}

export async function adopt(repo: Project, ...flags: string[]) {
  return expectExit(await repo.cli(['init', ...flags]), 0);
}

/** The config that `init` writes, without what every repository gets. */
export async function adoptedConfig(repo: Project) {
  await adopt(repo);
  const { $schema: _schema, $comment: _comment, ...config } = repo.json('checkride.config.json');
  expect(config.checks.links).toBe('links');
  delete config.checks.links;
  return config;
}
