import { describe, expect, test } from 'vitest';

import { executed, projectWith, ran, sh } from '../support/checks.ts';
import { expectExit } from '../support/exit.ts';
import { type Project, project, tempDir } from '../support/project.ts';

const CONFIG = 'checkride.config.json';
const BASELINE = 'checkride.baseline.json';
const IGNORED = { '.gitignore': '*.out\nnode_modules\ngenerated\n' };

/** A check that adds its name to `log.out`. */
const logs = (name: string, options: object = {}) => sh(`echo ${name} >> log.out`, options);

/** A check with a finding for each line of a file. */
const reports = (file: string, options: object = {}) =>
  sh(`awk '{ print "${file}:" NR ":1: bad " $0 }' ${file} | grep . && exit 1; exit 0`, {
    findings: 'lines',
    ...options,
  });

async function logOf(place: Project, flags: string[] = []) {
  expectExit(await place.remove('log.out').cli(flags), 0);
  return place.read('log.out').trim().split('\n');
}

/** The file of each entry in the baseline. */
const recorded = (place: Project) => place.read(BASELINE).match(/\w\.txt/g);

describe('the config', () => {
  test.for<[object, string]>([
    [{ a: sh('true', { needs: ['generated'] }), generate: sh('true') }, 'which is no check. Did you mean "generate"?'],
    [{ a: sh('true', { needs: ['lint'] }), lint: false }, '"checks.a.needs" names "lint", but lint is false.'],
    [{ a: sh('true', { needs: ['build'] }) }, 'but no tool fills build.'],
    [{ a: sh('true', { needs: ['a'] }) }, '"checks.a.needs" makes a cycle: a → a.'],
    [
      { a: sh('true', { needs: ['b'] }), b: sh('true', { needs: ['c'] }), c: sh('true', { needs: ['b'] }) },
      '"checks.b.needs" makes a cycle: b → c → b.',
    ],
    [{ a: sh('true', { cwd: 'absent' }) }, '"checks.a.cwd" is "absent", which is not a directory in the project.'],
    [{ a: sh('true', { cwd: '..' }) }, '"checks.a.cwd" is "..", which is not a directory in the project.'],
    [{ a: sh('true', { cwd: CONFIG, needs: ['links'] }) }, 'which is not a directory in the project.'],
    [{ lint: sh('true', { slot: 'test' }) }, '"checks.lint" cannot fill the slot "test".'],
  ])('is refused: %j', async ([checks, message]) => {
    const { exitCode, stderr } = await projectWith(checks).cli();
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(stderr).toContain(CONFIG);
  });

  test("a plain name is the target's check, or else the root's", async () => {
    const targets = {
      web: { lang: 'ts', root: 'web', checks: { gen: sh('true'), 'a:b': sh('true', { needs: ['gen', 'build'] }) } },
      api: { lang: 'ts', root: 'api', checks: { own: sh('true', { needs: ['gen', 'web:a:b'] }) } },
    };
    const files = { 'web/package.json': {}, 'api/package.json': {} };
    const place = projectWith({ gen: sh('true'), build: sh('true') }, files, { targets });
    const { stdout, stderr } = await place.cli(['--list', '--json', '--only', 'api:own']);
    const listed = JSON.parse(stdout).checks.filter(({ action }) => action === 'run');
    expect(Object.fromEntries(listed.map(({ name, needs }) => [name, needs]))).toEqual({
      build: undefined,
      gen: undefined,
      'web:gen': undefined,
      'web:a:b': ['web:gen', 'build'],
      'api:own': ['gen', 'web:a:b'],
    });
    expect(stderr).toContain('(needs gen, web:a:b)');
  });

  test("--discover keeps a need on a check that it moves into the root's target", async () => {
    const files = { 'package.json': {}, 'a.js': '', 'api/go.mod': 'module api\n', 'api/a.go': '' };
    const place = projectWith({ lint: sh('true'), own: sh('true', { needs: ['lint'] }) }, files).commit();
    expect((await place.cli(['--list', '--discover'])).stderr).toMatch(/\(needs \S+:lint\)/);
  });
});

