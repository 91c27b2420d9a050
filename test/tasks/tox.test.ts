import { describe, expect, test } from 'vitest';

import { TOX_INI } from '../support/task-samples.ts';
import { readTasks } from '../support/tasks.ts';

describe('the tox reader', () => {
  test('gives one task for a matrix, and one for each other environment', () => {
    const { texts, task } = readTasks('tox', { 'api/tox.ini': TOX_INI });
    expect(texts).toEqual({
      test: ['python gen.py', "pytest -k 'a or b' --level=2 tests"],
      lint: ['python gen.py', "flake8 src tests '*.py'"],
      types: ['mypy ../src || true'],
      docs: ['sphinx-build . out'],
    });
    expect(task('test')).toMatchObject({
      isDefault: true,
      requirements: ['Django>=5', '-r dev.txt', '-e .[fast,cli]', '--group test'],
    });
    expect(task('docs')).toMatchObject({ isDefault: false, lines: [{ directory: 'api/docs', env: { LEVEL: '2' } }] });
    expect(task('test')?.start).toBeUndefined();
  });

  const INI = '[testenv]\ncommands = pytest {toxinidir}/t {envtmpdir}\n';
  const COMMANDS =
    'commands = [["pytest", "{tox_root}/t", { replace = "posargs", default = ["{envtmpdir}"], extend = true }]]\n';
  test.each([
    ['tox.ini', INI.replaceAll('\n', '\r\n')],
    ['setup.cfg', `[tox:tox]\nenvlist = py{38,312}\n${INI}`],
    ['pyproject.toml', `[tool.tox]\nlegacy_tox_ini = """\n${INI}"""`],
    ['pyproject.toml', `[tool.tox.env_run_base]\n${COMMANDS}`],
    ['tox.toml', `env_list = ["3.12", "3.13"]\n[env_run_base]\n${COMMANDS}`],
  ])('reads %s (%#)', (file, text) => {
    expect(readTasks('tox', { [file]: text }).texts).toEqual({ test: ['pytest ./t ${envtmpdir}'] });
  });

  test.each(['tox.ini', 'setup.cfg', 'pyproject.toml'])('finds no task in a %s for other tools', (file) => {
    expect(readTasks('tox', { [file]: '[flake8]\nmax-line-length = 100\n' }).tasks).toEqual([]);
  });

  test('ends a reference to itself, and refuses a broken file', () => {
    const read = (text: string) => readTasks('tox', { 'tox.ini': text });
    expect(read('[testenv]\ncommands = a {[testenv]commands}').texts.test).toEqual(['a a ${commands}']);
    expect(() => read('[testenv]\nnonsense')).toThrow('tox.ini:2');
    expect(() => read('[testenv]\ncommands = a "b')).toThrow('Fix its quotes');
    expect(() => read(`[tox]\nenvlist = ${'{a,b}'.repeat(40)}`)).toThrow('too much text');
  });

  test.each([
    ['tox', ['test', 'lint']],
    ['tox -e py', ['test', 'lint']],
    ['tox -e ${matrix_env}', ['test', 'lint']],
    ['tox -elint', ['lint']],
    ['tox run -e py311-django4,docs -- -x', ['test', 'docs']],
    ['tox p -e py314', ['test']],
    ['tox r -m static', ['lint', 'types']],
    ['tox -f django5', ['test']],
    ['tox -e other', undefined],
    ['tox --notest', undefined],
    ['tox list', undefined],
  ])('understands `%s`', (command, names) => {
    expect(readTasks('tox', { 'tox.ini': TOX_INI }).selected(command)).toEqual(names);
  });
});
