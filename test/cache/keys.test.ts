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

async function warmed(place: Project) {
  place.env.PATH = `${place.path('bin')}:/usr/bin:/bin`;
  await place.cli();
  await place.cli();
  expect(ran(place)).toEqual(['test (cached)']);
  return place;
}

const reasonFor = async (place: Project, name = 'test') =>
  JSON.parse((await place.cli(['--list', '--json'])).stdout).checks.find(
    (check: { name: string }) => check.name === name,
  ).reason;

afterEach(() => vi.useRealTimers());

describe('a test runs again, and --list says why, after', () => {
  test.each<[string, (place: Project) => unknown]>([
    ['data.txt changed', (place) => place.write({ 'data.txt': 'edited' })],
    [
      'data.txt changed',
      (place) => {
        const { atime, mtime } = fs.statSync(place.path('data.txt'));
        fs.utimesSync(place.write({ 'data.txt': 'two' }).path('data.txt'), atime, mtime);
      },
    ],
    ['data.txt changed', (place) => fs.chmodSync(place.path('data.txt'), 0o755)],
    ['data.txt was removed', (place) => place.remove('data.txt')],
    ['new/file was added', (place) => place.write({ 'new/file': '' })],
    ['link was added', (place) => fs.symlinkSync('nowhere', place.path('link'))],
    ['.env was added', (place) => place.write({ '.env': 'A=1' })],
    ['the installed dependencies changed', (place) => place.write({ 'node_modules/@scope/other/package.json': {} })],
    ['HEAD moved', (place) => place.commit()],
    ['HEAD moved', (place) => place.git('switch', '--quiet', '--create', 'other')],
    ['.git/info/exclude changed', (place) => place.write({ '.git/info/exclude': 'more\n' })],
    ['the variable DATABASE_URL changed', (place) => (place.env.DATABASE_URL = 'secret-value')],
    ['its last pass is over an hour old', () => vi.useFakeTimers({ now: Date.now() + 3_700_000, toFake: ['Date'] })],
  ])('%s (%#)', async (reason, change) => {
    const place = await warmed(testProject());
    change(place);
    expect(await reasonFor(place)).toContain(reason);
    await place.cli();
    expect(ran(place)).toEqual(['test']);
    expect((await place.run(['grep', '-r', 'secret-value', '.check'])).exitCode).toBe(1);
  });

  test('a change in what a link leads to, outside the project', async () => {
    const outside = project({ file: '1', 'package/index.js': '1' });
    const place = testProject();
    fs.symlinkSync(outside.path('file'), place.path('linked'));
    fs.symlinkSync(outside.path('package'), place.path('node_modules/linked'));
    await warmed(place);
    for (const file of ['file', 'package/index.js']) {
      outside.write({ [file]: '2' });
      await place.cli();
      expect(ran(place)).toEqual(['test']);
    }
  });

  test('a change elsewhere in the repository of a project below its root', async () => {
    const outer = project({ 'common/config.json': {} });
    fs.cpSync(testProject().remove('.git').dir, outer.path('app'), { recursive: true });
    const place = await warmed(new Project(outer.commit().path('app')));
    outer.write({ 'common/config.json': { strict: true } });
    expect(await reasonFor(place)).toBe('../common/config.json changed');
  });
});

