import fs from 'node:fs';

import { describe, expect, test } from 'vitest';

import {
  BUILD_OUTPUT,
  COMPILER_OPTIONS,
  DEPENDENCY,
  expectSteps,
  IGNORED,
  INNER_TYPES,
  returning,
} from '../../test/support/loads.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import type { Files } from '../../test/support/project.ts';
import { repoUsing } from '../support/linters.ts';

const USE = "import { job } from 'dep';\njob();\n";
const tsconfig = (options = {}, rest = {}) => ({
  compilerOptions: { ...COMPILER_OPTIONS, ...options },
  include: ['src'],
  ...rest,
});
const repoOf = (packages: Record<string, string>, files: Files) =>
  repoUsing(
    packages,
    {},
    { '.gitignore': IGNORED, ...DEPENDENCY, 'tsconfig.json': tsconfig(), 'src/use.ts': USE, ...files },
  );

describe.each(IS_LONG_RUN ? ['5.9.3', '6.0.3', '7.0.2', '7.1.2'] : ['7.0.2'])('TypeScript %s', (typescript) => {
  test('is red once a `declare global` block is removed', async () => {
    const repo = await repoOf(
      { typescript },
      {
        'tsconfig.json': tsconfig({ incremental: true }),
        'src/globals.ts': 'export {};\ndeclare global {\n  const answer: number;\n}\n',
        'src/a.ts': 'export const a: number = answer;\n',
      },
    );
    await expectSteps(repo, 'types', [[{ 'src/globals.ts': 'export {};\n' }, 1]]);
  });

  test('is red once `isolatedModules` is turned on', async () => {
    const repo = await repoOf(
      { typescript },
      { 'src/a.ts': 'export type A = 1;\n', 'src/b.ts': "export { A } from './a';\n" },
    );
    await expectSteps(repo, 'types', [[{ 'tsconfig.json': tsconfig({ isolatedModules: true }) }, 1]]);
  });

  test.runIf(IS_LONG_RUN)('runs again for a patched package', async () => {
    await expectSteps(await repoOf({ typescript }, {}), 'types', [
      [BUILD_OUTPUT, 'cached'],
      [{ [INNER_TYPES]: 'export {};\n' }, 1],
    ]);
  });

  test('builds in a copy, and depends on the files of the project', async () => {
    const member = (rest = {}) => tsconfig({ composite: true, outDir: 'dist', rootDir: 'src' }, rest);
    const repo = await repoOf(
      { typescript },
      {
        'tsconfig.json': { files: [], references: [{ path: 'app' }] },
        'lib/package.json': { name: 'lib', type: 'module', types: 'dist/index.d.ts' },
        'lib/tsconfig.json': member(),
        'lib/src/index.ts': "export { job } from 'dep';\nexport { made } from './generated/made';\n",
        'lib/src/generated/made.ts': 'export const made = 1;\n',
        'app/tsconfig.json': member({ references: [{ path: '../lib' }] }),
        'app/src/index.ts': "import { job, made } from 'lib';\njob();\nexport const a: number = made;\n",
      },
    );
    fs.symlinkSync('../lib', repo.path('node_modules/lib'));
    await expectSteps(repo, 'types', [
      [{ 'lib/dist/index.d.ts': 'export {};\n', 'lib/dist/index.js': '', 'app/dist/index.js': '' }, 'cached'],
      [{ 'lib/src/generated/made.ts': "export const made = '';\n" }, 1],
      [{ 'lib/src/generated/made.ts': 'export const made = 2;\n' }, 0],
      [{ [INNER_TYPES]: 'export {};\n' }, 1],
    ]);
  });
});

describe.runIf(IS_LONG_RUN)('a promise floats once the types in a package are patched', () => {
  const PATCH = { [INNER_TYPES]: returning('Promise<void>') };

  test('for Biome', async () => {
    const vcs = { enabled: true, clientKind: 'git', useIgnoreFile: true };
    const repo = await repoOf(
      { '@biomejs/biome': '2.6.12' },
      {
        'biome.json': { vcs, extends: ['./node_modules/inner/biome.json'] },
        'node_modules/inner/biome.json': {},
        'src/use.ts': USE.replace('dep', 'inner'),
      },
    );
    const linter = { rules: { nursery: { noFloatingPromises: 'error' } } };
    const said = await expectSteps(repo, 'lint', [
      [BUILD_OUTPUT, 'cached'],
      [{ 'node_modules/inner/biome.json': { linter } }, 0],
      [PATCH, 1],
    ]);
    expect(said).toContain('noFloatingPromises');
  });

  test('for Vite+', async () => {
    const repo = await repoOf(
      { 'vite-plus': '1.12.0' },
      {
        'vite.config.ts':
          "export default { lint: { options: { typeAware: true }, categories: { correctness: 'error' } } };\n",
      },
    );
    expect(
      await expectSteps(repo, 'lint', [
        [{}, 'cached'],
        [PATCH, 1],
      ]),
    ).toContain('no-floating-promises');
  });
});
