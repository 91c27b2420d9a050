import { expect, test } from 'vitest';

import { type Files, project } from '../support/project.ts';
import { expectGreen, expectRed } from '../support/verdict.ts';

const PYPROJECT = '[project]\nname = "demo"\n\n[tool.ruff]\n';
const RUFF = '#!/bin/sh\necho "[]"\n';

const lock = (table: string, group: string) =>
  `[[package]]\nname = "demo"\nsource = { editable = "." }\n\n[package.${table}]\n${group} = [{ name = "ruff" }]\n\n[[package]]\nname = "ruff"\nversion = "0.16.9"\n`;

const installed = (version: string, at = '.venv'): Files => ({
  [`${at}/bin/ruff`]: RUFF,
  [`${at}/pyvenv.cfg`]: '',
  [`${at}/lib/python3.13/site-packages/ruff-${version}.dist-info/RECORD`]: '',
});

/** A copy is on `PATH` too, which a pin must never fall through to. */
function pinned(files: Files) {
  const demo = project({ 'pyproject.toml': PYPROJECT, '.gitignore': '.venv\nelsewhere\n', ...files }).commit();
  demo.env = { PATH: `${project({ ruff: RUFF }).dir}:/usr/bin:/bin` };
  return demo;
}

test.for([
  ['dev-dependencies', 'dev', /uv sync --locked$/m],
  ['dev-dependencies', 'lint', 'uv sync --locked --group lint'],
  ['optional-dependencies', 'tools', 'uv sync --locked --extra tools'],
] as const)(
  'a locked tool in %s %s that is not installed fails with its install command',
  async ([table, group, command]) => {
    expect(await expectRed(pinned({ 'uv.lock': lock(table, group) }), 'lint', command)).toContain(
      'uv.lock pins ruff 0.16.9',
    );
  },
);

test('an environment behind the lock fails until it is synced', async () => {
  const demo = pinned({ 'uv.lock': lock('dev-dependencies', 'dev').replaceAll('\n', '\r\n'), ...installed('0.15.0') });
  await expectRed(demo, 'lint', 'but 0.15.0 is installed');
  demo.remove('.venv').write(installed('0.16.9'));
  expect(await expectGreen(demo, 'lint')).toMatchObject({ pin_source: 'uv-lock', tool_version: '0.16.9' });
  expect((await expectGreen(demo, 'lint')).cached).toBe(true);
  await expectRed(demo.remove('.venv/bin/ruff'), 'lint', 'it is not installed');
});

test('UV_PROJECT_ENVIRONMENT moves the environment', async () => {
  const demo = pinned({ 'uv.lock': lock('dev-dependencies', 'dev'), ...installed('0.16.9', 'elsewhere') });
  demo.env.UV_PROJECT_ENVIRONMENT = 'elsewhere';
  expect((await expectGreen(demo, 'lint')).argv[0]).toBe(demo.path('elsewhere/bin/ruff'));
});

test('a .venv without a lock comes before PATH, and is no pin', async () => {
  const demo = pinned(installed('0.16.9'));
  expect(await expectGreen(demo, 'lint')).toMatchObject({
    pin_source: 'path',
    argv: expect.arrayContaining([demo.path('.venv/bin/ruff')]),
  });
  await expectRed(demo.write({ 'checkride.config.json': { requirePins: true } }), 'lint', 'nothing pins ruff');
});

test.for<[string, Files, Record<string, string>]>([
  [
    'Poetry',
    { 'pyproject.toml': '[tool.poetry.group.dev.dependencies]\nruff = "*"\nblack = "*"\npytest = "*"\n' },
    { format: 'black', lint: 'ruff', test: 'pytest' },
  ],
  [
    'requirements',
    { 'setup.py': '', 'requirements-dev.txt': 'MyPy>=1\r\npytest-cov\r\nruff\r\n' },
    { types: 'mypy', format: 'ruff', lint: 'ruff' },
  ],
  ['setup.cfg', { 'setup.cfg': '\uFEFF[mypy]\nfiles = src\n\n[tool:pytest]\n' }, { types: 'mypy', test: 'pytest' }],
])('detects the tools of a project that uses %s', async ([, files, expected]) => {
  const { stdout } = await project(files).cli(['--json'], { env: { PATH: '/nonexistent' } });
  const checks: { name: string; adapter: string; pack?: string }[] = JSON.parse(stdout).checks;
  expect(
    Object.fromEntries(checks.filter(({ pack }) => pack === 'python').map(({ name, adapter }) => [name, adapter])),
  ).toEqual(expected);
});

test.for<[string, Files]>([
  ['.env', {}],
  ['elsewhere', { '.venv': 'elsewhere\n' }],
])('an environment in %s is found', async ([name, files]) => {
  const demo = pinned({ ...installed('0.16.9', name), ...files });
  expect((await expectGreen(demo, 'lint')).argv[0]).toBe(demo.path(`${name}/bin/ruff`));
});
