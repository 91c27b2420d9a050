import fs from 'node:fs';
import path from 'node:path';

import { expect, test } from 'vitest';

import { MANAGER_PINS } from '../../generators/blocks/ts/versions.ts';
import { probed } from '../../test/support/hooks.ts';
import { Project, tempDir } from '../../test/support/project.ts';
import { generatedMiseProject } from '../support/languages.ts';
import { managerEnv } from '../support/managers.ts';
import { mustRun, packedProduct } from '../support/provision.ts';

test('in a worktree of a Go project, from a subdirectory, with mise but no Node on PATH', async (context) => {
  const main = await generatedMiseProject(context, 'go', 'module');
  const worktree = new Project(tempDir('worktree'));
  main.git('worktree', 'add', '--quiet', '--detach', worktree.dir);
  // One quick check is enough to show that the gate reaches the pinned tools.
  worktree.write({ 'checkride.config.json': { ...main.json('checkride.config.json'), gate: { only: ['format'] } } });
  const directories = main.env.PATH?.split(':').filter((directory) => fs.existsSync(path.join(directory, 'mise')));
  worktree.env = { ...main.env, PATH: [...(directories ?? []), '/usr/bin', '/bin'].join(':') };
  await mustRun(worktree, ['mise', 'trust']);
  const fire = async (hook: string) => {
    const input = JSON.stringify({ session_id: 'one', cwd: worktree.path('rules') });
    const command = ['sh', main.path('.checkride/hook.sh'), hook, 'claude'];
    return JSON.parse((await mustRun(worktree, command, { cwd: 'rules', input })).stdout);
  };

  await fire('dirty');
  expect(await fire('gate')).toEqual({});
  worktree.write({ 'extra/extra.go': 'package   extra\n' });
  expect((await fire('gate')).reason).toMatch(/the check is red \(app:format\).*extra\/extra\.go/s);
  worktree.write({ 'extra/extra.go': 'package extra\n' });
  expect(await fire('gate')).toEqual({ systemMessage: expect.stringContaining('passed') });
});

test("under Yarn Plug'n'Play", async () => {
  const repo = probed({ 'package.json': { packageManager: `yarn@${MANAGER_PINS.yarn.version}` }, 'yarn.lock': '' });
  repo.env = await managerEnv('yarn');
  await mustRun(repo, ['yarn', 'add', '--dev', `checkride@file:${(await packedProduct()).tarball}`]);
  await mustRun(repo, ['yarn', 'run', 'checkride', 'agent-setup']);
  expect([repo.has('.pnp.cjs'), repo.has('node_modules/checkride')]).toEqual([true, false]);
  repo.write({ 'state.txt': 'broken' });
  const { stdout } = await mustRun(repo, ['sh', '.checkride/hook.sh', 'gate', 'cursor'], { input: '{}' });
  expect(JSON.parse(stdout).followup_message).toContain('the check is red (probe)');
});
