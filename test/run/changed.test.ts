import fs from 'node:fs';

import { expect, test } from 'vitest';

import { projectWith, sh, toolProject } from '../support/checks.ts';
import { Project, tempDir } from '../support/project.ts';

const filesIn = (text: string) => [...text.matchAll(/^ {2}(.+?):\d+:\d+ /gm)].map(([, file]) => file);

function onBranch(files = {}) {
  const place = toolProject(files);
  place.git('switch', '--quiet', '--create', 'work');
  return place;
}

test('a file-by-file tool sees committed, staged, unstaged, untracked and renamed files, and no others', async () => {
  const bad = 'alert(1);\n';
  const place = onBranch({
    'src/old.ts': bad,
    'src/unstaged.ts': '',
    'src/before.ts': `\n${bad}`,
    'src/deleted.ts': bad,
  });
  place.write({ 'src/committed.ts': bad }).commit().write({ 'src/st aged é.ts': bad });
  place.git('add', '.');
  fs.renameSync(place.path('src/before.ts'), place.path('src/[renamed].ts'));
  place.write({ 'src/unstaged.ts': bad, '-untracked.ts': bad }).remove('src/deleted.ts');
  const { stderr } = await place.cli(['--changed', '--only', 'struct']);
  expect(filesIn(stderr)).toEqual([
    '-untracked.ts',
    'src/[renamed].ts',
    'src/committed.ts',
    'src/st aged é.ts',
    'src/unstaged.ts',
  ]);
  expect(place.json('.check/summary.json')).toMatchObject({
    run: { partial: true, changed: true },
    git: { base: { ref: 'main' } },
  });
  expect(filesIn((await place.cli(['--only', 'struct'])).stderr)).toContain('src/old.ts');
});

test.each([
  [
    'a config',
    { 'rules/no-alert.yml': 'id: no-alert\nlanguage: TypeScript\nseverity: error\nrule:\n  pattern: alert($B)\n' },
  ],
  ['the lockfile', { 'package-lock.json': {} }],
])('when only %s changed, everything it governs runs', async (_, change) => {
  const place = onBranch({
    'src/old.ts': 'alert(1);\n',
    'test/old.test.ts': "import { test } from 'vitest';\ntest('old', () => { throw new Error('old'); });\n",
  });
  expect((await place.cli(['--changed', '--only', 'struct,test'])).stderr).toContain('no change affects it');
  await place.write(change).cli(['--changed', '--only', 'struct,test']);
  expect([place.check('struct').ok, place.check('test').ok]).toEqual([false, false]);
});

test('tests narrow to those that were seen to read a change, and whole-program tools run whole', async () => {
  const place = onBranch({
    'src/old.ts': 'export const a: string = 1;\n',
    'test/old.test.ts': "throw new Error('unrelated');\n",
  });
  await place.cli(['--only', 'test']);
  await place
    .write({ 'src/add.ts': 'export const add = (a: number, b: number): number => b + a;\n' })
    .cli(['--changed', '--only', 'test,types']);
  expect([place.check('test').ok, place.check('types').ok, place.json('.check/test.json').numPassedTests]).toEqual([
    true,
    false,
    1,
  ]);
  await place
    .write({ 'src/add.ts': 'export const add = (a: number, b: number): number => b - a;\n' })
    .cli(['--changed', '--only', 'test']);
  expect(place.check('test').ok).toBe(false);
});

test('changedArgs are added, and changedBase names the base', async () => {
  const place = projectWith(
    { say: { command: 'echo', args: ['all'], changedArgs: ['changed'] } },
    {},
    { changedBase: 'trunk' },
  ).commit();
  place.git('branch', 'trunk');
  await place.write({ file: '' }).cli(['--changed']);
  expect([place.read('.check/say.stdout.txt'), place.json('.check/summary.json').git.base.ref]).toEqual([
    'all changed\n',
    'trunk',
  ]);
});

test('a base that cannot be found is 2, with the fix', async () => {
  const origin = projectWith({ a: sh('true') }).commit();
  expect(await origin.cli(['--changed', '--base', 'absent'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('"absent"'),
  });
  origin.git('switch', '--quiet', '--create', 'work');
  origin.commit();
  const shallow = new Project(tempDir());
  shallow.git('clone', '--quiet', '--depth=1', `file://${origin.dir}`, '.');
  expect(await shallow.cli(['--changed', '--base', 'main'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('--unshallow'),
  });
  expect(await projectWith({}).cli(['--changed'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('not in a git repository'),
  });
});
