import fs from 'node:fs';
import path from 'node:path';

import { expect, test, type TestContext } from 'vitest';

import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { type Files, Project, project } from '../../test/support/project.ts';
import { expectBaselined, expectGreen, expectRed } from '../../test/support/verdict.ts';
import { miseTools } from '../support/mise.ts';
import { mustRun, provisionOnce, TOOL_CACHE } from '../support/provision.ts';

const TOOLS = ['ruff==0.16.9', 'mypy==2.5.0', 'basedpyright==1.40.2', 'pytest==9.2.0', 'pytest-cov==7.1.0'];
const PYPROJECT = `[project]\nname = "demo"\nversion = "0.1.0"\nrequires-python = ">=3.13"\n\n[dependency-groups]\ndev = ${JSON.stringify(TOOLS)}\n`;
const SOURCE = 'def double(n: int) -> int:\n    return n * 2\n';
const TEST = 'from demo import double\n\n\ndef test_double() -> None:\n    assert double(3) == 6\n';

/** A project with a real `uv.lock`, whose `.venv` is a link to one that uv synced. */
async function uvProject(context: TestContext, files: Files = {}) {
  const { onPath } = await miseTools(context, { uv: '0.12.21', python: '3.13.15' });
  const synced = await provisionOnce(path.join(TOOL_CACHE, `uv-${TOOLS.join('-')}`), async (empty) => {
    await mustRun(
      new Project(empty).write({ 'pyproject.toml': PYPROJECT }),
      ['uv', 'sync', '--no-python-downloads', '--no-cache'],
      { env: onPath },
    );
  });
  const demo = project({
    'pyproject.toml': PYPROJECT,
    'uv.lock': fs.readFileSync(path.join(synced, 'uv.lock')),
    '.gitignore': '.venv\n',
    'demo.py': SOURCE,
    'test_demo.py': TEST,
    ...files,
  });
  fs.symlinkSync(path.join(synced, '.venv'), demo.path('.venv'));
  return demo.commit();
}

/** An edit of the same size that keeps the file's time, as one made within a second of the last seems to. */
function editUnseen(demo: Project, source: string) {
  const { atime, mtime } = fs.statSync(demo.path('demo.py'));
  fs.utimesSync(demo.write({ 'demo.py': source }).path('demo.py'), atime, mtime);
  return demo;
}

test('a uv project is detected, passes with its locked tools, and is left as it was', async (t) => {
  const demo = await uvProject(t);
  const { exitCode, stderr } = await demo.cli(['--strict']);
  expect(exitCode, stderr).toBe(0);
  expect(['types', 'format', 'lint', 'test'].map((name) => demo.check(name))).toMatchObject([
    { adapter: 'mypy', pin_source: 'uv-lock', tool_version: '2.5.0' },
    { adapter: 'ruff', pin_source: 'uv-lock', tool_version: '0.16.9' },
    { adapter: 'ruff', pin_source: 'uv-lock' },
    { adapter: 'pytest', pin_source: 'uv-lock' },
  ]);
  expect(demo.git('status', '--porcelain', '--ignored')).toBe('!! .check/\n!! .venv\n');

  demo.write({ 'other.ts': '(', 'other.go': '(', 'other.sh': '(' });
  expect((await demo.cli(['--no-cache', '--only', 'lint,format'])).exitCode).toBe(0);

  await expectRed(editUnseen(demo, SOURCE.replace('n * 2', '"n*2"')), 'types', 'demo.py:2:12 return-value');
  await expectRed(demo.write({ 'demo.py': 'def (\n' }), 'types', 'stopped mypy');
});

test('ruff reports, never edits in a check, joins the baseline and fixes', async (t) => {
  const source = `import os\n\n\n${SOURCE.replace('n * 2', 'n*2')}`;
  const demo = await uvProject(t, { 'ruff.toml': 'fix = true\n', 'demo.py': source });
  await expectRed(demo, 'lint', 'demo.py:1:8 F401');
  await expectRed(demo, 'format', 'demo.py format not formatted');
  expect(demo.read('demo.py')).toBe(source);
  await expectBaselined(demo, 'lint');
  await expectBaselined(demo, 'format');

  demo.write({ 'broken.py': 'def (\n' });
  await expectRed(demo, 'lint', 'a syntax error stopped ruff');
  await expectRed(demo, 'format', 'could not parse');
  await demo.remove('broken.py').cli(['fix']);
  expect(demo.read('demo.py')).toBe(SOURCE);
  await expectGreen(demo, 'lint');
  await expectGreen(demo, 'format');

  demo.write({ 'ruff.toml': 'include = ["nothing/*.py"]\n' });
  await expectRed(demo, 'lint', 'no Python file');
  await expectRed(demo, 'format', 'no Python file');
});

