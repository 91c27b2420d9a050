import fs from 'node:fs';

import { afterEach, describe, expect, test, vi } from 'vitest';

import { projectWith, ran, sh } from '../support/checks.ts';
import { type Files, Project, project, tempDir } from '../support/project.ts';

/** The package's `test` script is cached as any test is: it may read anything. */
function testProject(script = 'true', files: Files = {}, config = {}) {
  return project({
    '.gitignore': 'node_modules\nlogs\n.env\ncoverage\n',
    'package.json': { scripts: { test: script } },
    'checkride.config.json': { ...config, checks: { links: false } },
    // A stand-in for npm keeps these many runs quick.
    'bin/npm': `#!/bin/sh\n${script}\n`,
    'node_modules/dep/package.json': {},
    'data.txt': 'one',
    ...files,
  }).commit();
}

async function warmed(repo: Project) {
  repo.env.PATH = `${repo.path('bin')}:/usr/bin:/bin`;
  await repo.cli();
  await repo.cli();
  expect(ran(repo)).toEqual(['test (cached)']);
  return repo;
}

const reasonFor = async (repo: Project, name = 'test') =>
  JSON.parse((await repo.cli(['--list', '--json'])).stdout).checks.find(
    (check: { name: string }) => check.name === name,
  ).reason;

afterEach(() => vi.useRealTimers());

describe('a test runs again, and --list says why, after', () => {
  test.each<[string, (repo: Project) => unknown]>([
    ['data.txt changed', (repo) => repo.write({ 'data.txt': 'edited' })],
    [
      'data.txt changed',
      (repo) => {
        const { atime, mtime } = fs.statSync(repo.path('data.txt'));
        fs.utimesSync(repo.write({ 'data.txt': 'two' }).path('data.txt'), atime, mtime);
      },
    ],
    ['data.txt changed', (repo) => fs.chmodSync(repo.path('data.txt'), 0o755)],
    ['data.txt was removed', (repo) => repo.remove('data.txt')],
    ['new/file was added', (repo) => repo.write({ 'new/file': '' })],
    ['link was added', (repo) => fs.symlinkSync('nowhere', repo.path('link'))],
    ['.env was added', (repo) => repo.write({ '.env': 'A=1' })],
    ['the installed dependencies changed', (repo) => repo.write({ 'node_modules/@scope/other/package.json': {} })],
    ['HEAD moved', (repo) => repo.commit()],
    ['HEAD moved', (repo) => repo.git('switch', '--quiet', '--create', 'other')],
    ['.git/info/exclude changed', (repo) => repo.write({ '.git/info/exclude': 'more\n' })],
    ['the variable DATABASE_URL changed', (repo) => (repo.env.DATABASE_URL = 'secret-value')],
    ['its last pass is over an hour old', () => vi.useFakeTimers({ now: Date.now() + 3_700_000, toFake: ['Date'] })],
  ])('%s (%#)', async (reason, change) => {
    const repo = await warmed(testProject());
    change(repo);
    expect(await reasonFor(repo)).toContain(reason);
    await repo.cli();
    expect(ran(repo)).toEqual(['test']);
    expect((await repo.run(['grep', '-r', 'secret-value', '.check'])).exitCode).toBe(1);
  });

  test('a change in what a link leads to, outside the project', async () => {
    const outside = project({ file: '1', 'package/index.js': '1' });
    const repo = testProject();
    fs.symlinkSync(outside.path('file'), repo.path('linked'));
    fs.symlinkSync(outside.path('package'), repo.path('node_modules/linked'));
    await warmed(repo);
    for (const file of ['file', 'package/index.js']) {
      outside.write({ [file]: '2' });
      await repo.cli();
      expect(ran(repo)).toEqual(['test']);
    }
  });

  test('a change elsewhere in the repository of a project below its root', async () => {
    const outer = project({ 'common/config.json': {} });
    fs.cpSync(testProject().remove('.git').dir, outer.path('app'), { recursive: true });
    const repo = await warmed(new Project(outer.commit().path('app')));
    outer.write({ 'common/config.json': { strict: true } });
    expect(await reasonFor(repo)).toBe('../common/config.json changed');
  });
});

