import { expect, test } from 'vitest';

import { VERSION } from '../../src/model/build.ts';
import { adopt, adoptedConfig, repoWith } from '../../test/support/adopt.ts';
import { ran } from '../../test/support/checks.ts';
import { expectExit } from '../../test/support/exit.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import type { Files } from '../../test/support/project.ts';
import { expectDebtIsHeld } from '../support/debt.ts';
import { npmTools } from '../support/provision.ts';
import { pipProject, uvProject } from '../support/python.ts';
import { alternates } from './tools.ts';

const depending = (...names: string[]) => ({
  type: 'module',
  devDependencies: { checkride: VERSION, ...Object.fromEntries(names.map((name) => [name, '*'])) },
});

const ESLINT_CONFIG = { 'eslint.config.js': "export default [{ rules: { 'no-var': 'error' } }];\n" };
const TWO_LINTERS = { ...ESLINT_CONFIG, '.gitignore': 'node_modules\n', '.oxlintrc.json': {} };

test('old errors under ESLint as the second linter are grandfathered, and fix mends them', async () => {
  const files = { ...TWO_LINTERS, 'src/a.js': 'var old = 1;\nexport { old };\n' };
  const repo = repoWith({ lint: 'oxlint . --fix && eslint . --fix --cache' }, files, depending('oxlint', 'eslint'))
    .link(['oxlint'])
    .link(['eslint'], await alternates('current'))
    .commit();
  await expectDebtIsHeld(repo, {
    check: 'lint-eslint',
    tool: 'eslint',
    added: { 'src/b.js': '\nvar young = 2;\nexport { young };\n' },
    reported: 'src/b.js:2:1 no-var',
    fixed: { 'src/a.js': 'export const old = 1;\n' },
    broken: [{ 'eslint.config.js': 'export default [{ rules: { unknown: 2 } }];\n' }],
  });
  expectExit(await repo.cli(['fix', '--only', 'lint']), 0);
  expectExit(await repo.cli(['--only', 'lint']), 0);
  expect(ran(repo)).toEqual(['lint', 'lint-eslint']);
});

test('with no script, a second linter is adopted when it has a config and is a dependency', async () => {
  const both = await adoptedConfig(repoWith({}, TWO_LINTERS, depending('oxlint', 'eslint')));
  expect(both.checks).toEqual({ lint: 'oxlint', 'lint-eslint': 'eslint' });
  expect((await adoptedConfig(repoWith({}, TWO_LINTERS, depending('oxlint')))).checks).toEqual({ lint: 'oxlint' });
});

test.runIf(IS_LONG_RUN)("each of a Python project's tools gets a check, with a baseline and the cache", async (t) => {
  const tools = ['black==26.12.0', 'isort==9.0.2', 'flake8==7.5.0', 'pylint==4.2.2', 'pyright==1.1.414', 'ty==1.5.0'];
  const faulty = 'import sys\nimport os\nx: int = ( "a" )\n';
  const demo = await uvProject(t, { 'old.py': faulty }, tools);
  const names = ['types', 'format', 'lint', 'types-ty', 'format-isort', 'lint-pylint'];
  const each = (key: string) => names.map((name) => demo.check(name)[key]);
  expectExit(await demo.cli(['init', '--baseline']), 0);
  expectExit(await demo.cli([]), 0);
  expectExit(await demo.cli([]), 0);
  expect(each('adapter')).toEqual(['pyright', 'black', 'flake8', 'ty', 'isort', 'pylint']);
  expect([each('cached'), each('baselined').map(Boolean)]).toEqual([names.map(() => true), names.map(() => true)]);
  expectExit(await demo.write({ 'demo.py': faulty }).cli([]), 1);
  expect(each('ok')).toEqual(names.map(() => false));
});

