import { expect, test, type TestContext } from 'vitest';

import { type Files, project } from '../../test/support/project.ts';
import { expectBaselined, expectGreen, expectRed } from '../../test/support/verdict.ts';
import { miseTools } from '../support/mise.ts';

const CLEAN = '#!/bin/sh\nif true; then\n\techo "$1"\nfi\n';

async function scripts(context: TestContext, files: Files = {}) {
  const { env } = await miseTools(context, { shellcheck: '0.11.0', shfmt: '3.13.1' });
  const demo = project({
    'mise.toml': '[tools]\nshellcheck = "0.11.0"\nshfmt = "3.13.1"\n',
    '.gitignore': 'ignored.sh\n',
    'ignored.sh': 'echo   $1 (',
    'run.sh': CLEAN,
    'bin/tool': CLEAN,
    'bin/other': '#!/usr/bin/env python3\nprint(  1)\n',
    ...files,
  });
  demo.env = env;
  return demo.commit();
}

test('shellcheck covers scripts by extension and by first line, and no other file', async (t) => {
  const demo = await scripts(t, { 'notes.md': 'echo $1 (' });
  expect(await expectGreen(demo, 'lint')).toMatchObject({ adapter: 'shellcheck', pin_source: 'mise' });
  demo.write({ 'bin/tool': CLEAN.replace('"$1"', '$1'), '-odd name.sh': '#!/bin/sh\necho $2\n' });
  await expectRed(demo, 'lint', 'bin/tool:3:7 SC2086', '-odd name.sh:2:6 SC2086');
  await expectBaselined(demo, 'lint');
  await expectRed(
    demo.write({ 'run.sh': '#!/bin/sh\nif then\n' }),
    'lint',
    'a syntax error stopped shellcheck in run.sh',
  );
});

test("a config's flags keep the file list, and its paths narrow it", async (t) => {
  const demo = await scripts(t, { 'run.sh': '#!/bin/sh\necho $1\n' });
  const withArgs = (...args: string[]) => demo.write({ 'checkride.config.json': { checks: { lint: { args } } } });
  await expectRed(withArgs('-x', '-S', 'info'), 'lint', 'run.sh:2:6');
  await expectGreen(withArgs('-x', 'bin'), 'lint');
  await expectRed(withArgs('nowhere/*.sh'), 'lint', 'found no shell scripts');
});

test('shfmt lists, narrows to changes, obeys EditorConfig and fixes', async (t) => {
  const untidy = CLEAN.replace('\t', '      ');
  const demo = await scripts(t, { '.editorconfig': '[vendor/**]\nignore = true\n', 'vendor/x.sh': untidy });
  await expectGreen(demo, 'format');
  await expectRed(demo.write({ 'bin/tool': untidy }), 'format', 'bin/tool format not formatted');
  await demo.cli(['--only', 'format', '--changed', '--base', 'main', '--no-cache']);
  expect(demo.check('format')).toMatchObject({ ok: false, argv: expect.not.arrayContaining(['run.sh']) });
  await demo.cli(['fix']);
  expect([demo.read('bin/tool'), demo.read('vendor/x.sh')]).toEqual([CLEAN, untidy]);
  await expectRed(demo.write({ 'run.sh': 'if then\n' }), 'format', 'run.sh:1:1');
});
