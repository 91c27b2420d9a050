import { expect, test } from 'vitest';

import { ran, toolProject } from '../support/checks.ts';
import { blockIn } from '../support/docs.ts';
import { expectExit } from '../support/exit.ts';
import { guardAfter } from '../support/guard.ts';
import { BASELINE, compare, fixed, keysIn, linted } from '../support/legacy-repo.ts';
import { project } from '../support/project.ts';

const CONFIG = 'checkride.config.json';

const twoLinters = () =>
  linted(
    { 'src/a.js': compare('apple'), 'tools/b.js': `${compare('berry')}debugger;\n` },
    { lint: { use: 'oxlint', args: ['src'] }, scripts: { use: 'oxlint', args: ['tools'] } },
  ).commit();

test('a check of any name that uses a tool has findings, a baseline, the cache and fix', async () => {
  const repo = twoLinters();
  expect(expectExit(await repo.cli([]), 1)).toContain('tools/b.js:2');
  expect(repo.check('scripts')).toMatchObject({ adapter: 'oxlint', slot: 'lint', output_file: 'scripts.json' });

  expectExit(await repo.cli(['baseline', '--skip', 'scripts']), 0);
  expect(Object.keys(repo.json(BASELINE).checks)).toEqual(['lint']);
  expectExit(await repo.cli(['baseline', '--only', 'scripts']), 0);
  expectExit(await repo.cli([]), 0);
  expectExit(await repo.cli([]), 0);
  expect(ran(repo)).toEqual(['lint (cached)', 'scripts (cached)']);

  expect((await repo.cli(['fix', '--dry-run'])).stderr).toMatch(/scripts +oxlint +oxlint .*tools/);
  expectExit(await repo.write({ 'tools/b.js': `${fixed('berry')}debugger;\n` }).cli([]), 0);
  expect([keysIn(repo).length, keysIn(repo, 'scripts').length]).toEqual([1, 1]);
});

test("a slot's name selects every check in it", async () => {
  const repo = twoLinters();
  const selected = async (...flags: string[]) => (await repo.cli(['--no-cache', ...flags]), ran(repo));
  expect(await selected('--only', 'lint')).toEqual(['lint', 'scripts']);
  expect(await selected('--only', 'scripts')).toEqual(['scripts']);
  expect(await selected('--skip', 'lint')).toEqual([]);
  expect(await selected('--only', 'lint', '--skip', 'scripts')).toEqual(['lint']);
});

async function listed(config: object | string, ...flags: string[]) {
  const files = { 'package.json': {}, '.oxlintrc.json': {}, 'web/package.json': {}, [CONFIG]: config };
  const result = await project(files).cli(['--list', '--json', ...flags]);
  expectExit(result, 0);
  const checks: { name: string; adapter: string; action: string }[] = JSON.parse(result.stdout).checks;
  return checks
    .filter(({ name, action }) => action !== 'skip' && !/links|unclaimed/.test(name))
    .map(({ name, adapter }) => `${name} ${adapter}`);
}

test('the manual runs two linters', async () => {
  expect(await listed(blockIn('docs/configuration.md', '"lint-eslint"'), '--only', 'lint')).toEqual([
    'lint oxlint',
    'lint-eslint eslint',
  ]);
});

test("a target's slot selects the checks in it, and one that runs on request stays out", async () => {
  const checks = { lint: 'oxlint', second: 'eslint', slow: { use: 'eslint', onRequest: true } };
  const config = { targets: { web: { lang: 'ts', root: 'web', checks } } };
  expect(await listed(config, '--only', 'web:lint')).toEqual(['web:lint oxlint', 'web:second eslint']);
  expect(await listed(config, '--only', 'slow')).toEqual(['web:slow eslint']);
});

test('a tool with several jobs does the one in the name, or in "slot"', async () => {
  const checks = { lint: false, 'format-biome': 'biome', other: { use: 'biome', slot: 'lint' } };
  expect(await listed({ checks }, '--only', 'format')).toEqual(['format-biome biome']);
  expect(await listed({ checks }, '--only', 'lint')).toEqual(['other biome']);
});

test('a detected tool gives way only to a check that does all of its work', async () => {
  expect(await listed({ checks: { another: 'oxlint' } })).toEqual(['another oxlint']);
  expect(await listed({ checks: { another: { use: 'oxlint', args: ['a'] } } })).toEqual([
    'lint oxlint',
    'another oxlint',
  ]);
  expect(await listed({ checks: { another: { use: 'oxlint', onRequest: true } } })).toEqual(['lint oxlint']);
});

test.each([
  [{ another: { use: 'eslint9' } }, '"checks.another" names the unknown tool "eslint9". Did you mean "eslint"?'],
  [{ another: 'hadolint' }, 'names the unknown tool "hadolint"'],
  [{ another: { use: 'biome' } }, 'Set its "slot" to "format" or "lint"'],
  [{ another: { use: 'eslint', slot: 'test' } }, 'Set its "slot" to "lint"'],
  [{ lint: { use: 'biome', slot: 'format' } }, 'Give the check another name'],
  [{ another: { args: ['a'] } }, 'needs a "command", or a tool to "use"'],
])('%j is exit 2', async (checks, message) => {
  expect(expectExit(await project({ [CONFIG]: { checks } }).cli([]), 2)).toContain(message);
});

test('two test runs keep their coverage apart', async () => {
  const entry = { use: 'vitest', args: ['--coverage', '--coverage.reporter=json-summary'] };
  const repo = toolProject({ [CONFIG]: { checks: { test: entry, 'test-again': entry } } });
  expectExit(await repo.cli(['--only', 'test']), 0);
  for (const directory of ['.check', '.check/test-again.extras'])
    expect(repo.has(`${directory}/coverage/coverage-summary.json`)).toBe(true);
  expect((await repo.cli(['qa'])).stderr.match(/100% covered/g)).toHaveLength(2);
});

test('guard holds such a check as it does a slot, and follows a tool to another name', async () => {
  const config = (checks: object, rules = { eqeqeq: 'error' }) => ({
    'package.json': {},
    'eslint.config.js': `export default [{ rules: ${JSON.stringify(rules)} }];\n`,
    [CONFIG]: { checks },
  });
  const both = { lint: 'oxlint', 'lint-eslint': 'eslint' };
  const cases: [object, object, string[]][] = [
    [config(both), config({ lint: 'oxlint' }), ['lint-eslint no longer runs']],
    [config(both), config({ ...both, 'lint-eslint': { use: 'eslint', args: ['src'] } }), ['may check less']],
    [config(both), config(both, { eqeqeq: 'off' }), ['eqeqeq']],
    [
      config({ b: { use: 'biome', slot: 'lint' } }),
      config({ b: { use: 'biome', slot: 'format' } }),
      ['fills the slot'],
    ],
    [
      config({ lint: { use: 'biome', args: ['check'] } }),
      config({ lint: { use: 'biome', args: ['check', 'src'] } }),
      ['may check less'],
    ],
    [config({ lint: 'eslint' }), config(both), []],
    [config({ lint: 'oxlint', eslint: { command: 'eslint' } }), config(both), []],
  ];
  for (const [before, after, texts] of cases)
    expect(await guardAfter(before, after)).toEqual(texts.map((text) => expect.stringContaining(text)));
});
