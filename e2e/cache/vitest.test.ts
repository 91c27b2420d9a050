import { spawn } from 'node:child_process';
import { once } from 'node:events';

import { afterEach, describe, expect, test, vi } from 'vitest';

import { listed, serve, travel } from '../../test/support/cache.ts';
import { executed } from '../../test/support/checks.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { type Files, Project, project, tempDir } from '../../test/support/project.ts';
import { mustRun, npmTools } from '../support/provision.ts';

const VERSIONS = IS_LONG_RUN ? ['5.1.2', '4.1.12', '3.2.7'] : ['5.1.2'];
/** Spelled out, it would apply to this file. */
const PRAGMA = ['@vitest', 'environment'].join('-');
const ONLY = ['--only', 'test'];

afterEach(() => vi.useRealTimers());

const testOf = (body: string, imports = '') =>
  `import fs from 'node:fs';\nimport { expect, inject, test, vi } from 'vitest';\n${imports}\ntest('holds', async () => { ${body} });\n`;
const isGood = (from: string) => testOf("expect(value).toBe('good')", `import value from '${from}';`);
const [GOOD, BAD] = ["export default 'good';\n", "export default 'bad';\n"];

async function suite(version: string, files: Files, config = '{}', more: Record<string, string> = {}) {
  const packages = { vitest: version, '@vitest/coverage-v8': version, ...more };
  const modules = version === VERSIONS[0] && Object.keys(more).length === 0 ? undefined : await npmTools(packages);
  const repo = project({
    '.gitignore': 'node_modules\ndist\n.next\n',
    'package.json': { name: 'sample', version: '1.2.3', type: 'module' },
    'checkride.config.json': { checks: { test: 'vitest' } },
    'vitest.config.js': `import fs from 'node:fs';\nexport default ${config};\n`,
    ...files,
  });
  const install = (place: Project) => place.link(Object.keys(packages), modules);
  return Object.assign(install(repo).commit(), { install });
}

const rerun = async (repo: Project) => Object.keys((await listed(repo, 'test', ...ONLY)).test_files?.run ?? {});
const coverageOf = (repo: Project) => repo.json('.check/coverage/coverage-summary.json');
const failedIn = (stderr: string) => [...new Set(stderr.match(/(?<=^ {2})\w+(?=\.test\.[jt]s)/gm))].toSorted();

/** Each test file depends on something in its own way. The second item breaks it. */
const WAYS: Record<string, [files: Files, fault: Files]> = {
  imported: [
    { 'imported.test.ts': isGood('./src/a.ts'), 'src/a.ts': "export { default } from './b.ts';", 'src/b.ts': GOOD },
    { 'src/b.ts': BAD },
  ],
  computed: [
    {
      'computed.test.ts': testOf(
        "const name = 'c'; expect((await import(/* @vite-ignore */ './src/' + name + '.ts')).default).toBe('good')",
      ),
      'src/c.ts': GOOD,
    },
    { 'src/c.ts': BAD },
  ],
  raw: [{ 'raw.test.ts': isGood('./raw.txt?raw'), 'raw.txt': 'good' }, { 'raw.txt': 'bad' }],
  read: [
    { 'read.test.ts': testOf("expect(fs.readFileSync('../outside', 'utf8')).toBe('good')"), '../outside': 'good' },
    { '../outside': 'bad' },
  ],
  shadowed: [{ 'shadowed.test.ts': isGood('./lib/helpers'), 'lib/helpers/index.ts': GOOD }, { 'lib/helpers.ts': BAD }],
  mocked: [
    {
      'mocked.test.ts': testOf(
        'expect(value()).toBeUndefined()',
        "import value from './src/real.ts';\nvi.mock('./src/real.ts');",
      ),
      'src/real.ts': 'export default () => 1;',
    },
    { 'src/__mocks__/real.ts': 'export default () => 2;' },
  ],
  snapshot: [
    {
      'snapshot.test.ts': testOf('expect(1).toMatchSnapshot()'),
      '__snapshots__/snapshot.test.ts.snap': 'exports[`holds 1`] = `1`;\n',
    },
    { '__snapshots__/snapshot.test.ts.snap': 'exports[`holds 1`] = `2`;\n' },
  ],
  patched: [
    {
      'patched.test.ts': isGood('dep'),
      'node_modules/dep/package.json': { type: 'module', exports: './a.js' },
      'node_modules/dep/a.js': GOOD,
    },
    { 'node_modules/dep/a.js': BAD },
  ],
  spawned: [
    {
      'spawned.test.ts': testOf(
        "execFileSync(process.execPath, ['src/cli.ts'])",
        "import { execFileSync } from 'node:child_process';",
      ),
      'src/cli.ts': '',
    },
    { 'src/cli.ts': 'process.exit(1);' },
  ],
};

