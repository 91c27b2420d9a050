import { expect, test } from 'vitest';

import { buildPlan } from '../../src/plan/build.ts';
import { resolveRunPaths } from '../../src/project/run-paths.ts';
import { projectWith, ran, sh } from '../support/checks.ts';
import { cleanEnv, type Project, project } from '../support/project.ts';

const OPT_IN = ['format', 'dupes', 'health', 'prose', 'review', 'security', 'build', 'pack', 'smoke', 'mutation'];

/** Every opt-in slot of `OPT_IN` has a tool to detect here. */
const library = () =>
  project({
    'package.json': { name: 'a', version: '1.0.0', exports: './a.js', scripts: { build: 'true' } },
    'package-lock.json': {},
    '.prettierrc': {},
    'fallow.toml': '',
    '.vale.ini': '',
    '.prosecheck/config.json': {},
    'stryker.config.json': {},
  });

async function planned(place: Project, args: string[] = []): Promise<string[]> {
  const { checks } = JSON.parse((await place.cli(['--list', '--json', ...args])).stdout);
  return checks.flatMap(({ name, action }: { name: string; action: string }) => (action === 'skip' ? [] : [name]));
}

test('an opt-in slot joins by --include, --only, --all or the config, and never by detection', async () => {
  const place = library();
  expect(await planned(place)).toEqual(['dead']);
  expect(await planned(place, ['--include', 'smoke,build'])).toEqual(['dead', 'build', 'smoke']);
  expect(await planned(place, ['--only', 'health'])).toEqual(['health']);
  expect((await planned(place, ['--all'])).filter((name) => name !== 'dead')).toEqual(OPT_IN);
  place.write({ 'checkride.config.json': { checks: { format: 'prettier', mutation: { onRequest: true } } } });
  expect(await planned(place)).toEqual(['format', 'dead']);
});

test('the library bundle orders itself, whatever the order of the config', async () => {
  const names = ['mutation', 'snippets-dist', 'smoke', 'pack', 'attw', 'publint', 'build', 'snippets'];
  const checks = { mine: sh('true'), ...Object.fromEntries(names.map((name) => [name, {}])), dead: false };
  expect((await planned(library().write({ 'checkride.config.json': { checks } }))).join(' ')).toBe(
    'snippets build publint attw pack smoke snippets-dist mutation mine',
  );
});

test('a slot that is named as a tool is pointed out', async () => {
  const { exitCode, stderr } = await projectWith({ snippets: 'snippets-dist' }, { 'package.json': {} }).cli();
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('is a slot of its own: write "snippets-dist": {}')]);
});

test('--defaults fills only the slots that the config and detection leave empty', async () => {
  const checks = { types: sh('true'), lint: sh('false'), links: sh('false'), spell: sh('false') };
  const reviewer = project({ 'defaults.json': { checks } });
  const place = projectWith({ lint: sh('true'), spell: false }, { 'README.md': '# A\n' });
  expect((await place.cli(['--defaults', reviewer.path('defaults.json')])).exitCode).toBe(0);
  expect(Object.fromEntries(ran(place).map((name) => [name, place.check(name).origin]))).toEqual({
    types: 'defaults',
    lint: 'custom',
    links: 'built-in',
  });
});

test('fixArgs are the whole command line of a fix', async () => {
  const place = projectWith({ a: { command: 'touch', args: ['checked'], fixArgs: ['fixed'] } });
  expect((await place.cli(['fix'])).exitCode).toBe(0);
  expect([place.has('fixed'), place.has('checked')]).toEqual([true, false]);
});

test("doctor takes a reviewer's --base, and says whether a run would find it", async () => {
  const place = projectWith({ a: sh('true') }).commit();
  expect(await place.cli(['doctor', '--base', 'main'])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/✓ base +main/),
  });
  expect(await place.cli(['doctor'], { env: { CHECKRIDE_BASE: 'absent' } })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Cannot find the base "absent"'),
  });
});

test('the summary says what ran, how and why, and has no field that does not apply', async () => {
  const place = projectWith({ slow: sh('sleep 5', { timeout: 0.1 }) }, { 'package.json': {}, '.oxlintrc.json': {} });
  place.write({ '.gitignore': 'node_modules\n', 'a.js': 'export {};\n' }).link(['oxlint']).commit();
  await place.cli(['--base', 'main']);
  const sha = place.git('rev-parse', 'HEAD').trim();
  expect(place.json('.check/summary.json')).toEqual({
    schema_version: 1,
    timestamp: expect.stringMatching(/^\d{4}-.*Z$/),
    ok: false,
    checks_run: 2,
    total_duration_ms: expect.any(Number),
    run: { partial: false },
    git: { head: sha, dirty: false, base: { ref: 'main', sha } },
    checks: expect.any(Array),
  });
  expect(place.check('lint')).toEqual({
    name: 'lint',
    adapter: 'oxlint',
    description: expect.any(String),
    ok: true,
    exit_code: 0,
    duration_ms: expect.any(Number),
    output_file: 'lint.json',
    origin: 'detected',
    detected_by: '.oxlintrc.json',
    argv: expect.arrayContaining([expect.stringContaining('oxlint')]),
    pin_source: 'js-lockfile',
    tool_version: place.json('node_modules/oxlint/package.json').version,
    slot: 'lint',
    pack: 'ts',
    cwd: '.',
  });
  expect(place.check('slow')).toMatchObject({ exit_code: -1, reason: 'timed out after 0.1s' });
});

test.for([
  [{}, { dead: 600, mutation: 0, mine: 5 }],
  [{ timeout: 60 }, { dead: 60, mutation: 0, mine: 5 }],
])('with the config %j, the timeouts are %j', async ([config, expected]) => {
  const checks = { mutation: 'stryker', mine: sh('true', { timeout: 5 }) };
  const io = { cwd: library().write({ 'checkride.config.json': { ...config, checks } }).dir, env: cleanEnv() };
  const plan = await buildPlan(resolveRunPaths(io), io);
  expect(Object.fromEntries(plan.checks.map(({ name, timeout }) => [name, timeout]))).toMatchObject(expected);
});
