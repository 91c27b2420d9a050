import fs from 'node:fs';

import { afterEach, describe, expect, test, vi } from 'vitest';

import { projectWith, ran, sh, until } from '../support/checks.ts';
import { type Files, Project, project, tempDir } from '../support/project.ts';

const READER = `
const fs = require('node:fs');
const read = (file) => (fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file, 'utf8') : '');
for (const file of ['data.txt', 'new/file', 'link', '.env', 'linked', 'node_modules/linked/index.js', '../common/config.json']) read(file);
void process.env.DATABASE_URL;
`;

/** A project whose test script reads a few files, and then runs `script`. */
function testProject(script = '', files: Files = {}, config = {}) {
  return project({
    '.gitignore': 'node_modules\nlogs\n.env\ncoverage\n',
    'package.json': { scripts: { test: 'node test.js' } },
    'checkride.config.json': { ...config, checks: { links: false, unclaimed: false } },
    // A stand-in for npm keeps these many runs quick.
    'bin/npm': `#!${process.execPath}\n${READER}${script}\n`,
    'node_modules/dep/package.json': {},
    'data.txt': 'one',
    ...files,
  }).commit();
}

/** A project with one analyser whose config is code, so that it may read any file. */
function analysedProject() {
  return project({
    '.gitignore': 'node_modules\nlogs\n',
    'checkride.config.json': { checks: { links: false, docs: 'markdownlint-cli2' } },
    '.markdownlint-cli2.cjs': "module.exports = { globs: ['*.md'] };\n",
    'README.md': '# Title\n',
  })
    .link(['markdownlint-cli2'])
    .commit();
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
    ['link was added', (repo) => fs.symlinkSync('data.txt', repo.path('link'))],
    ['.env was added', (repo) => repo.write({ '.env': 'A=1' })],
    ['the installed dependencies changed', (repo) => repo.write({ 'node_modules/@scope/other/package.json': {} })],
    ['.git/info/exclude changed', (repo) => repo.write({ '.git/info/exclude': 'more\n' })],
    ['the variable DATABASE_URL changed', (repo) => (repo.env.DATABASE_URL = 'secret-value')],
    ['its last pass is over an hour old', () => vi.useFakeTimers({ now: Date.now() + 3_700_000, toFake: ['Date'] })],
  ])('%s (%#)', async (reason, change) => {
    const repo = await warmed(testProject());
    change(repo);
    expect(await reasonFor(repo)).toContain(reason);
    await repo.cli();
    expect(ran(repo)).toEqual(['test']);
    expect((await repo.run(['grep', '-r', 'secret-value', '.check', '.git'])).exitCode).toBe(1);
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
  test('after a touch, an edit that was undone, a tool leaving files, a commit and a change of launcher, and restores the artifact', async () => {
    const repo = await warmed(
      testProject("console.log('output', process.env.npm_lifecycle_event, process.env.CLAUDECODE)"),
    );
    await repo.write({ 'data.txt': 'two' }).cli();
    repo.write({
      'data.txt': 'one',
      'coverage/lcov.info': '',
      'node_modules/.vite/x': '',
      '.check/test.stdout.txt': 'tampered',
    });
    repo.commit().git('switch', '--quiet', '--create', 'other');
    const PATH = `${repo.path('node_modules/.bin')}:/tmp/yarn--1-0.5:${repo.env.PATH}`;
    const { stderr } = await repo.cli([], {
      env: { PATH, npm_lifecycle_event: 'check', CLAUDECODE: '1', TERM: 'other' },
    });
    expect(stderr).toMatch(/^✓ test .* cached .*\]$/m);
    expect(repo.json('.check/summary.json').checks_run).toBe(1);
    expect(repo.read('.check/test.stdout.txt')).toBe('output test undefined\n');
  });

  test('once cacheIgnore names a log folder, which a hint suggests after three misses', async () => {
    const repo = analysedProject();
    await repo.cli();
    const outputs = [];
    for (const line of ['1', '2', '3'])
      outputs.push(
        (await repo.write({ 'logs/dev/server.log': line }).cli()).stderr.includes('"cacheIgnore": ["logs"]'),
      );
    expect(outputs).toEqual([false, false, true]);
    await repo.write({ 'checkride.config.json': { cacheIgnore: ['logs'], checks: { links: false } } }).cli();
    await repo.write({ 'logs/dev/server.log': '4', 'logs/new.log': '' }).cli();
    expect(ran(repo)).toEqual(['docs (cached)']);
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
    ['for a failed test', 'process.exit(1)'],
    ['for a tool that a signal killed', "process.kill(process.pid, 'SIGKILL')"],
    ['when a file is edited while its check runs', "fs.writeFileSync('data.txt', String(process.pid))"],
  ])('%s', async (_, script) => {
    const repo = testProject(script);
    repo.env.PATH = `${repo.path('bin')}:/usr/bin:/bin`;
    await repo.cli();
    await repo.write({ 'data.txt': 'one' }).cli();
    expect(ran(repo)).toEqual(['test']);
  });

  test('when someone else edits a file and puts it back while its check runs', async () => {
    const wait = "console.log('ready'); process.once('SIGUSR2', () => process.exit()); setInterval(() => {}, 99);";
    const marker = `${tempDir()}/pid`;
    const repo = testProject(`${wait} fs.writeFileSync(${JSON.stringify(marker)}, String(process.pid));`);
    repo.env.PATH = `${repo.path('bin')}:/usr/bin:/bin`;
    const run = repo.cli();
    await until(() => fs.existsSync(marker) && fs.readFileSync(marker, 'utf8'));
    repo.write({ 'data.txt': 'two' }).write({ 'data.txt': 'one' });
    process.kill(Number(fs.readFileSync(marker, 'utf8')), 'SIGUSR2');
    expect([(await run).exitCode, await reasonFor(repo)]).toEqual([0, 'data.txt changed while it ran']);
  });

  test('past the budget of ignored files, for a tool that may read them', async () => {
    const repo = analysedProject();
    for (let index = 0; index < 10_001; index += 1) fs.mkdirSync(repo.path(`logs/${index}`), { recursive: true });
    await repo.cli();
    expect(await reasonFor(repo, 'docs')).toBe('logs is too large to watch');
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
  const probe = sh('! grep -q broken other', { inputs: ['data.txt'] });
  const repo = projectWith({ links: false, probe }, { 'data.txt': '', other: '' });
  await repo.cli();
  await repo.cli(['--no-cache']);
  expect(ran(repo)).toEqual(['probe']);
  await repo.write({ other: 'broken' }).cli();
  expect(ran(repo)).toEqual(['probe (cached)']);
  expect([(await repo.cli(['--no-cache'])).exitCode, (await repo.cli()).exitCode]).toEqual([1, 1]);
});

test('a cache that was copied, even to the same path, or that is corrupt, is ignored', async () => {
  const repo = await warmed(testProject());
  const copy = tempDir();
  await repo.run(['sh', '-c', 'cp -a .check .git "$0"; rm -r .check .git; cp -a "$0/." .', copy]);
  await repo.cli();
  expect(ran(repo)).toEqual(['test']);
  const corrupt =
    'for file in .check/.state/cache-*/* .git/checkride-cache/*/*; do [ -d "$file" ] || echo x >> "$file"; done';
  await repo.run(['sh', '-c', corrupt]);
  expect((await repo.cli()).exitCode).toBe(0);
  expect(ran(repo)).toEqual(['test']);
});

test("where git's directory cannot be written, results stay in the output directory", async () => {
  const repo = await warmed(testProject().write({ '.git/checkride-cache': '' }));
  await repo.remove('.check').cli();
  expect(ran(repo)).toEqual(['test']);
});

test('two versions of Node each keep their results', async () => {
  const repo = await warmed(testProject());
  const version = vi.spyOn(process, 'version', 'get').mockReturnValue('v22.18.0');
  await warmed(repo);
  version.mockRestore();
  await repo.cli();
  expect(ran(repo)).toEqual(['test (cached)']);
});
