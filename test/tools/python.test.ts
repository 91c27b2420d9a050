import { describe, expect, test } from 'vitest';

import { detectAdapter } from '../../src/plan/detect.ts';
import { scopeOf } from '../../src/plan/scope.ts';
import { stableTypeMessage } from '../../src/tools/python/shared/type-errors.ts';
import { adaptersFor } from '../../src/tools/registry.ts';
import { type Edit, guardAfter, guardEach } from '../support/guard.ts';
import { type Files, project } from '../support/project.ts';
import { fixturesOf, judge } from './fixtures.ts';

const SLOTS = ['types', 'format', 'lint'] as const;

/** The tool of each slot, then `+tool` for each that runs beside it. */
function toolsOf(files: Files): string {
  const plan = { root: project(files).dir, targets: [], packageManager: undefined };
  const scope = scopeOf(plan, undefined, Object.keys(files).toSorted(), {});
  return SLOTS.flatMap((slot) => {
    const adapters = adaptersFor('python', slot);
    const owner = detectAdapter(adapters, scope)?.adapter;
    const others = adapters.filter((adapter) => adapter !== owner && adapter.detect.beside?.(scope));
    return owner ? [owner, ...others].map(({ name }) => name).join('+') : [];
  }).join(' ');
}

const HOOKS = 'repos:\n  - hooks: [{ id: black }, { id: isort }]\n';

test.for<[string, Files]>([
  ['pyright black flake8', { 'pyproject.toml': '[tool.black]\n[tool.pyright]\n', '.flake8': '' }],
  ['ty isort pylint', { 'ty.toml': '', 'tox.ini': '[isort]\n', 'setup.cfg': '[pylint.main]\n' }],
  ['mypy+pyright black+isort flake8+pylint', { 'requirements.in': 'mypy\npyright\nblack\nisort\nflake8\npylint\n' }],
  ['mypy ruff ruff', { 'pyproject.toml': '[tool.ruff]\n[tool.mypy]\n[tool.isort]\n', '.flake8': '', 'ty.toml': '' }],
  ['ty pylint', { 'pyproject.toml': '[tool.pyright]\n', '.flake8': '', 'requirements.txt': 'ty\npylint\n' }],
  ['black+isort', { 'pyproject.toml': '[tool.black]\n[tool.isort]\n', '.pre-commit-config.yaml': HOOKS }],
  ['flake8+pylint', { 'tox.ini': '[flake8]\n[testenv:lint]\ndeps =\n  flake8\n  pylint\n', pylintrc: '' }],
  ['mypy flake8', { 'setup.py': 'tests = [\n  "flake8>=6",  # style\n  \'mypy\'\n]\n' }],
  ['black pylint', { 'setup.cfg': '[options.extras_require]\ndev =\n  Black[jupyter]\n  pylint>=3,<5\n' }],
  ['pylint', { 'requirements.txt': 'isort==9.0.2\npylint==4.2.2\n' }],
  ['basedpyright+mypy', { 'setup.py': 'tests = ["mypy"]\n', 'requirements.txt': 'basedpyright\n' }],
  ['', { 'setup.py': 'setup(name="black", keywords=["pylint"], install_requires=["flake8-x"])  # ["mypy"]\n' }],
  ['', { 'pyrightconfig.json': {}, '.pre-commit-config.yaml': HOOKS }],
])('detects "%s" in %j', ([expected, files]) => {
  expect(toolsOf(files)).toBe(expected);
});

describe('the identity of a type error', () => {
  test.each([
    ['Argument 1 to "f" has incompatible type "shop.Order"; expected "int"', 'shop.Order', 'Purchase'],
    ['Argument 1 to "f" has incompatible type "list[Order | None]"; expected "int"', 'Order', 'Order | Refund'],
    ['"Order" has no attribute "color"; maybe "colour"?', '; maybe "colour"?', ''],
    ['Argument to `Order.__init__` is incorrect', 'Order', 'Sale'],
    ['Name "f" already defined on line 9', '9', '12'],
    ['Missing key "a" for TypedDict "Order"', 'key "a"', 'keys ("a", "b")'],
    ['Type "Literal[\'a\']" is not assignable to declared type "Order"\n  "Order" is…', /Order/g, 'Sale'],
    ['Object of type `Literal["int"]` is not assignable to `int`', 'Literal["int"]', 'Literal["b"]'],
  ])('of %s stays when %s becomes %s', (message, from, to) => {
    expect(stableTypeMessage(message.replace(from, to))).toBe(stableTypeMessage(message));
  });

  test.each([
    ['Incompatible return value type (got "str", expected "int")', 'str', 'None'],
    ['Incompatible return value type (got "list[str]", expected "Order")', 'str', 'bytes'],
    ['Incompatible return value type (got "Order", expected "int")', 'Order', 'Order | None'],
    ['"Order" has no attribute "TOTAL"', 'TOTAL', 'COST'],
    ['Name "Order" is not defined', 'Order', 'Sale'],
    ['"Order" is not defined', 'Order', 'Sale'],
    ['Import "PIL" could not be resolved', 'PIL', 'Crypto'],
    ['Unexpected keyword argument "size" for "Order"', 'size', 'cost'],
    ['Object of type `Literal["a"]` is not assignable to `Order`', '"a"', '1'],
  ])('of %s changes when %s becomes %s', (message, from, to) => {
    expect(stableTypeMessage(message.replace(from, to))).not.toBe(stableTypeMessage(message));
  });
});

