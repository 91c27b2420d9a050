import fs from 'node:fs';

import { describe, expect, test } from 'vitest';

import { listed, serve, symlink } from '../support/cache.ts';
import { executed, projectWith, sh } from '../support/checks.ts';
import { type Files, type Project, REPO_ROOT } from '../support/project.ts';

const PRELUDE = `
import assert from 'node:assert';
import cp from 'node:child_process';
import fs, { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import { Worker } from 'node:worker_threads';
const require = createRequire(import.meta.url);
const good = (value) => assert.match(String(value), /good/);
`;

const FILES = {
  '.gitignore': 'node_modules\nout\n',
  'data/a.txt': 'good',
  'child.cjs': "require('node:assert').match(require('node:fs').readFileSync('data/a.txt', 'utf8'), /good/);",
  'node_modules/dep/package.json': { exports: './good.js' },
  'node_modules/dep/good.js': "module.exports = 'good';",
  'node_modules/dep/bad.js': "module.exports = 'bad';",
  '../outside.txt': 'good',
};

/** A project whose one check is a script, with no `inputs`. */
function scripted(script: string, files: Files = {}, entry: object = { command: 'node', args: ['check.mjs'] }) {
  return projectWith({ links: false, probe: entry }, { ...FILES, 'check.mjs': PRELUDE + script, ...files }).commit();
}

const reasonOf = async (repo: Project) => (await listed(repo, 'probe')).reason;
const BAD = { 'data/a.txt': 'bad' };

