import fs from 'node:fs';
import path from 'node:path';

import { expect, it } from 'vitest';

import { blockIn, commandsOf, runBlock } from '../../test/support/docs.ts';
import { cleanEnv, Project, project, tempDir } from '../../test/support/project.ts';
import { managerEnv } from '../support/managers.ts';
import { miseTools } from '../support/mise.ts';
import { mustRun, packedProduct } from '../support/provision.ts';

it('--install needs no pnpm on the machine, and keeps what a new repository came with', async () => {
  const { checkride } = await packedProduct();
  const demo = project({
    'README.md': '# qwzx-tool\nA tool for the team.',
    'LICENSE.md': 'MIT License\n\nCopyright (c) Zzyx Qqwv\n',
    '.gitignore': '*.bak',
    'package.json': {
      name: 'qwzx-tool',
      version: '1.0.0',
      description: 'Frobnicates the blorp',
      main: 'index.js',
      scripts: { test: 'echo "Error: no test specified" && exit 1' },
      keywords: [],
      author: '',
      license: 'MIT',
      type: 'commonjs',
    },
  }).commit();
  // A pnpm that cannot run hides any that the machine has.
  const broken = project({ pnpm: '#!/bin/sh\nexit 127\n' });
  demo.env = { ...(await managerEnv('pnpm')), PATH: [broken.dir, cleanEnv().PATH].join(path.delimiter), CI: 'true' };

  const { exitCode, stdout, stderr } = await demo.run([checkride, 'init', '--install']);
  expect(exitCode, stderr).toBe(0);
  expect(stdout).toBe('');
  expect(stderr).toMatch(/so npx runs it[^]*checks passed[^]*It needs Node 22\.18 or later and pnpm/);
  expect(demo.git('diff', '--name-only').trim().split('\n')).toEqual(['.gitignore', 'package.json']);

  demo.write({ 'src/fault.ts': 'export default 1;\n' });
  demo.env = await managerEnv('pnpm');
  expect((await demo.run([checkride, 'init', '--install'])).exitCode).toBe(1);
});

it("the manual's first project is green, and the build that it installed vendors the very same tarball", async () => {
  const parent = project();
  parent.env = await managerEnv('pnpm');
  await runBlock(
    parent,
    blockIn('docs/getting-started.md', 'init my-app'),
    commandsOf((await packedProduct()).packageDir),
  );
  const first = new Project(parent.path('my-app'));
  const second = tempDir('second');
  await mustRun(first, ['node_modules/.bin/checkride', 'init', second]);

  const { tarball } = first.json('.checkride/manifest.json').build;
  expect(fs.readFileSync(path.join(second, tarball)).equals(fs.readFileSync(first.path(tarball)))).toBe(true);
  expect(first.has(first.json('checkride.config.json').$schema)).toBe(true);
});

it('the workflow of each package manager passes actionlint', async (context) => {
  const { onPath } = await miseTools(context, { actionlint: '1.7.12', shellcheck: '0.11.0' });
  const place = project();
  const managers = ['pnpm', 'npm', 'yarn', 'bun'];
  await Promise.all(managers.map((pm) => place.cli(['init', `with-${pm}`, '--pm', pm])));
  const workflows = managers.map((pm) => `with-${pm}/.github/workflows/check.yml`);
  expect(await place.run(['actionlint', ...workflows], { env: onPath })).toEqual({
    exitCode: 0,
    stdout: '',
    stderr: '',
  });
});