describe('a need', () => {
  const checks = {
    early: logs('early', { order: 'first', needs: ['middle'] }),
    middle: logs('middle', { order: 10, needs: ['late'] }),
    late: logs('late', { onRequest: true }),
    other: logs('other', { order: 'any' }),
  };

  test.for([[], ['--bail'], ['--changed'], ['--skip', 'links']])(
    'runs first, with the flags of case %#',
    async (flags) => {
      const place = projectWith(checks, IGNORED).commit();
      expect(await logOf(place, flags)).toEqual(['late', 'middle', 'early', 'other']);
      expect(ran(place).slice(0, 3)).toEqual(['late', 'middle', 'early']);
    },
  );

  test('follows --only, --skip and the gate', async () => {
    const place = projectWith(checks, IGNORED, { gate: { only: ['middle'] } }).commit();
    expect(await logOf(place, ['--only', 'early'])).toEqual(['late', 'middle', 'early']);
    expect(await logOf(place, ['--only', 'other'])).toEqual(['other']);
    expect(await logOf(place, ['--only', 'early', '--skip', 'middle'])).toEqual(['early']);
    await place.remove('log.out').cli(['gate'], { input: '{}' });
    expect(place.read('log.out')).toBe('late\nmiddle\n');
  });

  test('does not block when it skips itself', async () => {
    const needs = { a: sh('false', { detect: ['absent'] }), b: sh('exit 7', { skipExitCode: 7 }) };
    expect(await logOf(projectWith({ ...needs, c: logs('c', { needs: ['a', 'b'] }) }))).toEqual(['c']);
  });

  test('runs in full under --changed', async () => {
    const gen = { command: 'sh', args: ['-c', 'echo "gen$1" >> log.out', 'sh'], changedArgs: ['-narrowed'] };
    const place = projectWith({ gen, use: logs('use', { needs: ['gen'] }) }, IGNORED).commit();
    expect(await logOf(place, ['--changed'])).toEqual(['gen', 'use']);
    expect(await logOf(place, ['--changed', '--only', 'gen'])).toEqual(['gen-narrowed']);
  });

  test('may make the program and the directory of its dependent', async () => {
    const gen = sh('mkdir generated; printf "#!/bin/sh\\necho made > ../log.out" > generated/x; chmod +x generated/x');
    const place = projectWith({ gen, use: { command: './x', cwd: 'generated', needs: ['gen'] } }, IGNORED);
    expect(await logOf(place.commit())).toEqual(['made']);
  });

  test('that is missing is a problem for doctor, even on request', async () => {
    const place = projectWith({ gen: { command: 'absent-tool', onRequest: true }, a: sh('true', { needs: ['gen'] }) });
    const { checks: statuses } = JSON.parse((await place.cli(['doctor', '--json'])).stdout);
    expect(statuses).toContainEqual(expect.objectContaining({ name: 'gen', status: 'missing' }));
  });

  test('that --static-only cannot run takes its dependents with it', async () => {
    const place = projectWith({ gen: sh('true'), links: { needs: ['gen'] } }, { 'README.md': '' }).commit();
    const { stdout } = await place.cli(['--static-only', '--list', '--json', '--out', tempDir()]);
    expect(JSON.parse(stdout).checks).toContainEqual(
      expect.objectContaining({ name: 'links', reason: 'static-only: it needs gen, which cannot run' }),
    );
  });
});

test('the type checker sees what its need wrote, and is cached while that stays the same', async () => {
  const gen = sh(
    'mkdir -p generated node_modules/made; cp a.txt generated/a.ts; cp b.txt node_modules/made/index.d.ts',
    {
      inputs: ['a.txt', 'b.txt'],
    },
  );
  const [good, bad] = ['export declare const n: number;\n', 'export declare const n: string;\n'];
  const place = projectWith(
    { gen, types: { use: 'tsc', needs: ['gen'] }, links: false },
    {
      ...IGNORED,
      'package.json': {},
      'tsconfig.json': { compilerOptions: { module: 'preserve', lib: ['es5'], types: [] }, files: ['main.ts'] },
      'main.ts': "import * as a from './generated/a';\nimport * as b from 'made';\nexport const n = a.n * b.n;\n",
      'a.txt': good,
      'b.txt': good,
    },
  );
  const run = async (files = {}) => (await place.write(files).cli(['--only', 'types'])).exitCode;
  place.link(['typescript']).commit();
  expect([await run(), await run({ 'a.txt': bad }), await run({ 'a.txt': good })]).toEqual([0, 1, 0]);
  place.remove('generated');
  expect([await run(), ran(place)]).toEqual([0, ['gen', 'types (cached)']]);
  expect(await run({ 'b.txt': bad })).toBe(1);
});