const SHARED_CONFIG = `{
  plugins: [{ name: 'p', resolveId: (id) => (id === 'virtual:p' ? '\\0p' : null), load: (id) => (id === '\\0p' ? fs.readFileSync('plugin.txt', 'utf8') : null) }],
  test: { ...(await import('./options.js')).default, globalSetup: './global.js', setupFiles: './setup.js' },
}`;

describe.each(VERSIONS)('under vitest %s', (version) => {
  test('a change reruns the test files that it reaches, and no others', async () => {
    const variable = testOf(
      "expect([process.env.CODEX_API_KEY, process.env.npm_package_version]).toEqual(['key', '1.2.3'])",
    );
    const files = Object.assign({ 'variable.test.ts': variable }, ...Object.values(WAYS).map(([own]) => own));
    // vitest 3 lists the directory of its config, so any new name there is a change.
    const names = version.startsWith('3') ? { 'README.md': '', 'dist/a': '', '.next/a': '' } : {};
    const repo = await suite(version, { ...files, ...names });
    repo.env.CODEX_API_KEY = 'key';
    expect((await repo.cli(ONLY)).stderr).toMatch(/^✓ test .* 10 files ran, 0 reused/m);

    repo.write({ 'README.md': '# A\n', 'dist/helpers.js': '', '.next/a.js': '', 'src/unused.ts': '' }).commit();
    await repo.cli(ONLY, { env: { SSH_AUTH_SOCK: '/new' } });
    expect(repo.check('test')).toMatchObject({ cached: true, test_files: { ran: 0, reused: 10 } });

    const broken: string[] = [];
    for (const [name, [, fault]] of Object.entries(WAYS)) {
      broken.push(name);
      expect(await rerun(repo.write(fault))).toEqual(broken.toSorted().map((each) => `${each}.test.ts`));
    }
    expect((await repo.cli([...ONLY, '--list'])).stderr).toContain('  imported.test.ts: src/b.ts changed\n');
    const { exitCode } = await repo.cli(ONLY);
    const failed = repo
      .json('.check/test.json')
      .testResults.filter(({ status }: { status: string }) => status === 'failed');
    expect([exitCode, failed.length, repo.check('test').test_files]).toEqual([1, 9, { ran: 9, reused: 1 }]);
    repo.env.CODEX_API_KEY = 'other';
    expect(await rerun(repo)).toContain('variable.test.ts');
  });

  test("what Vite's own process reads reruns every file", async () => {
    const shared = {
      'plugin.txt': GOOD,
      'options.js': 'export default {};',
      'global.js':
        "import fs from 'node:fs';\nexport default ({ provide }) => provide('a', fs.readFileSync('global.txt', 'utf8'));",
      'global.txt': 'good',
      'setup.js': '',
      'pages/a.js': '',
    };
    const a = testOf(
      "expect([value, inject('a'), Object.keys(import.meta.glob('./pages/*.js')).length]).toEqual(['good', 'good', 1])",
      "import value from 'virtual:p';",
    );
    const repo = await suite(version, { ...shared, 'a.test.js': a, 'b.test.js': isGood('virtual:p') }, SHARED_CONFIG);
    expect(await repo.cli(ONLY)).toMatchObject({ exitCode: 0 });
    for (const file of [...Object.keys(shared).slice(0, -1), 'pages/b.js', '.env']) {
      expect(await rerun(repo), file).toEqual([]);
      expect(await rerun(repo.write({ [file]: '// Edited.\n' })), file).toEqual(['a.test.js', 'b.test.js']);
      repo.remove(file).write(shared);
    }
  });

  test('merged coverage equals a whole run, here and in a new worktree', async () => {
    const sign =
      'export function sign(n: number) {\n  if (n > 0) {\n    return 1;\n  }\n  const below = n < 0;\n  const value = below ? -1 : 0;\n  return value;\n}\n';
    const calling = (argument: number) => testOf(`sign(${argument})`, "import { sign } from './src/sign.ts';");
    const coverage = { enabled: true, include: ['src/**'], thresholds: { lines: 80 } };
    const files = {
      'src/sign.ts': sign,
      'src/unused.ts': 'export const a = 1;\n',
      'a.test.ts': calling(1),
      'b.test.ts': calling(-1),
    };
    const repo = await suite(version, files, JSON.stringify({ test: { coverage } }));
    expect(await repo.cli(ONLY)).toMatchObject({ exitCode: 0 });
    const first = coverageOf(repo);

    const other = new Project(tempDir('a longer name'));
    repo.git('worktree', 'add', '--quiet', '--detach', other.dir);
    await repo.install(other).cli(ONLY);
    expect([executed(other), coverageOf(other).total]).toEqual([[], first.total]);
    expect(other.read('.check/test.json')).not.toContain(repo.dir);

    expect((await other.write({ 'b.test.ts': calling(2) }).cli(ONLY)).stderr).toMatch(
      /1 file ran, 1 reused[^]*Coverage for lines/,
    );
    const merged = coverageOf(other);
    await other.cli([...ONLY, '--no-cache']);
    expect(merged).toEqual(coverageOf(other));
    await other.write({ 'b.test.ts': calling(-1) }).cli(ONLY);
    expect([executed(other), coverageOf(other).total]).toEqual([[], first.total]);

    const { stderr } = await repo.write({ 'src/new.ts': 'export const a = 1;\nexport const b = 2;\n' }).cli(ONLY);
    expect(stderr).toMatch(/0 files ran, 2 reused[^]*Coverage for lines/);
  });

  test('where files are not isolated, the suite is one unit', async () => {
    const files = { 'a.test.js': isGood('./a.js'), 'b.test.js': testOf(''), 'a.js': GOOD };
    const repo = await suite(version, files, '{ test: { isolate: false } }');
    await repo.cli(ONLY);
    expect((await listed(repo, 'test')).action).toBe('cached');
    await repo.write({ 'a.js': `${GOOD}export const b = 1;\n` }).cli(ONLY);
    expect([repo.json('.check/test.json').numPassedTests, repo.check('test').test_files]).toEqual([2, undefined]);
  });

  // vitest 3 itself cannot load supertest in a VM pool.
  test.each(IS_LONG_RUN ? ['forks', 'threads', ...(version.startsWith('3') ? [] : ['vmForks'])] : ['threads'])(
    'suites with jsdom and supertest keep their cache in the pool %s',
    async (pool) => {
      const files = {
        'dom.test.js': `// ${PRAGMA} jsdom\n${testOf("expect(document.createElement('p').tagName).toBe('P')")}`,
        'http.test.js': testOf(
          "await request(http.createServer((_, response) => response.end(value))).get('/').expect('good')",
          "import http from 'node:http';\nimport request from 'supertest';\nimport value from './a.js';",
        ),
        'a.js': GOOD,
      };
      const repo = await suite(version, files, `{ test: { pool: '${pool}' } }`, {
        jsdom: '26.1.0',
        supertest: '7.1.4',
      });
      expect(await repo.cli(ONLY)).toMatchObject({ exitCode: 0 });
      expect(await listed(repo, 'test')).toMatchObject({ action: 'cached' });
      expect(await listed(repo.write({ 'a.js': BAD }), 'test')).toMatchObject({ reason: 'a.js changed' });
    },
  );
});

