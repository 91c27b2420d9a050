import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

import { globbySync } from 'globby';
import { expect, test } from 'vitest';

import { toolsPage } from '../scripts/tools-page.ts';
import { toolProject } from '../test/support/checks.ts';
import { blockIn, commandsOf, runBlock } from '../test/support/docs.ts';
import { Project, project, REPO_ROOT, tempDir } from '../test/support/project.ts';
import { freshClone } from './support/clone.ts';
import { miseTools } from './support/mise.ts';
import { mustRun, npmTools, packedProduct } from './support/provision.ts';

test('the packed package brings no dependency, and carries the licences of what it bundles', async () => {
  const { packageDir, checkride, prosecheck } = await packedProduct();
  expect(fs.readdirSync(path.dirname(packageDir)).filter((name) => !name.startsWith('.'))).toEqual(['checkride']);
  expect(new Project(packageDir).read('dist/THIRD-PARTY-LICENSES')).toMatch(/^execa \d[^]*^zod \d/m);
  for (const program of [checkride, prosecheck])
    expect((await project().run([program, '--help'])).stdout).toContain('Usage:');
});

test('it installs from a local git URL, building itself', async () => {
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

test('an unchanged run loads no validator, process runner or adapter', async () => {
  const { checkride, packageDir } = await packedProduct();
  const place = project({ 'README.md': '# Title\n' }).commit();
  const spy = project({
    'spy.mjs':
      "import { registerHooks } from 'node:module';\nregisterHooks({ load: (url, context, next) => (console.log(url), next(url, context)) });\n",
  });
  const loaded = async () => {
    const { stdout } = await mustRun(place, ['node', '--import', spy.path('spy.mjs'), checkride]);
    const files = stdout.split('\n').flatMap((url) => (url.startsWith('file:') ? [fileURLToPath(url)] : []));
    // The hot chunk is a script, which its module reads for itself.
    const scripts = globbySync('dist/chunks/*.script', { cwd: packageDir, absolute: true });
    return [...files, ...scripts].map((file) => fs.readFileSync(file, 'utf8')).join('');
  };
  const heavy = /ZodError|killDescendants|markdownlint-cli2 found/g;
  expect(new Set((await loaded()).match(heavy)).size).toBe(3);
  await loaded();
  expect((await loaded()).match(heavy)).toBeNull();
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