test("a check that is no dependent never runs beside a need's writes", async () => {
  const checks = {
    gen: sh('echo half > made.out; sleep 0.1; echo whole > made.out', { order: 'any' }),
    use: sh('true', { order: 'any', needs: ['gen'] }),
    other: sh('grep whole made.out', { order: 'any', inputs: ['made.out'] }),
  };
  const place = projectWith(checks, IGNORED).commit();
  expectExit(await place.cli(), 0);
  expectExit(await place.cli(), 0);
  expect(executed(place)).toEqual(['gen', 'use']);
});

test('a failed need fails its dependents without running them, and every report leads with it', async () => {
  const names = Array.from({ length: 200 }, (_, index) => `use${index}`);
  const place = projectWith({
    lint: sh('false'),
    ...Object.fromEntries(names.map((name) => [name, logs(name, { needs: ['middle'] })])),
    middle: logs('middle', { needs: ['gen'] }),
    gen: sh('echo no schema; exit 1'),
  }).commit();
  const { exitCode, stderr } = await place.cli([], { env: { GITHUB_ACTIONS: 'true' } });
  expect([exitCode, place.has('log.out')]).toEqual([1, false]);
  expect(place.check('use7')).toMatchObject({
    ok: false,
    needs: ['middle'],
    reason: 'not run: it needs middle, and so gen, which failed',
    reason_code: 'need-failed',
    blocked_by: 'gen',
  });
  const blocked = 'middle, use0, use1, use2, use3 and 196 more';
  const report = stderr.slice(stderr.indexOf('\n\n'));
  expect(report).toMatch(/^\s+gen: .*\n {2}no schema\n/);
  expect(report).toContain(`not run until gen passes: ${blocked}`);
  expect(report).toContain('203 of 203 checks failed: lint, gen, and 201 that could not run');
  expect(report).not.toContain('use7');

  const triage = (await place.cli(['triage'])).stderr;
  expect(triage).toMatch(new RegExp(`^Likely root cause: gen[^]*also fails: ${blocked}[^]*on its own: lint`));
  const { reason } = JSON.parse((await place.cli(['gate'], { input: '{}' })).stdout);
  expect(reason).toMatch(/red \(lint, gen\)[^]*## gen[^]*196 more[^]*## lint/);
  expect(reason).not.toContain('use7');
});

test('each shard with a dependent runs the need, and the shards merge', async () => {
  const use = (order: string) => sh('test -f made.out', { order, needs: ['gen', 'quiet'] });
  const needs = { gen: sh('touch made.out'), quiet: sh('exit 7', { skipExitCode: 7 }) };
  const place = projectWith({ ...needs, a: use('any'), b: use('any'), links: false }, IGNORED).commit();
  const shards = tempDir('shards');
  for (const index of [1, 2, 3, 4])
    expectExit(await place.remove('made.out').cli(['--shard', `${index}/4`, '--out', `${shards}/${index}`]), 0);
  expect(place.has('made.out')).toBe(false);
  expectExit(await place.cli(['merge', shards]), 0);
  expect(ran(place)).toEqual(['gen', 'a', 'b']);
});

describe('the baseline', () => {
  const ALL = ['a.txt', 'b.txt', 'c.txt'];
  const withDebt = () =>
    projectWith(
      {
        gen: sh('test ! -f broken && cp b.txt b.out', { onRequest: true }),
        first: reports('a.txt', { onRequest: true }),
        second: reports('b.txt', { needs: ['first', 'gen'] }),
        third: reports('c.txt'),
      },
      { ...IGNORED, 'a.txt': 'one\n', 'b.txt': 'two\n', 'c.txt': 'three\n' },
    ).commit();

  test.for([['baseline'], ['init', '--baseline', '--yes']])('%j records a need and its dependents', async (command) => {
    const place = withDebt();
    expectExit(await place.cli(command), 0);
    expect(recorded(place)).toEqual(ALL);
    expectExit(await place.cli(), 0);
    await place.write({ 'a.txt': 'one\nnew\n' }).cli();
    expect(place.check('second').reason_code).toBe('need-failed');
  });

  test.for([['baseline'], ['init', '--baseline', '--yes']])(
    '%j records nothing behind a failed need',
    async (command) => {
      const place = withDebt().write({ broken: '' });
      const { exitCode, stderr } = await place.cli(command);
      expect([exitCode, stderr]).toEqual([1, expect.stringContaining('not run until gen passes: second')]);
      expect(recorded(place)).toEqual(['a.txt', 'c.txt']);
      expectExit(await place.remove('broken').cli(command), 0);
      expect(recorded(place)).toEqual(ALL);
    },
  );

  test('keeps the entries of a check whose need failed or was skipped', async () => {
    const place = withDebt();
    await place.cli(['baseline']);
    expectExit(await place.commit().write({ 'b.txt': '', broken: '' }).cli(), 1);
    expectExit(await place.cli(['--skip', 'gen']), 0);
    const { stderr } = await place.write({ 'b.txt': 'false\n' }).cli(['baseline', '--skip', 'gen']);
    expect(stderr).toContain('Not recording second');
    expectExit(await place.cli(['baseline', '--only', 'second', '--skip', 'gen']), 2);
    expect(place.git('diff', BASELINE)).toBe('');
  });

  test("--only records none of a need's findings", async () => {
    const place = withDebt();
    await place.cli(['baseline']);
    expectExit(await place.write({ 'a.txt': 'one\nnew\n' }).cli(['baseline', '--only', 'second']), 1);
    expect(recorded(place)).toEqual(ALL);
  });
});

test('fix runs what a fixer needs first, and not the fixer if that fails', async () => {
  const place = projectWith(
    {
      gen: sh('test ! -f broken && echo gen >> log.out'),
      lint: sh('false', { needs: ['gen'], fixArgs: ['-c', 'echo lint >> log.out'] }),
      format: sh('false', { fixArgs: ['-c', 'echo format >> log.out'] }),
    },
    IGNORED,
  ).commit();
  expectExit(await place.cli(['fix', '--dry-run']), 0);
  expect(place.has('log.out')).toBe(false);
  expect(await logOf(place, ['fix'])).toEqual(['gen', 'lint', 'format']);
  const { exitCode, stderr } = await place.remove('log.out').write({ broken: '' }).cli(['fix']);
  expect([exitCode, place.read('log.out')]).toEqual([1, 'format\n']);
  expect(stderr).toContain('not run: it needs gen, which failed');
});

describe('a custom check', () => {
  test('takes its program, inputs, findings and fix from its cwd', async () => {
    const own = { command: 'own', args: ['a.txt'], cwd: 'app', inputs: ['b.txt'], findings: 'lines', fixArgs: ['fix'] };
    const place = project({
      ...IGNORED,
      [CONFIG]: { targets: { web: { lang: 'ts', root: 'web', checks: { own } } } },
      'web/app/package.json': {},
      'web/app/node_modules/.bin/own':
        '#!/bin/sh\n[ $1 = fix ] && : > a.txt && exit\ngrep -Hn bad a.txt b.txt && exit 1\nexit 0\n',
      'web/app/a.txt': '',
      'web/app/b.txt': '',
    }).commit();
    const run = async (files = {}) => (await place.write(files).cli(['--only', 'own'])).stderr;
    await run();
    expect(await run({ 'web/b.txt': 'bad' })).toContain('1 cached');
    expect(await run({ 'web/app/b.txt': ' bad' })).toContain('web/app/b.txt:1');
    expect(await run({ 'web/app/b.txt': '', 'web/app/a.txt': ' bad' })).toContain('web/app/a.txt:1');
    expectExit(await place.cli(['fix']), 0);
    expect(place.read('web/app/a.txt')).toBe('');
  });

  test('is in the slot that it names', async () => {
    const place = projectWith(
      {
        styles: logs('styles', { slot: 'lint' }),
        site: logs('site', { slot: 'build', onRequest: true }),
        units: reports('a.txt', { slot: 'test', onRequest: true }),
      },
      { 'a.txt': 'one\n' },
    );
    expect(await logOf(place, ['--only', 'lint,build'])).toEqual(['styles']);
    expect(await logOf(place, ['--include', 'build'])).toEqual(['styles', 'site']);
    expect(place.check('site').slot).toBe('build');
    expect((await place.cli(['baseline', '--only', 'units'])).stderr).toContain('units cannot be grandfathered');
  });
});
