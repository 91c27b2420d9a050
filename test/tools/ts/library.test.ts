import { expect, test } from 'vitest';

import { library, PACKAGE } from '../../support/library-project.ts';
import { project } from '../../support/project.ts';
import { expectBaselined, expectGreen, expectRed } from '../../support/verdict.ts';

test('build runs before the checks of its output, and fails with its script', async () => {
  const demo = library({
    'package.json': { ...PACKAGE, scripts: { build: 'node build.js' } },
    'build.js': "import fs from 'node:fs';\nfs.cpSync('built', 'dist', { recursive: true });\n",
    'built/index.js': 'export const one = 1;\n',
  }).remove('dist');
  const { exitCode, stderr } = await demo.cli(['--only', 'smoke,build']);
  expect(exitCode, stderr).toBe(0);
  await expectRed(demo.write({ 'build.js': 'throw new Error("planted");' }), 'build', 'planted');
});

test('pack runs no script, leaves nothing behind, and names what must not ship or is missing', async () => {
  const demo = library({ 'package.json': { ...PACKAGE, scripts: { prepack: 'touch ran', prepare: 'touch ran' } } });
  await expectGreen(demo, 'pack');
  expect(demo.git('status', '--porcelain')).toBe('');

  demo.write({
    'package.json': {
      ...PACKAGE,
      bin: 'cli.js',
      exports: { ...PACKAGE.exports, './x/*': './lib/*.js' },
      dependencies: { near: 'file:../near' },
    },
    'dist/.env.local': 'TOKEN=1',
    'dist/.env.example': 'TOKEN=',
    'dist/a.test.js': '',
    'dist/tsconfig.tsbuildinfo': '',
  });
  const printed = await expectRed(
    demo,
    'pack',
    'missing-entry lib/*.js',
    'missing-entry cli.js',
    'secret-file dist/.env.local',
    'test-file dist/a.test.js',
    'tool-output dist/tsconfig.tsbuildinfo',
    'local-dependency near',
  );
  expect(printed).not.toContain('.env.example');
  await expectBaselined(demo, 'pack');
});

test('the arguments of pack are the files that are meant to ship', async () => {
  const config = { checks: { pack: { args: ['dist/samples'] } } };
  await expectGreen(library({ 'dist/samples/a.test.js': '', 'checkride.config.json': config }), 'pack');
});

test('a workspace has each public package checked, and no private one', async () => {
  const member = (name: string, more = {}) => ({ ...PACKAGE, name, ...more });
  const demo = project({
    'package.json': { private: true, workspaces: ['packages/*'] },
    'packages/a/package.json': member('a'),
    'packages/b/package.json': member('b', { private: true }),
  });
  expect(await expectRed(demo, 'pack', 'packages/a/package.json missing-entry')).not.toContain('packages/b');
});

test('a project with no library, or one that cannot be packed, fails with the cause', async () => {
  const config = { checks: { pack: 'pack' } };
  await expectRed(
    project({ 'package.json': { name: 'app' }, 'checkride.config.json': config }),
    'pack',
    'no library to check',
  );
  await expectRed(project({ 'package.json': { main: 'a.js' } }), 'pack', 'npm could not pack package.json');
});

test('smoke loads the tarball, so it misses what a user would miss', async () => {
  const dependency = {
    'node_modules/helper/index.js': 'exports.two = 2;',
    'dist/index.js': "import 'helper';\nexport const double = 1;\nsetInterval(() => {}, 1000);\n",
  };
  const demo = library({ ...dependency, 'package.json': { ...PACKAGE, dependencies: { helper: '1.0.0' } } });
  await expectGreen(demo, 'smoke');
  demo.write({ 'package.json': { ...PACKAGE, devDependencies: { helper: '1.0.0' } } });
  await expectRed(demo, 'smoke', `load-failed import("@acme/lib") failed: Cannot find package 'helper'`);
  await expectRed(demo.write({ 'dist/index.js': 'process.exit(0);' }), 'smoke', 'the process ended');
});

test('smoke wants every value that the types declare, from each entry point and condition', async () => {
  const exports = {
    '.': { import: './dist/index.js', require: './dist/index.cjs' },
    './parts/*': './dist/parts/*.js',
    './parts/hidden': null,
    './style.css': './dist/style.css',
  };
  const demo = library({
    'package.json': { ...PACKAGE, exports, bin: { a: 'dist/a.js', b: 'dist/b.js', c: 'dist/c.js' } },
    'dist/index.d.ts': [
      "import { third } from './more.js';",
      "export * from './more.js';",
      "export { type Shape, Only, second as renamed } from './more.js';",
      'export { third as local };',
      'export declare const double: number;',
    ].join('\n'),
    'dist/more.d.ts':
      "export * from './index.js';\nexport declare function second(): void;\nexport declare class third {}\nexport interface Shape {}\nexport type Only = 1;\nexport declare const enum Inlined { a }",
    'dist/index.cjs': 'throw new Error("planted in cjs");',
    'dist/parts/one.js': 'throw new Error("planted in part");',
    'dist/parts/hidden.js': 'throw new Error("never");',
    'dist/a.js': 'console.log(1);',
    'dist/b.js': '#!/usr/bin/env node\nconst = ;',
    'dist/c.js': '#!/usr/bin/env node\nthrow new Error("never");',
  });
  await expectRed(demo, 'smoke');
  expect(demo.json('.check/smoke.json').findings.map(({ message }: { message: string }) => message)).toEqual([
    ...['second', 'third', 'renamed', 'local'].map(
      (name) => `import("@acme/lib") has no "${name}", which its types declare`,
    ),
    'require("@acme/lib") failed: planted in cjs',
    'import("@acme/lib/parts/one") failed: planted in part',
    'dist/a.js does not start with a #! line',
    'dist/b.js has a syntax error',
  ]);
});
