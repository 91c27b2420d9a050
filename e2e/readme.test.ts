import fs from 'node:fs';
import path from 'node:path';

import { expect, test } from 'vitest';

import { blockIn, runBlock } from '../test/support/docs.ts';
import { IS_LONG_RUN } from '../test/support/long-run.ts';
import { Project, project, REPO_ROOT, tempDir } from '../test/support/project.ts';
import { freshClone } from './support/clone.ts';
import { managerEnv } from './support/managers.ts';

/** The long run lets the clone install and build itself. Otherwise it borrows this checkout's install and bundle. */
async function cloneToStartFrom() {
  const clone = freshClone();
  clone.env = await managerEnv('pnpm');
  if (IS_LONG_RUN) return clone;
  for (const built of ['dist', 'schema'])
    fs.cpSync(path.join(REPO_ROOT, built), clone.path(built), { recursive: true });
  fs.symlinkSync(path.join(REPO_ROOT, 'node_modules'), clone.path('node_modules'));
  clone.env.CHECKRIDE_BOOTSTRAP = '1';
  return clone;
}

test('the README leads from a clone to a green project, an installed command and an adopted repository', async () => {
  const clone = await cloneToStartFrom();
  const start = blockIn('README.md', 'npm start').replace(/^npm test.*/m, '');
  expect((await runBlock(clone, start, tempDir())).stderr).toContain('10 checks passed');
  expect(new Project(clone.path('../demo')).has('pnpm-lock.yaml')).toBe(true);

  const prefix = project();
  clone.env = { ...clone.env, npm_config_prefix: prefix.dir };
  const installed = await runBlock(clone, blockIn('README.md', 'npm install --global'), tempDir());
  expect(installed.stderr).not.toContain('allowScripts');

  const legacy = project({
    'package.json': { name: 'old', scripts: { test: 'node a.js' } },
    'a.js': '',
    'README.md': '[a](gone.md)\n',
  }).commit();
  legacy.env = await managerEnv('npm');
  await runBlock(legacy, blockIn('README.md', 'checkride init --baseline'), prefix.path('bin'));
  expect(legacy.check('links')).toMatchObject({ ok: true, baselined: 1 });
});
