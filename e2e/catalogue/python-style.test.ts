import { describe, expect, test } from 'vitest';

import { expectExit } from '../../test/support/exit.ts';
import { BASELINE } from '../../test/support/legacy-repo.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import type { Files } from '../../test/support/project.ts';
import { expectBaselined, expectGreen, expectRed } from '../../test/support/verdict.ts';
import { expectDebtIsHeld } from '../support/debt.ts';
import { editUnseen, pipProject } from '../support/python.ts';

const CURRENT = { black: '26.12.0', isort: '9.0.2', flake8: '7.5.0', pylint: '4.2.2' };
const OLDER = { black: '23.3.0', isort: '5.12.0', flake8: '5.0.4', pylint: '3.3.1' };
const pin = (tool: string, versions = CURRENT) => [`${tool}==${versions[tool]}`];

/** Each of the four tools finds something in it. */
const UNTIDY = 'import sys\nimport os\nprint( sys )\n';
const TIDY = 'import os\nimport sys\n\nprint(os, sys)\n';
const PYLINTRC = '[MAIN]\nignore = skipped, skipped.py\ndisable = missing-docstring\n';

/** Git ignores the first two, and each config excludes the rest. */
const OUTSIDE = [
  'build/lib/a.py',
  'pkg/_made.py',
  'skipped.py',
  'skipped/a.py',
  'skipped/_made.py',
  'pkg/skipped/a.py',
];

const TOOLS: { tool: string; check: string; config: Files; reported: string; broken: Files[] }[] = [
  {
    tool: 'black',
    check: 'format',
    config: {
      'pyproject.toml': `[tool.black]\nquiet = true\nexclude = "/skipped/"\nforce-exclude = '''\n^/skipped.py\n# made by hand'''\n`,
    },
    reported: 'pkg/new.py',
    broken: [
      { 'pkg/new.py': 'def (\n' },
      { 'pyproject.toml': '[tool.black]\nline-length = "wide"\n' },
      { 'pyproject.toml': '[tool.black]\nexclude = "."\n' },
    ],
  },
  {
    tool: 'isort',
    check: 'format',
    config: { '.isort.cfg': '[settings]\nskip = skipped.py, skipped\n' },
    reported: 'pkg/new.py',
    broken: [{ '.isort.cfg': 'nonsense' }, { '.isort.cfg': '[settings]\nskip_glob = *\n' }],
  },
  {
    tool: 'flake8',
    check: 'lint',
    config: { '.flake8': '[flake8]\nexclude = skipped*\nselect = F\nshow-source = true\nstatistics = true\n' },
    reported: 'pkg/new.py:2:1',
    broken: [
      { 'pkg/new.py': 'def (\n' },
      { '.flake8': '[flake8]\nnonsense\n' },
      { '.flake8': '[flake8]\nexclude = *\n' },
    ],
  },
  {
    tool: 'pylint',
    check: 'lint',
    config: { '.pylintrc': PYLINTRC },
    reported: 'pkg/new.py:2:1',
    broken: [
      { 'pkg/new.py': 'def (\n' },
      { '.pylintrc': 'nonsense' },
      { '.pylintrc': '[MAIN]\nignore-paths = .*\n' },
      { '.pylintrc': `${PYLINTRC}load-plugins = nothing\n` },
    ],
  },
];

describe.each(TOOLS)('$tool', ({ tool, check, config, reported, broken }) => {
  const files = {
    ...config,
    'pkg/__init__.py': '',
    'pkg/old.py': UNTIDY,
    ...Object.fromEntries(OUTSIDE.map((file) => [file, UNTIDY])),
  };

  for (const versions of [CURRENT, OLDER]) {
    const isQuick = versions === CURRENT && tool === 'flake8';
    test.runIf(IS_LONG_RUN || isQuick)(
      `${versions[tool]} holds old findings, and only those in its scope`,
      async (t) => {
        const demo = await pipProject(t, pin(tool, versions), files);
        const [added, fixed] = [{ 'pkg/new.py': UNTIDY }, { 'pkg/old.py': TIDY }];
        await expectDebtIsHeld(demo, { check, tool, added, reported, fixed, broken });
        expectExit(await demo.cli(['baseline']), 0);
        expect(demo.read(BASELINE)).not.toMatch(/build|skipped|_made/);
        expect(demo.read('pkg/old.py')).toBe(UNTIDY);
      },
    );
  }

  if (check !== 'format') return;
  test('fixes only the files in its scope, and is cached until one changes', async (t) => {
    const demo = await pipProject(t, pin(tool), files);
    await expectRed(demo, check, 'pkg/old.py');
    expectExit(await demo.cli(['fix']), 0);
    expect(OUTSIDE.filter((file) => demo.read(file) !== UNTIDY)).toEqual([]);
    await expectGreen(demo.write({ 'demo.py': TIDY, 'other.ts': '(' }), check);
    expect((await expectGreen(demo.write({ 'other.ts': '((' }), check)).cached).toBe(true);
    await expectRed(editUnseen(demo, 'import sys\nimport os\n\nprint(os,sys )\n'), check, 'demo.py');
  });
});

