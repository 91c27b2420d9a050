import fs from 'node:fs';

import { describe, expect, test } from 'vitest';

import { adoptedConfig, repoWith } from '../../test/support/adopt.ts';
import { ran } from '../../test/support/checks.ts';
import { expectExit } from '../../test/support/exit.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import type { Files } from '../../test/support/project.ts';
import { expectGreen, expectRed } from '../../test/support/verdict.ts';
import { expectDebtIsHeld } from '../support/debt.ts';
import { expectGuardSays, repoUsing } from '../support/linters.ts';

const VERSIONS = { current: '5.0.1', flat: '1.2.3', legacy: '0.60.0' };
const loose = (name: string) => `export const ${name} = (left, right) => left == right;\n`;

const usingXo = (version: string, files: Files, manifest = {}) =>
  repoUsing({ xo: version }, { lint: 'xo --quiet' }, files, manifest);

// xo takes twenty seconds to install, and several to start.
describe.runIf(IS_LONG_RUN).each(Object.values(VERSIONS))('xo %s', (version) => {
  const config = version === VERSIONS.legacy ? 'xo.config.cjs' : 'xo.config.js';
  const exporting = (value: string) =>
    version === VERSIONS.legacy
      ? `module.exports = ${value};\n`
      : `const config = [${value}];\n\nexport default config;\n`;

  test('old findings are held, and nothing broken masks them', { timeout: 600_000 }, async () => {
    await expectDebtIsHeld(await usingXo(version, { 'src/a.js': loose('isSame'), 'src/b.js': loose('isEqual') }), {
      check: 'lint',
      tool: 'xo',
      added: { 'src/c.js': `\n${loose('isAlike')}` },
      reported: 'src/c.js:2:46',
      fixed: { 'src/a.js': loose('isSame').replace('==', '===') },
      broken: [{ [config]: 'not code(' }, { 'src/c.js': 'const = ' }, { [config]: exporting("{ignores: ['**']}") }],
    });
  });

  test('it fixes, keeps no cache of its own, and leaves our directories alone', { timeout: 600_000 }, async () => {
    const repo = await usingXo(version, {
      '.checkride/a.js': 'var a = "x"',
      'checkride.config.json': '{"checks": {"lint": {"use": "xo", "args": ["src", ".checkride"]}}}\n',
      'src/wait.ts': 'export const wait = (): number => 1;\n',
      'src/main.ts': "import {wait} from './wait.js';\n\nwait();\n",
      'tsconfig.json': { compilerOptions: { strict: true, module: 'nodenext' } },
    });
    if (version === VERSIONS.legacy) repo.remove('.checkride/a.js');
    await expectGreen(repo, 'lint');
    await expectGreen(repo, 'lint');
    expect(ran(repo)).toEqual(['lint (cached)']);
    expect(fs.readdirSync(repo.path('node_modules/.cache'))).toEqual([]);

    // xo's own cache would keep the result of the file that did not change.
    repo.write({
      'src/wait.ts': 'export const wait = async (): Promise<number> => 1;\n',
      'src/b.js': 'export const b = "b"\n',
    });
    await expectRed(repo, 'lint', /src\/main.ts:3:1 \S+no-floating-promises/, /src\/b.js:1:\d+ \S*quotes/);
    await repo.cli(['fix', '--only', 'lint']);
    expect(repo.read('src/b.js')).toBe("export const b = 'b';\n");
  });
});

test.runIf(IS_LONG_RUN)('a config that fixes, or hides clean files, changes no verdict', async () => {
  const repo = await usingXo(VERSIONS.legacy, {}, { xo: { fix: true, quiet: true } });
  await expectGreen(repo, 'lint');
  await expectRed(repo.write({ 'src/b.js': 'export const b = 1\n' }), 'lint', 'src/b.js:1:19 semi');
});

test.runIf(IS_LONG_RUN)("ESLint's suppressions hold, and as for xo itself a stale one is no failure", async () => {
  const suppressions = { 'src/a.js': { eqeqeq: { count: 1 }, 'no-var': { count: 1 } } };
  const files = { 'src/a.js': loose('isSame'), 'eslint-suppressions.json': suppressions };
  const repo = await repoUsing(
    { xo: VERSIONS.current },
    {},
    { ...files, 'checkride.config.json': { checks: { lint: { args: ['src'] } } } },
  );
  expectExit(await repo.run(['node_modules/.bin/xo', 'src']), 0);
  await expectGreen(repo, 'lint');
  await expectRed(repo.write({ 'src/a.js': loose('isSame') + loose('isEqual') }), 'lint', 'eqeqeq');
});

test.each<[string, Files]>([
  ['xo', {}],
  ['eslint', { 'eslint.config.js': 'export default [];\n' }],
])('%s gets the slot in a project that depends on xo and has %j', async (tool, files) => {
  const repo = repoWith({}, files);
  const manifest = repo.json('package.json');
  repo.write({
    'package.json': { ...manifest, devDependencies: { ...manifest.devDependencies, xo: '*', eslint: '*' } },
  });
  expect((await adoptedConfig(repo)).checks.lint).toBe(tool);
});

test("guard reads xo's config", async () => {
  const flat = "export default [{ prettier: true, space: 2, rules: { eqeqeq: 'error' } }];";
  const manifest = { xo: { extensions: ['vue'], ignores: ['made'], rules: {} } };
  await expectGuardSays([
    [['xo.config.js', flat, "'error'", "'off'"], 'rules.eqeqeq went from error to off'],
    [['xo.config.ts', flat, '[{', "[{ ignores: ['src'] }, {"], 'ignores now holds "src"'],
    [['xo.config.js', flat, 'true', "'compat'"], 'prettier was set to compat'],
    [['package.json', manifest, '"rules":{', '"rules":{"no-var":"off"'], 'rules.no-var was set to off'],
    [['package.json', manifest, '"vue"', ''], 'extensions lost "vue"'],
    [['package.json', { xo: [{ rules: {} }] }, '{}', '{"no-var":0}'], 'rules.no-var was set to 0'],
    [['.xo-config.json', manifest.xo, '"made"', '"made","src"'], 'ignores now holds "src"'],
    [['xo.config.js', flat, 'space: 2', 'space: 4, react: true, semicolon: false']],
  ]);
});