test("--no-cache does not use vitest's own cache of modules, which misses a new file that wins an import", async () => {
  const [files, fault] = WAYS.shadowed;
  const repo = await suite(VERSIONS[0], files);
  await mustRun(repo, ['node_modules/.bin/vitest', 'run']);
  expect((await repo.write(fault).cli([...ONLY, '--no-cache'])).exitCode).toBe(1);
});

test('a test that skips itself while a service is down runs again, and makes only itself unknown', async () => {
  const { port, close } = await serve();
  await close();
  const service = `import { test } from 'vitest';\nconst isUp = await fetch('http://127.0.0.1:${port}').then(() => true, () => false);\ntest.runIf(isUp)('fails', () => { throw new Error('up'); });\n`;
  const repo = await suite(VERSIONS[0], { 'service.test.js': service, 'plain.test.js': testOf('') });
  expect((await repo.cli(ONLY)).exitCode).toBe(0);
  expect((await listed(repo, 'test')).test_files).toEqual({
    run: { 'service.test.js': `it connected to port ${port}` },
    reused: 1,
  });
  await serve(port);
  expect((await repo.cli(ONLY)).exitCode).toBe(1);
});

test('a test that fails twice and then passes is named as flaky and not stored, and a pass lasts an hour', async () => {
  // Whether another process is alive stands in for chance: it is no input.
  const other = spawn('sleep', ['600']);
  const flaky = testOf(`expect(() => process.kill(${other.pid}, 0)).toThrow()`);
  const repo = await suite(VERSIONS[0], { 'flaky.test.js': flaky, 'plain.test.js': testOf('') });
  expect([(await repo.cli(ONLY)).exitCode, (await repo.cli(ONLY)).exitCode]).toEqual([1, 1]);
  other.kill();
  await once(other, 'exit');
  expect(await repo.cli(ONLY)).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('flaky.test.js is flaky'),
  });
  expect([repo.check('test').flaky, await rerun(repo)]).toEqual([['flaky.test.js'], ['flaky.test.js']]);
  travel(3_700_000);
  expect((await listed(repo, 'test')).test_files.run['plain.test.js']).toBe('its last pass is over an hour old');
});