describe('it still hits', () => {
  test('after a touch, an edit that was undone, a tool leaving files and a change of launcher, and restores the artifact', async () => {
    const repo = await warmed(testProject('echo "output $npm_lifecycle_event$CLAUDECODE"'));
    await repo.write({ 'data.txt': 'two' }).cli();
    repo.write({
      'data.txt': 'one',
      'coverage/lcov.info': '',
      'node_modules/.vite/x': '',
      '.check/test.stdout.txt': 'tampered',
    });
    const PATH = `${repo.path('node_modules/.bin')}:/tmp/yarn--1-0.5:${repo.env.PATH}`;
    const { stderr } = await repo.cli([], {
      env: { PATH, npm_lifecycle_event: 'check', CLAUDECODE: '1', TERM: 'other' },
    });
    expect(stderr).toMatch(/^✓ test .* cached .*\]$/m);
    expect(repo.json('.check/summary.json').checks_run).toBe(1);
    expect(repo.read('.check/test.stdout.txt')).toBe('output \n');
  });

  test('once cacheIgnore names a log folder, which a hint suggests after three misses', async () => {
    const repo = await warmed(testProject());
    const outputs = [];
    for (const line of ['1', '2', '3'])
      outputs.push(
        (await repo.write({ 'logs/dev/server.log': line }).cli()).stderr.includes('"cacheIgnore": ["logs"]'),
      );
    expect(outputs).toEqual([false, false, true]);
    await repo.write({ 'checkride.config.json': { cacheIgnore: ['logs'], checks: { links: false } } }).cli();
    await repo.write({ 'logs/dev/server.log': '4', 'logs/new.log': '' }).cli();
    expect(ran(repo)).toEqual(['test (cached)']);
  });

  test('for a custom check, until one of its inputs changes', async () => {
    const repo = projectWith(
      {
        with: sh('true', { inputs: ['src', '!src/*.md'] }),
        without: sh('true'),
        off: sh('true', { inputs: ['src'], cache: false }),
      },
      { 'src/a': '' },
    );
    await repo.cli();
    await repo.write({ other: '', 'src/notes.md': '' }).cli(['--skip', 'links']);
    expect(ran(repo)).toEqual(['with (cached)', 'without', 'off']);
    await repo.write({ 'src/b': '' }).cli(['--only', 'with']);
    expect(ran(repo)).toEqual(['with']);
  });
});

describe('nothing is stored', () => {
  test.each([
    ['for a failed test', 'false'],
    ['for a tool that a signal killed', 'kill -9 $$'],
    ['when a file is edited while its check runs', 'echo $$ > data.txt'],
    [
      'when a file is edited and put back while its check runs',
      'sleep 0.05; printf two > data.txt; printf one > data.txt',
    ],
  ])('%s', async (_, script) => {
    const repo = testProject(script);
    repo.env.PATH = `${repo.path('bin')}:/usr/bin:/bin`;
    await repo.cli();
    await repo.write({ 'data.txt': 'one' }).cli();
    expect(ran(repo)).toEqual(['test']);
  });

  test('past the budget of ignored files', async () => {
    const repo = await warmed(testProject());
    for (let index = 0; index < 10_001; index += 1) fs.mkdirSync(repo.path(`logs/${index}`), { recursive: true });
    await repo.cli();
    expect(await reasonFor(repo)).toBe('logs is too large to watch');
  });
});

test('a later wave sees what an earlier one wrote', async () => {
  const repo = projectWith(
    { write: sh('cp source copy', { order: 'first' }), read: sh('grep -q good copy', { inputs: ['copy'] }) },
    { source: 'good' },
  );
  expect((await repo.cli()).exitCode).toBe(0);
  expect((await repo.write({ source: 'bad' }).cli()).exitCode).toBe(1);
});

test('--no-cache runs afresh, and drops a stored pass that it contradicts', async () => {
  const repo = await warmed(testProject('! grep -q broken node_modules/dep/package.json'));
  await repo.cli(['--no-cache']);
  expect(ran(repo)).toEqual(['test']);
  await repo.write({ 'node_modules/dep/package.json': '{ "broken": true }' }).cli();
  expect(ran(repo)).toEqual(['test (cached)']);
  expect([(await repo.cli(['--no-cache'])).exitCode, (await repo.cli()).exitCode]).toEqual([1, 1]);
});

test('a cache that was copied, even to the same path, or that is corrupt, is ignored', async () => {
  const repo = await warmed(testProject());
  const copy = tempDir();
  await repo.run(['sh', '-c', 'cp -a .check "$0"; rm -r .check; cp -a "$0/.check" .', copy]);
  await repo.cli();
  expect(ran(repo)).toEqual(['test']);
  await repo.run(['sh', '-c', 'for file in .check/.state/cache-*/*; do [ -d "$file" ] || echo x >> "$file"; done']);
  expect((await repo.cli()).exitCode).toBe(0);
  expect(ran(repo)).toEqual(['test']);
  expect(fs.readdirSync(repo.path('.check/.state')).filter((name) => name.startsWith('cache-'))).toHaveLength(1);
});
