import { expect, test } from 'vitest';

import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { expectBaselined, expectGreen, expectRed } from '../../test/support/verdict.ts';
import { editUnseen, pipProject, PYPROJECT, SOURCE, TEST, uvProject } from '../support/python.ts';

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

const PRETTY = ['pytest==9.2.0', 'pytest-pretty==1.3.0'];
const PLUGINS = ['pytest==9.2.0', 'pytest-sugar==1.1.1', 'pytest-rich==0.3.0', 'pytest-xdist==3.9.0'];

test.for<[string, string[], string]>(
  [
    ['pytest-pretty', PRETTY, ''],
    ['pytest-sugar', PLUGINS, '--force-sugar'],
    ['pytest-rich', PLUGINS, '--rich'],
    ['pytest-xdist', PLUGINS, '-n 2'],
    ['pytest 6', ['pytest==6.2.5'], '--assert=plain'],
  ].filter((_, index) => index === 0 || IS_LONG_RUN),
)('the verdict is the same under %s', async ([, packages, options], t) => {
  const files = { 'pytest.ini': `[pytest]\naddopts = ${options}\n`, 'demo.py': SOURCE, 'test_demo.py': TEST };
  const demo = await pipProject(t, packages, files);
  await expectGreen(demo, 'test');
  await expectRed(demo.write({ 'demo.py': SOURCE.replace('2', '3') }), 'test', 'test_demo.py:5 failed test_double');
  expect(demo.check('test').reason).toBeUndefined();
  const exits = 'import pytest\n\ndef test_a():\n    pytest.exit("enough", returncode=0)\n';
  await expectRed(demo.write({ 'demo.py': SOURCE, 'test_exit.py': exits }), 'test');
  await expectRed(demo.remove('test_exit.py').write({ 'test_demo.py': '' }), 'test', 'ran no test');
});

test.runIf(IS_LONG_RUN)('tests do not see the plugin that records them, and cannot end the run unseen', async (t) => {
  const sees = `import os\n\ndef test_a():\n    assert os.environ["PYTHONPATH"] == "lib"\n    assert "PYTEST_PLUGINS" not in os.environ\n`;
  const demo = await pipProject(t, PRETTY, { 'pytest.ini': '', 'test_a.py': sees });
  demo.env.PYTHONPATH = 'lib';
  await expectGreen(demo, 'test');
  const subtests = 'def test_b(subtests):\n    with subtests.test(i=1):\n        assert False\n';
  await expectRed(demo.write({ 'test_b.py': subtests }), 'test', 'test_b.py:3 failed test_b');
  await expectRed(
    demo.write({ 'test_b.py': 'import os\n\ndef test_b():\n    os._exit(0)\n' }),
    'test',
    'stopped before',
  );
});