test('a suite that passes once its config is mended is not flaky', async () => {
  const repo = await suite(VERSIONS[0], { 'a.test.js': testOf('') }, '{');
  expect((await repo.cli(ONLY)).exitCode).toBe(1);
  await repo.write({ 'vitest.config.js': 'export default {};' }).cli(ONLY);
  expect([repo.check('test').ok, repo.check('test').flaky]).toEqual([true, undefined]);
});

test('--changed follows a test into its child, leaves out an old failure, and never passes on nothing', async () => {
  const repo = await suite(VERSIONS[0], { ...WAYS.spawned[0], 'old.test.js': testOf('throw 1') });
  const changed = [...ONLY, '--changed', '--base', 'HEAD'];
  await repo.cli(ONLY);
  expect(failedIn((await repo.write(WAYS.spawned[1]).cli(changed)).stderr)).toEqual(['spawned']);
  await repo.commit().write({ 'notes.md': '' }).cli(changed);
  expect(repo.check('test')).toMatchObject({ skipped: true, reason: 'no change affects it' });
});

test('after an error outside any test, each file that ran is counted, and none is reused', async () => {
  const stray = testOf("void Promise.reject(new Error('Stray')); await new Promise((done) => setTimeout(done, 20))");
  const repo = await suite(VERSIONS[0], { 'calm.test.ts': testOf(''), 'stray.test.ts': stray });
  for (const run of ['first', 'second']) {
    expect((await repo.cli(ONLY)).exitCode, run).toBe(1);
    expect(repo.check('test').test_files, run).toEqual({ ran: 2, reused: 0 });
  }
});