describe('it still hits', () => {
  test('after a touch, an edit that was undone, tool litter and a change of launcher, and restores the artifact', async () => {
    const place = await warmed(testProject('echo "output $npm_lifecycle_event$CLAUDECODE"'));
    await place.write({ 'data.txt': 'two' }).cli();
    place.write({
      'data.txt': 'one',
      'coverage/lcov.info': '',
      'node_modules/.vite/x': '',
      '.check/test.stdout.txt': 'tampered',
    });
    const PATH = `${place.path('node_modules/.bin')}:/tmp/yarn--1-0.5:${place.env.PATH}`;
    const { stderr } = await place.cli([], {
      env: { PATH, npm_lifecycle_event: 'check', CLAUDECODE: '1', TERM: 'other' },
    });
    expect(stderr).toMatch(/^✓ test .* cached .*\]$/m);
    expect(place.json('.check/summary.json').checks_run).toBe(1);
    expect(place.read('.check/test.stdout.txt')).toBe('output \n');
  });

  test('once cacheIgnore names a log folder, which a hint suggests after three misses', async () => {
    const place = await warmed(testProject());
    const outputs = [];
    for (const line of ['1', '2', '3'])
      outputs.push(
        (await place.write({ 'logs/dev/server.log': line }).cli()).stderr.includes('"cacheIgnore": ["logs"]'),
      );
    expect(outputs).toEqual([false, false, true]);
    await place.write({ 'checkride.config.json': { cacheIgnore: ['logs'], checks: { links: false } } }).cli();
    await place.write({ 'logs/dev/server.log': '4', 'logs/new.log': '' }).cli();
    expect(ran(place)).toEqual(['test (cached)']);
  });

  test('for a custom check, until one of its inputs changes', async () => {
    const place = projectWith(
      {
        with: sh('true', { inputs: ['src', '!src/*.md'] }),
        without: sh('true'),
        off: sh('true', { inputs: ['src'], cache: false }),
      },
      { 'src/a': '' },
    );
    await place.cli();
    await place.write({ other: '', 'src/notes.md': '' }).cli(['--skip', 'links']);
    expect(ran(place)).toEqual(['with (cached)', 'without', 'off']);
    await place.write({ 'src/b': '' }).cli(['--only', 'with']);
    expect(ran(place)).toEqual(['with']);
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
    const place = testProject(script);
    place.env.PATH = `${place.path('bin')}:/usr/bin:/bin`;
    await place.cli();
    await place.write({ 'data.txt': 'one' }).cli();
    expect(ran(place)).toEqual(['test']);
  });

  test('past the budget of ignored files', async () => {
    const place = await warmed(testProject());
    for (let index = 0; index < 10_001; index += 1) fs.mkdirSync(place.path(`logs/${index}`), { recursive: true });
    await place.cli();
    expect(await reasonFor(place)).toBe('logs is too large to watch');
  });
});

test('a later wave sees what an earlier one wrote', async () => {
  const place = projectWith(
    { write: sh('cp source copy', { order: 'first' }), read: sh('grep -q good copy', { inputs: ['copy'] }) },
    { source: 'good' },
  );
  expect((await place.cli()).exitCode).toBe(0);
  expect((await place.write({ source: 'bad' }).cli()).exitCode).toBe(1);
});

test('--no-cache runs afresh, and drops a stored pass that it contradicts', async () => {
  const place = await warmed(testProject('! grep -q broken node_modules/dep/package.json'));
  await place.cli(['--no-cache']);
  expect(ran(place)).toEqual(['test']);
  await place.write({ 'node_modules/dep/package.json': '{ "broken": true }' }).cli();
  expect(ran(place)).toEqual(['test (cached)']);
  expect([(await place.cli(['--no-cache'])).exitCode, (await place.cli()).exitCode]).toEqual([1, 1]);
});

test('a cache that was copied, even to the same path, or that is corrupt, is ignored', async () => {
  const place = await warmed(testProject());
  const copy = tempDir();
  await place.run(['sh', '-c', 'cp -a .check "$0"; rm -r .check; cp -a "$0/.check" .', copy]);
  await place.cli();
  expect(ran(place)).toEqual(['test']);
  await place.run(['sh', '-c', 'for file in .check/.state/cache-*/*; do [ -d "$file" ] || echo x >> "$file"; done']);
  expect((await place.cli()).exitCode).toBe(0);
  expect(ran(place)).toEqual(['test']);
  expect(fs.readdirSync(place.path('.check/.state')).filter((name) => name.startsWith('cache-'))).toHaveLength(1);
});
