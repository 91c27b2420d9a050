import { describe, expect, test } from 'vitest';

import { expectExit } from '../support/exit.ts';
import { type Files, project } from '../support/project.ts';
import { expectGreen, expectRed } from '../support/verdict.ts';

const under = (directory: string, files: Files) =>
  Object.fromEntries(Object.entries(files).map(([name, contents]) => [`${directory}/${name}`, contents]));

const GO = { 'go.mod': 'module example.com/a\n', 'a.go': 'package a\n' };
const RUST = { 'Cargo.toml': '[package]\nname = "a"\n', 'src/lib.rs': '' };
const JS = { 'package.json': {}, 'index.js': '' };
const workspace = (settings: string) => ({ 'Cargo.toml': `[workspace]\n${settings}\n` });

describe('without targets', () => {
  test.each<[string, Files, string]>([
    ['a nested Go module', { ...GO, ...under('api', GO) }, 'api/go.mod'],
    ['a module that go.work leaves out', { 'go.work': 'use ./a\n', ...under('a', GO), ...under('b', GO) }, 'b/go.mod'],
    ['a nested crate', { ...RUST, ...under('cli', RUST) }, 'cli/Cargo.toml'],
    [
      'an excluded crate',
      { ...workspace('members = ["crates/*"]\nexclude = ["crates/b"]'), ...under('crates/b', RUST) },
      'crates/b/Cargo.toml',
    ],
    ['a part in another language', { ...GO, ...under('web', JS) }, 'web/package.json'],
  ])('%s fails until it is ignored', async (_, files, manifest) => {
    const place = project(files).commit();
    await expectRed(place, 'unclaimed', `${manifest} unclaimed No check reaches`, '1 finding');
    const ignore = [manifest.replace(/\/[^/]*$/, '')];
    await expectGreen(place.write({ 'checkride.config.json': { unclaimed: { ignore } } }), 'unclaimed');
  });

  test.each<[string, Files]>([
    ['the members of go.work', { 'go.work': 'use (\n.\n./api\n)\n', ...GO, ...under('api', GO) }],
    ['a module that pins tools', { ...GO, 'tools/go.mod': '', 'tools/tools.go': '', 'docs/go.mod': '' }],
    ['a path dependency', { ...workspace('[dependencies]\nb = { path = "b" }'), ...under('b', RUST) }],
    ['a package under a package', { ...JS, ...under('site', JS), '.oxlintrc.json': {} }],
    [
      'samples and test data',
      [
        GO,
        ...['a/testdata/b', 'vendor/b', 'examples/b', '_old', 'test_data', 'e2e-fixtures'].map((at) => under(at, GO)),
        ...['tests/ui/b', 'fuzz', 'third_party/b'].map((at) => under(at, RUST)),
        under('.github/actions/b', JS),
      ].reduce((all, files) => Object.assign(all, files), {}),
    ],
  ])('no check is added for %s', async (_, files) => {
    const { stdout, stderr } = await project(files).commit().cli(['--list']);
    expect(stdout + stderr).toContain('links');
    expect(stdout + stderr).not.toContain('unclaimed');
  });
});

describe("a workspace member that the top's tsconfig leaves out", () => {
  const compilerOptions = { lib: ['es2022'], types: [], composite: true };
  const member = (name: string, source: string) =>
    under(name, { 'package.json': { name }, 'tsconfig.json': { compilerOptions }, 'index.ts': source });
  const FAULT = 'export const a: string = 1;\n';
  const monorepo = (tsconfig: object, files: Files) =>
    project({
      '.gitignore': 'node_modules\n',
      'package.json': { workspaces: ['packages/*', 'examples/*'] },
      'tsconfig.json': tsconfig,
      ...member('packages/a', 'export {};\n'),
      ...member('examples/c', FAULT),
      ...files,
    })
      .link(['typescript'])
      .commit();

  test.each([
    ['references', { files: [], references: [{ path: 'packages/a' }] }],
    ['include', { compilerOptions, include: ['packages/a'] }],
    ['exclude', { compilerOptions, exclude: ['packages/b', 'examples'] }],
  ])('by its %s is checked with its own', async (_, tsconfig) => {
    const place = monorepo(tsconfig, member('packages/b', FAULT));
    await expectRed(place, 'types', 'packages/b/index.ts:1:14 TS2322', '1 finding');
    expect(place.git('status', '--porcelain')).toBe('');
    expect((await expectGreen(place.write({ 'packages/b/index.ts': '' }), 'types')).argv.join()).not.toContain('/a/');
  });

  test('is checked with one that it shares with its siblings', async () => {
    const files = {
      'packages/tsconfig.json': { compilerOptions },
      'packages/b/package.json': {},
      'packages/b/b.ts': FAULT,
    };
    await expectRed(monorepo({ compilerOptions, include: ['packages/a'] }, files), 'types', 'packages/b/b.ts:1:14');
  });

  test('fails when it has none, and nothing imports it', async () => {
    const bare = under('packages/b', { 'package.json': { name: 'b' }, 'index.ts': FAULT });
    const place = monorepo({ compilerOptions, include: ['packages/a'] }, bare);
    expect(expectExit(await place.cli(), 1)).toContain('packages/b/package.json unclaimed No tsconfig covers');
    const user = { 'package.json': { dependencies: { b: '*' } }, 'index.ts': "import '../b/index';\n" };
    expect(expectExit(await place.write(under('packages/a', user)).cli(), 1)).toContain('1 of 1 check failed: types');
  });
});
