import { expect, test } from 'vitest';

import { pinned } from '../../generators/blocks/ts/versions.ts';
import { library, PACKAGE } from '../../test/support/library-project.ts';
import { type Files, project } from '../../test/support/project.ts';
import { expectBaselined, expectGreen, expectRed } from '../../test/support/verdict.ts';
import { managerEnv } from '../support/managers.ts';
import { mustRun, npmTools } from '../support/provision.ts';

const TOOLS = pinned('publint', '@arethetypeswrong/cli');

async function published(files: Files = {}) {
  const config = { checks: { publint: 'publint', attw: 'attw' } };
  return library({ 'checkride.config.json': config, ...files }).link(Object.keys(TOOLS), await npmTools(TOOLS));
}

test('publint checks the tarball', async () => {
  const demo = await published();
  await expectGreen(demo, 'publint');
  demo.write({ 'package.json': { ...PACKAGE, files: ['dist/*.d.ts'] } });
  await expectRed(demo, 'publint', 'package.json error pkg.exports["."].default is ./dist/index.js but');
  await expectBaselined(demo, 'publint');
});

test('attw passes an ESM-only package, and fails one with wrong types or none', async () => {
  const demo = await published();
  await expectGreen(demo, 'attw');
  const exports = { '.': { types: './dist/index.d.ts', import: './dist/index.js', require: './dist/index.cjs' } };
  demo.write({
    'package.json': { ...PACKAGE, main: './dist/index.js', exports },
    'dist/index.cjs': 'exports.double = 1;\n',
  });
  await expectRed(demo, 'attw', 'package.json false-esm @acme/lib/dist/index.d.ts');
  await expectGreen(demo.write({ '.attw.json': { ignoreRules: ['false-esm'] } }), 'attw');
  await expectRed(demo.remove('dist/index.d.ts'), 'attw', 'no-types');
});

test('both name the member of a workspace that is wrong', async () => {
  const member = (name: string, target: string) => ({
    [`packages/${name}/package.json`]: { ...PACKAGE, name, exports: { '.': './dist/index.js', './more': target } },
    [`packages/${name}/dist/index.js`]: 'export {};\n',
    [`packages/${name}/dist/index.d.ts`]: 'export {};\n',
  });
  const demo = await published({
    'package.json': { private: true, workspaces: ['packages/*'] },
    ...member('a', './dist/gone.js'),
    ...member('b', './dist/index.js'),
  });
  expect(await expectRed(demo, 'publint', 'packages/a/package.json error')).not.toContain('packages/b');
  expect(
    await expectRed(demo, 'attw', 'packages/a/package.json no-resolution entry point "./more" under bundler'),
  ).not.toContain('packages/b');
});

test.for(['pnpm', 'yarn', 'bun'] as const)('%s packs the tarball itself', async (manager) => {
  const lockfile = { pnpm: 'pnpm-workspace.yaml', yarn: 'yarn.lock', bun: 'bun.lock' }[manager];
  const demo = project({
    'package.json': { ...PACKAGE, exports: './dist/index.js' },
    'dist/index.js': '',
    '.yarnrc.yml': 'nodeLinker: node-modules\n',
    [lockfile]: manager === 'bun' ? '{ "lockfileVersion": 1, "workspaces": { "": {} }, "packages": {} }' : '',
  });
  demo.env = await managerEnv(manager);
  await mustRun(demo, [manager, 'install']);
  await expectGreen(demo, 'pack');
  await expectRed(demo.write({ 'dist/a.spec.js': '' }), 'pack', 'test-file dist/a.spec.js');
});
