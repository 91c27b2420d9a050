import fs from 'node:fs';

import { describe, expect, test } from 'vitest';

import { findTool } from '../../../src/tools/registry.ts';
import { projectWith } from '../../support/checks.ts';
import { expectExit } from '../../support/exit.ts';
import { BASELINE, filesIn } from '../../support/legacy-repo.ts';
import { IS_LONG_RUN } from '../../support/long-run.ts';
import { type Files, project } from '../../support/project.ts';
import { builtWorkspace, OLD_ERROR, tsconfig } from '../../support/workspace.ts';

const BARE_TSC = { use: 'tsc', slot: 'build' };

const firstOrAll = <Case>(count: number, cases: Case[]) => (IS_LONG_RUN ? cases : cases.slice(0, count));

function compiled(check: object, scripts: object = {}, files: Files = {}) {
  const sources = { 'tsconfig.json': tsconfig(), 'src/index.ts': OLD_ERROR, '.gitignore': 'node_modules\ndist\n' };
  const all = { 'package.json': { scripts }, ...sources, ...files };
  return projectWith({ compile: check }, all).link(['typescript']).commit();
}

describe('a build that fails only on type errors', () => {
  test.each(
    firstOrAll<[string, object, object]>(1, [
      ['a bare tsc', BARE_TSC, {}],
      ['a script', { use: 'build' }, { prebuild: 'rm -rf dist', build: 'mkdir dist && tsc --pretty' }],
    ]),
  )('is grandfathered when it is %s', async (_, check, scripts) => {
    const repo = compiled(check, scripts);
    expectExit(await repo.cli(['baseline', '--only', 'compile']), 0);
    expect(filesIn(repo, 'compile')).toEqual(['src/index.ts', 'src/index.ts']);
    expectExit(await repo.remove('dist').cli(['--only', 'compile']), 0);
    expect(repo.has('dist/index.js')).toBe(true);
    repo.write({ 'src/new.ts': 'export const flag: boolean = 1;\n' });
    expect(expectExit(await repo.cli(['--only', 'compile']), 1)).toContain('src/new.ts:1:14');
  });

  test.each(
    firstOrAll<[string, object, object, Files]>(2, [
      ['noEmitOnError', BARE_TSC, {}, { 'tsconfig.json': tsconfig({ noEmitOnError: true }) }],
      ['a syntax error', BARE_TSC, {}, { 'src/broken.ts': 'const = ;\n' }],
      ['a later step', { use: 'build' }, { build: 'tsc && cp a dist' }, {}],
      ['a later hook', { use: 'build' }, { build: 'tsc', postbuild: 'cp a dist' }, {}],
      ['an earlier tsc', { use: 'build' }, { types: 'tsc --noEmit', build: 'npm run types && tsc' }, {}],
    ]),
  )('is never grandfathered with %s', async (_, check, scripts, files) => {
    const repo = compiled(check, scripts, files);
    expectExit(await repo.cli(['--only', 'compile']), 1);
    expect(repo.check('compile').reason).toMatch(/^exited with code [12]$/);
  });
});

test('tsc builds only when the config gives it that slot', async () => {
  const checks = { 'lint-x': { use: 'tsc' }, 'build-types': { use: 'tsc' }, build: {} };
  const repo = compiled(BARE_TSC, {}, { 'checkride.config.json': { checks } });
  expectExit(await repo.cli(['--only', 'lint-x']), 1);
  expect(['lint-x', 'build-types'].map((name) => repo.check(name).slot)).toEqual(['types', 'types']);
  expect(repo.check('build').adapter).toBe('build');
  expect(repo.has('dist')).toBe(false);
});

test.each([
  ['', true],
  ['--noEmit', false],
  ['-p quiet', false],
  ['-p quiet --noEmit false', true],
  ['--project=quiet/tsconfig.json', false],
  ['-b solution', false],
  ['-b solution .', true],
  ['-p missing', true],
  ['quiet/a.ts', true],
])('whether "tsc %s" emits is %s', (line, emits) => {
  const { dir } = project({
    'tsconfig.json': {},
    'base.json': { compilerOptions: { noEmit: true } },
    'quiet/tsconfig.json': { extends: '../base.json' },
    'solution/tsconfig.json': { files: [], references: [{ path: '../quiet' }] },
  });
  const place = { root: dir, cwd: dir, dependencies: {} };
  expect(findTool('tsc')?.scripts?.emits?.(line.split(' ').filter(Boolean), place)).toBe(emits);
});

describe('a module that is not found', () => {
  const importing = (specifier: string, files: Files = {}) =>
    builtWorkspace(BARE_TSC, {
      'apps/web/tsconfig.json': tsconfig({ paths: { '~/*': ['./src/*'] } }),
      'apps/web/src/index.ts': `export { one } from '${specifier}';\n`,
      ...files,
    });
  const subpaths = { 'packages/lib/package.json': { exports: { './*': './dist/*.js', './src/*': './src/*.ts' } } };

  test.each(
    firstOrAll<[string, Files?]>(2, [
      ['@acme/mid'],
      ['./generated/client.js'],
      ['~/generated'],
      ['@acme/lib/deep', subpaths],
      ['#client', { 'apps/web/package.json': { imports: { '#client': './generated/client.js' } } }],
    ]),
  )('is no debt when %s has yet to be built', async (specifier, files) => {
    const repo = importing(specifier, files);
    expect(expectExit(await repo.cli(['baseline', '--only', 'types']), 1)).toContain(`${specifier} has not been built`);
    expect(repo.has(BASELINE) ? repo.read(BASELINE) : '').not.toContain('TS2307');
  });

  test.each(
    firstOrAll<[string, Files?]>(2, [
      ['left-pad'],
      ['./gone.js', { '.gitignore': 'node_modules\n*.js\n' }],
      ['~/gone'],
      ['@acme/lib/src/gone', subpaths],
    ]),
  )('is an ordinary finding when %s is really missing', async (specifier, files) => {
    const repo = importing(specifier, files);
    expect(expectExit(await repo.cli(['--only', 'types']), 1)).toContain('TS2307');
    expect(repo.check('types').reason).toBeUndefined();
  });

  test.runIf(IS_LONG_RUN)('is no debt when it is a reference, or a member without its declarations', async () => {
    const repo = importing('../../../packages/lib/src/index.js', {
      'packages/lib/tsconfig.json': tsconfig({ composite: true }),
      'apps/web/tsconfig.json': { ...tsconfig(), references: [{ path: '../../packages/lib' }] },
    });
    expect(expectExit(await repo.cli(['--only', 'types']), 1)).toContain('index.d.ts has not been built or generated');
    const untyped = importing('@acme/lib', { 'packages/lib/dist/index.js': 'exports.one = 1;\n' });
    expect(expectExit(await untyped.cli(['--only', 'types']), 1)).toContain('@acme/lib has not been built');
  });
});

test("a check is cached until the content of a sibling's ignored build changes", async () => {
  const padding = `// ${'x'.repeat(100_000)}\n`;
  const declarations = 'packages/mid/dist/index.d.ts';
  const repo = builtWorkspace(BARE_TSC, { [declarations]: `${padding}export const one: 1;\n` });
  expectExit(await repo.cli(['--only', 'types']), 0);
  fs.writeFileSync(repo.path(declarations), repo.read(declarations));
  expectExit(await repo.cli(['--only', 'types']), 0);
  expect(repo.check('types').cached).toBe(true);
  expectExit(await repo.write({ [declarations]: `${padding}export const two: 1;\n` }).cli(['--only', 'types']), 1);
});