describe('a script is cached until a change to what it met through', () => {
  test.each<[string, string, Files | ((repo: Project) => unknown), Files?]>([
    ['a named import of fs', "good(readFileSync('data/a.txt'))", BAD],
    ['a promise and a URL', "good(await fs.promises.readFile(new URL('data/a.txt', import.meta.url)))", BAD],
    ['a stream', "good(await fs.createReadStream('data/a.txt').toArray())", BAD],
    ['a descriptor', "good(fs.readFileSync(fs.openSync('data/a.txt')))", BAD],
    ['a blob', "good(await (await fs.openAsBlob('data/a.txt')).text())", BAD],
    ['a size', "assert.equal(fs.statSync('data/a.txt').size, 4)", BAD],
    [
      'a copy',
      "const to = fs.mkdtempSync(os.tmpdir() + '/c'); fs.cpSync('data', to, { recursive: true }); good(readFileSync(to + '/a.txt')); fs.rmSync(to, { recursive: true })",
      BAD,
    ],
    [
      'a link that it made',
      "const to = fs.mkdtempSync(os.tmpdir() + '/l'); fs.symlinkSync(process.cwd() + '/data', to + '/d'); good(readFileSync(to + '/d/a.txt')); fs.rmSync(to, { recursive: true })",
      BAD,
    ],
    ['another working directory', "process.chdir('data'); good(readFileSync('a.txt'))", BAD],
    ['a file outside the repository', "good(readFileSync('../outside.txt'))", { '../outside.txt': 'bad' }],
    ['an absent file', "assert(!fs.existsSync('out/flag'))", { 'out/flag': '' }],
    ['a listing', "assert.equal(fs.readdirSync('data').length, 1)", { 'data/b': '' }],
    [
      'a deep listing',
      "assert.equal(fs.readdirSync('data', { recursive: true }).length, 3)",
      { 'data/deep/c': '' },
      { 'data/deep/b': '' },
    ],
    [
      'a glob',
      "assert.equal(fs.globSync('data/**/*.txt').length, 1)",
      { 'data/deep/c.txt': '' },
      { 'data/deep/b': '' },
    ],
    [
      'a patched dependency',
      "good((await import('dep')).default)",
      { 'node_modules/dep/good.js': "module.exports = 'bad';" },
    ],
    ["a dependency's exports", "good(require('dep'))", { 'node_modules/dep/package.json': { exports: './bad.js' } }],
    [
      'a require that a new file wins',
      "good(require('./lib'))",
      { 'lib.js': '' },
      { 'lib/index.js': "module.exports = 'good';" },
    ],
    ['an import that failed', "await assert.rejects(import('./out/local.mjs'))", { 'out/local.mjs': '' }],
    [
      'a link that leads elsewhere',
      "good((await import('./out/link.cjs')).default)",
      (repo) => symlink(repo, '../node_modules/dep/bad.js', 'out/link.cjs'),
    ],
    [
      'a module, after it registered a loader',
      "require('node:module').register('data:text/javascript,'); good((await import('./a.mjs')).default)",
      { 'a.mjs': "export default 'bad';" },
      { 'a.mjs': "export default 'good';" },
    ],
    ['a variable', 'assert(!process.env.GAUGE)', (repo) => (repo.env.GAUGE = '1')],
    [
      'the list of variables',
      "assert(!JSON.stringify(process.env).includes('GAUGE'))",
      (repo) => (repo.env.GAUGE = '1'),
    ],
    [
      'an env file',
      "process.loadEnvFile('data/a.env'); good(process.env.A)",
      { 'data/a.env': 'A=bad' },
      { 'data/a.env': 'A=good' },
    ],
    ['a child', "assert.equal(cp.spawnSync(process.execPath, ['child.cjs'], { env: {} }).status, 0)", BAD],
    ['a child of a shell', "cp.execSync('echo && A=1 node child.cjs')", BAD],
    ['a fork', "assert.equal(await new Promise((done) => cp.fork('child.cjs').on('exit', done)), 0)", BAD],
    [
      "a child's variable",
      "cp.execFileSync('node', ['-e', 'process.exit(+!!process.env.GAUGE)'])",
      (repo) => (repo.env.GAUGE = '1'),
    ],
    ['a thread', "new Worker('./child.cjs')", BAD],
    ['a thread with settings of its own', "new Worker('./child.cjs', { execArgv: [], env: {} })", BAD],
    ['a thread with variables of its own', "new Worker('./child.cjs', { env: {} })", BAD],
    ["Node's test runner", "cp.execSync('node --test')", { 'b.test.cjs': 'throw 1;' }, { 'a.test.cjs': '' }],
  ])('%s', async (_, script, change, files) => {
    const repo = symlink(scripted(script, files), '../node_modules/dep/good.js', 'out/link.cjs');
    expect(await repo.cli()).toMatchObject({ exitCode: 0 });
    repo.write({ 'notes.md': '', 'out/other': '' }).commit().env.SSH_AUTH_SOCK = script.includes('JSON')
      ? undefined
      : '/new';
    expect(await reasonOf(repo)).toBe('nothing that it reads has changed');
    if (typeof change === 'function') change(repo);
    else repo.write(change);
    expect((await repo.cli()).exitCode).toBe(1);
  });
});

describe('a script always runs, and --list says why, when', () => {
  test.each([
    ['it started cat', "cp.spawnSync('cat', ['data/a.txt'])"],
    ['it started sh', "cp.execSync('node child.cjs < data/a.txt')"],
    ['it started sh', "cp.execSync('NODE_OPTIONS= node child.cjs')"],
    ['it started node, which could not be watched', "cp.execFileSync('node', ['--version'])"],
    ['it used node:sqlite', "await import('node:sqlite')"],
    ['it used node:sqlite', "require('node:module').register('data:text/javascript,'); await import('node:sqlite')"],
    [
      'it had a native bundler or compiler read files',
      `require('${REPO_ROOT}/node_modules/esbuild').buildSync({ entryPoints: ['child.cjs'], write: false })`,
    ],
    ['data/a.txt changed while it ran', "fs.writeFileSync('data/a.txt', readFileSync('data/a.txt') + '!')"],
    ['data/a.txt changed while it ran', "readFileSync('data/a.txt'); fs.rmSync('data/a.txt')"],
  ])('%s (%#)', async (reason, script) => {
    const repo = scripted(script);
    expect(await repo.cli()).toMatchObject({ exitCode: 0 });
    expect(await reasonOf(repo)).toBe(reason);
  });

  test('it is not Node', async () => {
    const repo = scripted('', {}, sh('grep -q good data/a.txt'));
    await repo.cli();
    expect(await reasonOf(repo)).toBe('it runs sh, which the cache cannot see into');
  });

  test('it tried a service that was down', async () => {
    const { port, close } = await serve();
    await close();
    const repo = scripted(`await fetch('http://127.0.0.1:${port}').then(() => process.exit(1), () => {})`);
    expect((await repo.cli()).exitCode).toBe(0);
    expect(await reasonOf(repo)).toBe(`it connected to port ${port}`);
    await serve(port);
    expect((await repo.cli()).exitCode).toBe(1);
  });
});