test.for([
  ['flake8', { C901: [3], E501: [96] }],
  ['pylint', { 'duplicate-code': [6], 'too-many-arguments': [6] }],
] as const)('%s gives the sizes that it measured', ([tool, sizes]) => {
  const findings = adaptersFor('python', 'lint')
    .filter(({ name }) => name === tool)
    .flatMap((adapter) => fixturesOf(adapter).flatMap(({ input }) => judge(adapter, input).findings));
  expect(Object.fromEntries(findings.map((each) => [each.rule, each.sizes]))).toMatchObject(sizes);
});

describe('guard', () => {
  const added = (file: string, section: string, line: string): Edit => [file, `${section}\n`, '\n', `\n${line}\n`];
  const comment = (text: string): Edit => ['a.py', 'x = 1\n', '1', `1  # ${text}`];
  const flake8 = '[flake8]\nselect = E,F\nignore = E1\nmax-complexity = 10\nmax-line-length = 88\n';
  const pylint = '[MAIN]\nfail-under = 9\nload-plugins = a,b\n[DESIGN]\nmax-args = 5\ndisable = fixme\n';
  const ty = '[rules]\na = "error"\nb = "warn"\n';

  test('reports each way to check less', async () => {
    const cases: [Edit, string][] = [
      [added('pyproject.toml', '[tool.black]', 'extend-exclude = "src"'), 'now holds "src"'],
      [added('pyproject.toml', '[tool.black]', 'include = "a.py"'), 'include was set to a.py'],
      [added('.isort.cfg', '[settings]', 'skip = src'), 'skip now holds "src"'],
      [added('setup.cfg', '[tool:isort]', 'skip_glob = src/*'), 'now holds "src/*"'],
      [['.flake8', flake8, 'E1', 'E1,F401'], 'ignore now holds "F401"'],
      [['.flake8', flake8, 'E,F', 'E'], 'select lost "F"'],
      [['tox.ini', flake8, '88', '200'], 'went from 88 to 200'],
      [['setup.cfg', flake8, 'max-complexity = 10\n', ''], 'max-complexity was 10, and is gone'],
      [added('.flake8', '[flake8]', 'select = E9'), 'select was set to E9'],
      [added('.flake8', '[flake8]', 'per-file-ignores =\n  a.py:F401'), 'now holds "a.py:F401"'],
      [['.pylintrc', pylint, '9', '5'], 'fail-under went from 9 to 5'],
      [['pylintrc', pylint, 'fixme', 'fixme,\n  no-member'], 'disable now holds "no-member"'],
      [['.pylintrc', pylint, 'args = 5', 'args = 9'], 'max-args went from 5 to 9'],
      [['.pylintrc', pylint, 'a,b', 'a'], 'load-plugins went from a, b to a'],
      [added('.pylintrc', '[MAIN]', 'exit-zero = yes'), 'exit-zero was set to yes'],
      [added('pyproject.toml', '[tool.pylint.main]', 'fail-under = 9.5'), 'fail-under was set to 9.5'],
      [added('pyproject.toml', '[tool.pylint."messages control"]', 'disable = ["C"]'), 'now holds "C"'],
      [['ty.toml', ty, '"error"', '"ignore"'], 'rules.a went from error to ignore'],
      [added('pyproject.toml', '[tool.ty.rules]', 'c = "warn"'), 'rules.c was set to warn'],
      [added('ty.toml', '[terminal]', 'error-on-warning = false'), 'was set to false'],
      [added('ty.toml', '[src]', 'exclude = ["src"]'), 'now holds "src"'],
      [added('pyproject.toml', '[tool.pyright]', 'reportCallIssue = false'), 'reportCallIssue was set to false'],
      ...[
        'fmt: skip',
        'isort: skip_file',
        'noqa',
        'flake8: noqa',
        'pylint: disable=no-member',
        'pylint: skip-file',
        'ty: ignore[a]',
        'pyright: ignore[a]',
      ].map((text): [Edit, string] => [comment(text), text]),
    ];
    expect(await guardEach(cases.map(([each]) => each))).toEqual(
      cases.map(([, text]) => [expect.stringContaining(text)]),
    );
  });

  test("reports a rule that is turned off in the arguments of the tool's hook", async () => {
    const hook = (args: string) => ({
      '.pre-commit-config.yaml': `repos: [{ hooks: [{ id: flake8, args: [${args}] }] }]\n`,
    });
    const lines = await guardAfter(
      { 'setup.cfg': '[flake8]\n', ...hook('') },
      hook('--doctests, --max-line-length, 200, --extend-ignore=F401'),
    );
    expect(lines).toEqual([expect.stringContaining('was set to 200'), expect.stringContaining('holds "F401"')]);
  });

  test('is silent on a stricter config', async () => {
    const edits: Edit[] = [
      ['.flake8', flake8, 'E,F', 'E,F,W'],
      added('.flake8', '[flake8]', 'max-complexity = 10\ndisable-noqa = true'),
      ['.pylintrc', pylint, '9', '10'],
      ['.pylintrc', pylint, '[DESIGN]', '[MESSAGES CONTROL]'],
      ['ty.toml', ty, '"warn"', '"error"'],
    ];
    expect(await guardEach(edits)).toEqual(edits.map(() => []));
  });
});