describe.runIf(IS_LONG_RUN)('in detail', () => {
  test('Black does not pass on a setting that it does not know', async (t) => {
    const demo = await pipProject(t, pin('black'), { 'pyproject.toml': '[tool.black]\nwidth = 1\n', 'a.py': TIDY });
    await expectRed(demo, 'format', 'could not use all of its config');
  });

  test('isort does not fix an ignored file that is newer than the last run', async (t) => {
    const demo = await pipProject(t, pin('isort'), { '.isort.cfg': '[settings]\n', 'pkg/a.py': UNTIDY });
    await expectRed(demo, 'format', 'pkg/a.py');
    expectExit(await demo.write({ 'pkg/_made.py': UNTIDY }).cli(['fix']), 0);
    await expectGreen(demo, 'format');
    expect(demo.read('pkg/_made.py')).toBe(UNTIDY);
  });

  test('flake8 takes the arguments of its pre-commit hook, and is found in .env', async (t) => {
    const hook = "repos:\n  - hooks:\n      - id: flake8\n        args: ['--max-line-length', 100, --exit-zero]\n";
    const files = { 'setup.py': 'EXTRAS = {"tests": ["flake8"]}\n', '.pre-commit-config.yaml': hook };
    const demo = await pipProject(t, pin('flake8'), { ...files, '.gitignore': '.env\n.venv\n' });
    await demo.run(['mv', '.venv', '.env']);
    await expectGreen(demo.write({ 'a.py': `A = "${'a'.repeat(90)}"\n` }), 'lint');
    await expectRed(demo.write({ 'a.py': `A = "${'a'.repeat(99)}"\n` }), 'lint', 'a.py:1:101 E501');
  });

  test("flake8 keeps a config's added rules when it is made to report syntax errors", async (t) => {
    const config = '[flake8]\nselect = F\nextend-select = E201\n';
    await expectRed(await pipProject(t, pin('flake8'), { '.flake8': config, 'a.py': UNTIDY }), 'lint', 'E201', 'F401');
  });

  test("pylint's findings pass while its score does", async (t) => {
    const source = `import os\n${'print(1)\n'.repeat(9)}`;
    const demo = await pipProject(t, pin('pylint'), { '.pylintrc': `${PYLINTRC}fail-under = 8\n`, 'a.py': source });
    await expectGreen(demo, 'lint');
    await expectRed(demo.write({ 'a.py': `${source}print(missing)\n` }), 'lint', 'a.py:11:7 undefined-variable');
    await expectRed(
      demo.write({ 'a.py': 'def (\n', '.pylintrc': '[MAIN]\nfail-under = -99\n' }),
      'lint',
      'parse every',
    );
  });

  test("pylint's findings about several modules stay old when another module is added", async (t) => {
    const clone = 'def add(a):\n    a += 1\n    a += 2\n    a += 3\n    print(a)\n    print(a, 2)\n    return a\n';
    const cycle = { 'c.py': 'import d\n\nprint(d)\n', 'd.py': 'import c\n\nprint(c)\n' };
    const demo = await pipProject(t, pin('pylint'), { '.pylintrc': PYLINTRC, 'a.py': clone, 'b.py': clone, ...cycle });
    await expectBaselined(demo, 'lint');
    expect((await expectGreen(demo.write({ 'z.py': TIDY, 'a.py': `\n\n${clone}` }), 'lint')).baselined).toBe(2);
    await expectRed(demo.write({ 'z.py': clone }), 'lint', 'duplicate-code');
  });
});