test('its own server and temporary files are no inputs, and it sees nothing of the probe', async () => {
  const repo = scripted(`
    const server = require('node:http').createServer((_, response) => response.end('good')).listen(0);
    const directory = await fs.promises.mkdtemp(os.tmpdir() + '/own');
    fs.writeFileSync(directory + '/a', await (await fetch('http://localhost:' + server.address().port)).text());
    good(readFileSync(directory + '/' + fs.readdirSync(directory)[0]));
    fs.rmSync(directory, { recursive: true });
    server.close().closeAllConnections();
    assert.deepEqual([process.env.NODE_OPTIONS, process.env.CHECKRIDE_PROBE, process.execArgv], ['--no-warnings', undefined, []]);
    assert.equal(String(cp.execSync('node -p process.env.NODE_OPTIONS')), '--no-warnings\\n');
    assert.equal(fs.readFileSync.name, 'readFileSync');
    assert.equal(await require('node:util').promisify(fs.exists)('data'), true);
    process.env.A = 1;
    assert.strictEqual(process.env.A, '1');
  `);
  repo.env.NODE_OPTIONS = '--no-warnings';
  expect(await repo.cli()).toMatchObject({ exitCode: 0 });
  expect(await reasonOf(repo)).toBe('nothing that it reads has changed');
});

test('a script that the probe would break runs without it', async () => {
  const repo = scripted("new Worker('', { eval: true, workerData: process.env })");
  expect(await repo.cli()).toMatchObject({ exitCode: 0 });
});

test('a generator is reused only while its files are there, unchanged', async () => {
  const generate = { command: 'node', args: ['check.mjs'] };
  const use = sh('grep -q good out/deep/a && grep -q good node_modules/.made/a', { needs: ['generate'] });
  const script = `for (const to of ['out/deep', 'node_modules/.made']) {
    fs.rmSync(to, { recursive: true, force: true });
    fs.mkdirSync(to, { recursive: true });
    fs.writeFileSync(to + '/a', readFileSync('data/a.txt'));
  }`;
  const repo = scripted(script, {
    'checkride.config.json': { checks: { links: false, generate, use } },
    'node_modules/.made/a': '',
  });
  const runs = [];
  for (const change of [
    {},
    {},
    { 'out/deep/a': 'bad' },
    { 'out/deep/stray': '' },
    { 'node_modules/.made/a': 'bad' },
    {},
  ]) {
    expect((await repo.write(change).cli()).exitCode).toBe(0);
    runs.push(executed(repo).includes('generate'));
  }
  expect(runs).toEqual([true, false, true, true, true, false]);
});

test('a file that is written again with the same bytes keeps no check from being stored', async () => {
  const checks = { probe: { command: 'node', args: ['check.mjs'], order: 'any' } };
  const repo = scripted("fs.writeFileSync('a.md', readFileSync('a.md'))", {
    'checkride.config.json': { checks },
    'a.md': '',
  });
  await repo.cli();
  await repo.cli();
  expect(executed(repo)).toEqual([]);
  expect(fs.statSync(repo.path('a.md')).mtimeMs).toBeGreaterThan(fs.statSync(repo.path('check.mjs')).mtimeMs);
});
