import { describe, expect, test, type TestContext } from 'vitest';

import { ran } from '../../test/support/checks.ts';
import { expectExit } from '../../test/support/exit.ts';
import { BASELINE } from '../../test/support/legacy-repo.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import type { Files } from '../../test/support/project.ts';
import { expectBaselined, expectGreen, expectRed } from '../../test/support/verdict.ts';
import { expectDebtIsHeld } from '../support/debt.ts';
import { pipProject, PYPROJECT, uvProject } from '../support/python.ts';

const OLD = 'x: int = "a"\n';

test('mypy is green after init --baseline, and red on a new error', async (t) => {
  const demo = await uvProject(t, { 'pyproject.toml': `${PYPROJECT}\n[tool.mypy]\n`, 'old.py': OLD });
  expectExit(await demo.cli(['init', '--baseline']), 0);
  expect((await expectGreen(demo, 'types')).baselined).toBe(1);
  await expectRed(demo.write({ 'old.py': `${OLD}y: str = 1\n` }), 'types', 'old.py:2:10 assignment');
});

const CHECKERS = [
  { tool: 'mypy', version: '2.5.0', exclude: '[tool.mypy]\nexclude = ["skipped"]\n', fault: 'strict = "maybe"\n' },
  { tool: 'pyright', version: '1.1.414', exclude: '[tool.pyright]\nexclude = ["skipped*"]\n', fault: 'strictly = 1\n' },
  {
    tool: 'basedpyright',
    version: '1.40.2',
    exclude: '[tool.basedpyright]\nexclude = ["skipped*"]\n',
    fault: 'typeCheckingMode = "maybe"\n',
  },
  {
    tool: 'ty',
    version: '1.5.0',
    exclude: '[tool.ty.src]\nexclude = ["skipped*"]\n',
    fault: '[tool.ty.rules]\nnothing = "error"\n',
  },
];

describe.each(CHECKERS)('$tool', ({ tool, version, exclude, fault }) => {
  const checked = (t: TestContext, files: Files) =>
    pipProject(t, [`${tool}==${version}`], { 'pyproject.toml': exclude, ...files });

  test.runIf(IS_LONG_RUN || tool === 'ty')('holds old errors, and only those in its scope', async (t) => {
    const outside = ['build/lib/old.py', 'skipped.py', 'skipped/a.py', 'skipped/_made.py'];
    const demo = await checked(t, { 'old.py': OLD, ...Object.fromEntries(outside.map((file) => [file, OLD])) });
    await expectDebtIsHeld(demo, {
      check: 'types',
      tool,
      added: { 'new.py': '\ny: str = 1\n' },
      reported: 'new.py:2:10',
      fixed: { 'old.py': 'x: int = 1\n' },
      broken: [{ 'new.py': 'def (\n' }, { 'pyproject.toml': exclude + fault }],
    });
    expectExit(await demo.cli(['baseline']), 0);
    expect(demo.read(BASELINE)).not.toMatch(/build|skipped/);
  });

  test.runIf(IS_LONG_RUN)(
    'knows an error after a class is renamed, and not after its type or name changes',
    async (t) => {
      const types = (name: string, raw = 'str') =>
        `class ${name}: ...\n\n\ndef made() -> ${name}:\n    return ${name}()\n\n\ndef raw() -> ${raw}:\n    raise ValueError\n`;
      const uses = 'from kinds import made, raw\n\na: int = made()\nb: int = raw()\nprint(made().size)\n';
      const demo = await checked(t, { 'kinds.py': types('Order'), 'uses.py': uses });
      await expectBaselined(demo, 'types');
      await expectGreen(demo.write({ 'kinds.py': types('Purchase') }), 'types');
      await expectRed(demo.write({ 'kinds.py': types('Order', 'bytes') }), 'types', 'uses.py:4');
      await expectRed(
        demo.write({ 'kinds.py': types('Order'), 'uses.py': uses.replace('size', 'cost') }),
        'types',
        'uses.py:5',
      );
    },
  );

  test.runIf(IS_LONG_RUN)('records nothing while a dependency is not installed', async (t) => {
    const project = `[project]\nname = "demo"\nversion = "1"\ndependencies = ["python-left-out>=1"]\n${exclude}`;
    const demo = await checked(t, { 'pyproject.toml': project, 'a.py': 'import left_out\n' });
    expect(expectExit(await demo.cli(['init', '--baseline']), 1)).toContain('depends on python-left-out');
    await expectBaselined(demo.write({ 'a.py': 'import only_on_windows\n' }), 'types');
  });
});

test.runIf(IS_LONG_RUN)('a mypy that has no JSON output is named as the cause', async (t) => {
  const demo = await pipProject(t, ['mypy==1.4.1'], { 'mypy.ini': '[mypy]\n', 'a.py': OLD });
  await expectRed(demo, 'types', 'needs mypy 1.11 or later');
});

test.runIf(IS_LONG_RUN)("pyright's warnings do not fail beside an old error, and it gets no notebook", async (t) => {
  const demo = await pipProject(t, ['pyright==1.1.414'], {
    'pyproject.toml': '[tool.pyright]\n',
    'a.py': OLD,
    'c.ipynb': '{ "cells": null }',
  });
  await expectBaselined(demo, 'types');
  expect(demo.check('types').baselined).toBe(1);
  expectExit(await demo.write({ 'b.py': 'b = 1\nb + 1\n' }).cli([]), 0);
  expect([ran(demo), demo.read('.check/types.json')]).toEqual([
    expect.arrayContaining(['types']),
    expect.stringContaining('reportUnusedExpression'),
  ]);
});
