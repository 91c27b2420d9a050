import fs from 'node:fs';
import path from 'node:path';

import { globbySync } from 'globby';
import { expect, test } from 'vitest';

import { toolsPage } from '../scripts/tools-page.ts';
import { toolProject } from '../test/support/checks.ts';
import { blockIn, commandsOf, runBlock } from '../test/support/docs.ts';
import { spyOnLoading } from '../test/support/loaded-code.ts';
import { IS_LONG_RUN } from '../test/support/long-run.ts';
import { Project, project, REPO_ROOT, tempDir } from '../test/support/project.ts';
import { freshClone } from './support/clone.ts';
import { miseTools } from './support/mise.ts';
import { mustRun, npmTools, packedProduct } from './support/provision.ts';

test('the packed package brings no dependency, and carries the licences of what it bundles', async () => {
  const { packageDir, checkride, prosecheck } = await packedProduct();
  expect(fs.readdirSync(path.dirname(packageDir)).filter((name) => !name.startsWith('.'))).toEqual(['checkride']);
  expect(new Project(packageDir).read('dist/THIRD-PARTY-LICENSES')).toMatch(/^pidtree \d[^]*^zod \d/m);
  for (const program of [checkride, prosecheck])
    expect((await project().run([program, '--help'])).stdout).toContain('Usage:');
});

test.runIf(IS_LONG_RUN)('it installs from a local git URL, building itself', async () => {
  const source = freshClone();
  const user = project({ 'package.json': { private: true }, 'README.md': '# Mine\n' });
  await mustRun(user, [
    'npm',
    'install',
    '--save-dev',
    '--prefer-offline',
    '--allow-git=all',
    `git+file://${source.commit().dir}`,
  ]);
  expect((await user.run(['node_modules/.bin/checkride', '--strict'])).exitCode).toBe(0);
  expect((await user.run(['node_modules/.bin/checkride', 'init', tempDir('new')])).exitCode).toBe(0);
});

test('on Node 20 it says which Node it needs', async () => {
  const oldNode = path.join(await npmTools({ node: '20.20.2' }), 'node/bin/node');
  const result = await project().run([oldNode, (await packedProduct()).checkride]);
  expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('needs Node 22.18 or later') });
});

test('an unchanged run loads no validator, process runner or adapter, and a source edit keeps the plan', async () => {
  const { checkride } = await packedProduct();
  const place = project({ 'README.md': '# Title\n', 'examples/a.ts': '' }).commit();
  const spy = spyOnLoading();
  place.env = spy.env;
  const loaded = async () => {
    await mustRun(place, [checkride]);
    return spy.take();
  };
  const heavy = /ZodError|could not start|markdownlint-cli2 found/g;
  expect(new Set((await loaded()).match(heavy)).size).toBe(3);
  await loaded();
  expect((await loaded()).match(heavy)).toBeNull();

  place.write({ 'examples/a.ts': '// Edited\n' });
  const isPlanned = async () => (await loaded()).includes('two checks are named');
  expect(await isPlanned()).toBe(false);
  place.write({ 'checkride.config.json': {} });
  expect(await isPlanned()).toBe(true);
});

test('a patched chunk is not answered from the code cache', async () => {
  const copy = project();
  fs.cpSync((await packedProduct()).packageDir, copy.dir, { recursive: true });
  const help = async () => (await mustRun(copy, ['node', 'dist/bin.js', '--help'])).stdout;
  expect(await help()).toContain('Rerun what each save');
  for (const chunk of globbySync('dist/chunks/*', { cwd: copy.dir }))
    copy.write({ [chunk]: copy.read(chunk).replace('Rerun what each save', 'RERUN what each save') });
  expect(await help()).toContain('RERUN what each save');
});

test("the manual's commands and library example run", async () => {
  const { packageDir } = await packedProduct();
  const place = toolProject().link(['checkride'], path.dirname(packageDir));
  await runBlock(place, blockIn('docs/running.md', 'checkride --list'), commandsOf(packageDir));
  await runBlock(place, blockIn('docs/running.md', 'checkride doctor'), commandsOf(packageDir));

  const example = blockIn('docs/library.md', 'runChecks');
  expect(await place.write({ 'example.ts': example }).run(['node', 'example.ts'])).toMatchObject({
    exitCode: 0,
    stdout: '2 checks ran\n',
  });
});

test('the table of tools is up to date', () => {
  expect(new Project(REPO_ROOT).read('docs/tools.md'), 'Run "npm run docs"').toBe(toolsPage());
});

test("this repository's workflow passes actionlint", async (context) => {
  const { onPath } = await miseTools(context, { actionlint: '1.7.12' });
  expect(await new Project(REPO_ROOT).run(['actionlint', '.github/workflows/test.yml'], { env: onPath })).toMatchObject(
    { exitCode: 0 },
  );
});