test('pytest fails on a failing test, an edit in the same second, an import error and no test', async (t) => {
  const demo = await uvProject(t, { 'pytest.ini': '[pytest]\naddopts = -qq\n' });
  await expectGreen(demo, 'test');
  await expectRed(
    editUnseen(demo, SOURCE.replace('2', '3')),
    'test',
    'test_demo.py:5 failed test_double: assert 9 == 6',
  );
  await expectRed(demo.remove('demo.py'), 'test', 'test_demo.py:1 error', 'stopped before');
  await expectRed(
    demo.write({ 'test_demo.py': 'import pytest\n\n@pytest.mark.skip\ndef test_a(): pass\n' }),
    'test',
    'ran no test',
  );
});

test('basedpyright is chosen by its table, and leaves its own baseline file alone', async (t) => {
  const demo = await uvProject(t, {
    'pyproject.toml': `${PYPROJECT}\n[tool.basedpyright]\n`,
    'demo.py': SOURCE.replace('n * 2', 'str(n)'),
  });
  await expectRed(demo, 'types', 'demo.py:2:12 reportReturnType');
  await demo.run([demo.path('.venv/bin/basedpyright'), '--writebaseline']);
  const own = demo.read('.basedpyright/baseline.json');
  expect(
    (await expectGreen(demo.write({ 'demo.py': SOURCE, 'other.ts': '(', 'other.go': '(' }), 'types')).adapter,
  ).toBe('basedpyright');
  expect(demo.read('.basedpyright/baseline.json')).toBe(own);
});

test('pytest runs every test whatever its config says, and is no pass when a test ends the run', async (t) => {
  const other = 'def test_other():\n    assert open("state").read() == "good"\n';
  const demo = await uvProject(t, {
    'pytest.ini': '[pytest]\naddopts = --lf --cov=demo\n',
    'test_other.py': other,
    state: 'bad',
  });
  await expectRed(demo, 'test', 'test_other');
  expect(demo.git('status', '--porcelain')).toBe('');
  await expectRed(demo.write({ state: 'good', 'demo.py': SOURCE.replace('2', '3') }), 'test', 'test_double');
  const exits = 'import pytest\n\ndef test_a():\n    pytest.exit("enough", returncode=0)\n';
  await expectRed(demo.write({ 'demo.py': SOURCE, 'test_exit.py': exits }), 'test', 'stopped before');
});

test('mypy installs no stubs, whatever its config says', async (t) => {
  const python = '#!/bin/sh\ncase "$*" in *"pip install"*) touch installed ;; *) exec .venv/bin/python "$@" ;; esac\n';
  const config = '[mypy]\ninstall_types = True\nnon_interactive = True\npython_executable = ./python\n';
  const demo = await uvProject(t, { 'mypy.ini': config, python, 'other.py': 'import yaml\n' });
  const { stderr } = await demo.cli(['--only', 'types']);
  expect(demo.has('installed')).toBe(false);
  expect(stderr).toContain('other.py:1:1 import-untyped');
});

test.runIf(IS_LONG_RUN)('basedpyright leaves a baseline file of another name alone', async (t) => {
  const demo = await uvProject(t, {
    'pyproject.toml': `${PYPROJECT}\n[tool.basedpyright]\nbaselineFile = "debt.json"\n`,
    'demo.py': SOURCE.replace('n * 2', 'str(n)'),
  });
  await demo.run([demo.path('.venv/bin/basedpyright'), '--writebaseline']);
  const own = demo.read('debt.json');
  await expectGreen(demo.write({ 'demo.py': SOURCE }), 'types');
  expect(demo.read('debt.json')).toBe(own);
});
