import fs from 'node:fs';

import { describe, expect, test } from 'vitest';

import { apply, guardAfter, guardLines } from '../support/guard.ts';
import { project } from '../support/project.ts';

const CONFIG = 'checkride.config.json';
const scripts = (table: object, more: object = {}) => ({ 'package.json': { scripts: table, ...more } });
const runs = (entry: object) => ({ [CONFIG]: { checks: { test: entry } } });
const gutted = [`check ${CONFIG} the check test runs a script that may check less: true`];

describe('a script that a check runs', () => {
  const script = runs({ use: 'script', args: ['test:ci'] });

  test('is compared under the name that the check gives', async () => {
    const before = { ...script, ...scripts({ test: 'mocha --watch', 'test:ci': 'mocha' }) };
    expect(await guardAfter(before, scripts({ test: 'mocha --watch', 'test:ci': 'true' }))).toEqual(gutted);
    expect(await guardAfter(before, scripts({ test: 'true', 'test:ci': 'mocha && tsd' }))).toEqual([]);
    expect(await guardAfter(before, scripts({ test: 'mocha --watch' }))).toEqual([
      `check ${CONFIG} the check test no longer runs the script "test:ci"`,
    ]);
  });

  test.for([script, runs({ command: 'npm', args: ['run', 'test:ci'] })])(
    'is followed into the scripts that it calls',
    async (config) => {
      const before = { ...config, ...scripts({ 'test:ci': 'npm run unit', unit: 'mocha' }) };
      expect(await guardAfter(before, scripts({ 'test:ci': 'npm run unit', unit: 'true' }))).toEqual(gutted);
    },
  );

  test("may be a member's, which may move or be deleted", async () => {
    const member = { name: 'a', scripts: { test: 'mocha' } };
    const before = {
      ...scripts({}, { workspaces: ['libs/*'] }),
      'libs/a/package.json': member,
      'libs/b/package.json': { ...member, name: 'b' },
    };
    expect(await guardAfter(before, { 'libs/b/package.json': { name: 'b', scripts: { test: 'true' } } })).toEqual([
      'check libs/a/package.json the check test runs a script in libs/b that may check less: true',
    ]);
    expect(await guardAfter(before, { 'libs/a/package.json': null, 'libs/c/package.json': member })).toEqual([]);
    expect(await guardAfter(before, { 'libs/b/package.json': null })).toEqual([]);
  });
});

describe('detection', () => {
  test('a new config that takes a slot from another tool is reported', async () => {
    const before = {
      ...scripts({}, { devDependencies: { oxlint: '1', eslint: '9' } }),
      'eslint.config.js': 'export default [];',
    };
    expect(await guardAfter(before, { '.oxlintrc.json': {} })).toEqual([
      'check .oxlintrc.json the check lint now runs oxlint, not eslint',
    ]);
  });

  test('reads the inside of each file as it was', async () => {
    const before = { 'pyproject.toml': '[project]\ndependencies = ["mypy"]\n' };
    expect(await guardAfter(before, { 'pyproject.toml': '[project]\n' })).toEqual([
      'check pyproject.toml the check types no longer runs',
    ]);
  });
});

describe('the config', () => {
  test('takes in a preset that is installed', async () => {
    const repo = project({
      '.gitignore': 'node_modules\n',
      [CONFIG]: { extends: 'preset' },
      [`node_modules/preset/${CONFIG}`]: runs({ use: 'script', args: ['unit'] })[CONFIG],
      ...scripts({ unit: 'mocha' }),
    });
    expect(await guardLines(apply(repo.commit(), scripts({ unit: 'true' })))).toEqual(gutted);
  });

  test('may be a link', async () => {
    const repo = project({ 'shared/ours.json': { checks: { lint: 'oxlint' } } });
    fs.symlinkSync('shared/ours.json', repo.path(CONFIG));
    expect(await guardLines(apply(repo.commit(), { 'shared/ours.json': {} }))).toEqual([
      `check ${CONFIG} the check lint no longer runs`,
    ]);
  });
});

describe('a git-ignored file, which a fresh clone lacks,', () => {
  test.for([
    [CONFIG, { checks: { own: { command: 'true' } } }, 'own'],
    ['.oxlintrc.json', {}, 'lint'],
  ] as const)('no longer switches a check on: %s', async ([file, contents, name]) => {
    const repo = project({ [CONFIG]: {}, 'package.json': {}, [file]: contents }).commit();
    repo.git('rm', '--cached', file);
    expect(await guardLines(apply(repo, { '.gitignore': file }))).toEqual([
      `check ${file} the check ${name} no longer runs`,
    ]);
  });

  test('does not stand in for a config that was deleted', async () => {
    const before = { '.gitignore': '.oxlintrc.json', '.oxlintrc.json': {}, 'package.json': {} };
    expect(
      await guardAfter({ ...before, 'eslint.config.js': 'export default [];' }, { 'eslint.config.js': null }),
    ).toEqual(['check eslint.config.js the check lint no longer runs']);
  });
});

test('a base config in a submodule is still extended after another edit', async () => {
  const repo = project({ [CONFIG]: { extends: './shared/base.json' }, 'shared/base.json': {} });
  repo.git('-C', 'shared', 'init');
  repo.git('-C', 'shared', 'add', '.');
  repo.git('-C', 'shared', '-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '-m', 'base');
  expect(await guardLines(apply(repo.commit(), { 'data.json': {} }))).toEqual([]);
});

describe('a config that a run would refuse', () => {
  const checks = { own: { command: 'true' } };
  const dropped = [`check ${CONFIG} the check own no longer runs`];

  test.for([{ checks, targets: { api: { lang: 'go', root: 'gone' } } }, { checks: { ...checks, lint: 'unknown' } }])(
    'may be mended, but not by dropping its other checks',
    async (config) => {
      expect(await guardAfter({ [CONFIG]: config }, { [CONFIG]: { checks } })).toEqual([]);
      expect(await guardAfter({ [CONFIG]: config }, { [CONFIG]: {} })).toEqual(dropped);
    },
  );

  test('loses its checks under a name that is not read', async () => {
    const edits = { [CONFIG]: null, [`${CONFIG}c`]: { checks } };
    expect(await guardAfter({ [CONFIG]: { checks } }, edits)).toEqual(dropped);
  });
});

test("mending a member's package.json does not hide a check that is dropped with it", async () => {
  const before = {
    [CONFIG]: { checks: { own: { command: 'true' } } },
    ...scripts({}, { workspaces: ['libs/*'] }),
    'libs/a/package.json': '{ broken',
  };
  expect(await guardAfter(before, { [CONFIG]: {}, 'libs/a/package.json': {} })).toEqual([
    `check ${CONFIG} the check own no longer runs`,
  ]);
});