test.each<[string, Files, object]>([
  ['ultracite check', { 'biome.jsonc': {} }, { format: 'biome', lint: { use: 'biome', args: ['check', '.'] } }],
  [
    'npx ultracite@latest fix --unsafe src',
    { 'biome.json': {} },
    { format: { use: 'biome', args: ['src'] }, lint: { use: 'biome', args: ['check', 'src'] } },
  ],
  [
    'ultracite check --type-aware src',
    { 'oxlint.config.ts': '' },
    { format: { use: 'oxfmt', args: ['src'] }, lint: { use: 'oxlint', args: ['--type-aware', 'src'] } },
  ],
  [
    'ultracite check',
    ESLINT_CONFIG,
    {
      format: 'prettier',
      lint: 'eslint',
      'lint-stylelint': { use: 'stylelint', args: ['--allow-empty-input', '**/*.{css,scss,less}'] },
    },
  ],
])('"%s" is adopted as the tools that it runs', async (check, files, checks) => {
  expect((await adoptedConfig(repoWith({ check }, files, depending('stylelint')))).checks).toEqual(checks);
});

const ULTRACITE = {
  ultracite: '7.12.2',
  '@biomejs/biome': '2.6.12',
  eslint: '10.17.0',
  oxfmt: '0.85.0',
  oxlint: '1.100.0',
  prettier: '3.10.3',
  stylelint: '17.16.0',
};

test.runIf(IS_LONG_RUN).each<[string, Files]>([
  ['Biome', { 'biome.jsonc': { formatter: { indentStyle: 'space' }, files: { includes: ['src/**'] } } }],
  ['oxlint', { '.oxlintrc.json': { rules: { 'no-debugger': 'error' } }, '.oxfmtrc.json': {} }],
  [
    'ESLint',
    {
      'eslint.config.js': 'export default [{ rules: { "no-debugger": "error" } }];\n',
      '.stylelintrc.json': { rules: { 'block-no-empty': true } },
    },
  ],
])('our verdict is that of "ultracite check" over %s', async (_name, files) => {
  const names = Object.keys(ULTRACITE);
  const repo = repoWith(
    { check: 'ultracite check src' },
    { '.gitignore': 'node_modules\n', ...files },
    depending(...names),
  )
    .link(names, await npmTools(ULTRACITE))
    .commit();
  expectExit(await repo.cli(['init']), 0);
  const faults: [Files, boolean][] = [
    [{ 'src/a.js': 'export const two = 2;\n' }, false],
    [{ 'src/a.js': 'export   const two = 2;\n' }, true],
    [{ 'src/a.js': 'debugger;\n' }, true],
    [{ 'src/a.js': '', 'src/a.css': 'a {\n}\n' }, '.stylelintrc.json' in files],
  ];
  for (const [fault, isRed] of faults) {
    const theirs = await repo.write(fault).run(['npm', 'run', 'check']);
    expect(theirs.exitCode !== 0, theirs.stdout + theirs.stderr).toBe(isRed);
    expectExit(await repo.cli([]), isRed ? 1 : 0);
  }
});

test('a syntax error is red where a Makefile runs flake8, and Black and pyright have only their tables', async (t) => {
  const repo = await pipProject(t, ['black==26.12.0', 'flake8==7.5.0', 'pyright==1.1.414'], {
    'pyproject.toml': '[project]\nname = "demo"\nversion = "0.1.0"\n[tool.black]\n[tool.pyright]\n',
    '.flake8': '[flake8]\nmax-line-length = 88\n',
    Makefile: 'lint:\n\tflake8 src\n',
    'src/demo.py': 'ONE = 1\n',
  });
  await adopt(repo, '--baseline');

  repo.write({ 'src/demo.py': 'def one(:\n' });
  expectExit(await repo.cli(['--strict']), 1);
  const failed = repo.json('.check/summary.json').checks.filter(({ ok }) => !ok);
  expect(failed.map(({ adapter }) => adapter)).toEqual(expect.arrayContaining(['flake8', 'pyright']));
});
