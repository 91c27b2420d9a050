import { expect, test } from 'vitest';

import { project } from '../../support/project.ts';
import { expectBaselined, expectGreen, expectRed } from '../../support/verdict.ts';

const branchy = (name: string, branches: number) =>
  `export function ${name}(a: number[]): number {\n  let t = 0;\n${Array.from({ length: branches }, (_, i) => `  if (a[${i}] > ${i}) t += a[${i}] * 2;\n`).join('')}  return t;\n}\n`;

const fallowProject = () =>
  project({
    'package.json': { name: 'demo', main: 'src/a.ts', devDependencies: { fallow: '*' } },
    '.gitignore': 'node_modules\n',
    'src/a.ts': branchy('a', 3),
  })
    .link(['fallow'])
    .commit();

test('dupes fails on a copy, though fallow exits 0, and a further copy of a grandfathered one is new', async () => {
  const demo = fallowProject();
  await expectGreen(demo, 'dupes');
  demo.write({ 'src/a.ts': branchy('a', 8), 'src/b.ts': branchy('a', 8) });
  await expectRed(demo, 'dupes', /src\/b.ts:1 duplicate-code \d+ lines are also at src\/a.ts:1/);
  expect(demo.check('dupes').exit_code).toBe(0);
  await expectBaselined(demo, 'dupes');
  demo.write({ 'src/c.ts': branchy('a', 8) });
  await expectRed(demo, 'dupes', 'src/c.ts:1');
});

test("dupes accepts what fallow's own threshold accepts", async () => {
  const demo = fallowProject().write({ 'src/a.ts': branchy('a', 8), 'src/b.ts': branchy('a', 8) });
  await expectGreen(demo.write({ 'fallow.toml': '[duplicates]\nthreshold = 99\n' }), 'dupes');
  await expectRed(demo.write({ 'fallow.toml': '[duplicates]\nthreshold = 5\n' }), 'dupes', 'duplicate-code');
});

test('health fails on a complex function and a long file, and the baseline forgives a change of score', async () => {
  const demo = fallowProject();
  await expectGreen(demo, 'health');
  demo.write({ 'src/a.ts': branchy('a', 24), 'fallow.toml': '[health]\nmaxFileLines = 10\n' });
  await expectRed(
    demo,
    'health',
    'src/a.ts:1 complexity a is too complex: cyclomatic 25',
    'file-length too long: 28 lines',
  );
  await expectBaselined(demo, 'health');
  await expectGreen(demo.write({ 'src/a.ts': branchy('a', 23) }), 'health');
  expect(demo.git('status', '--porcelain', '--ignored')).not.toContain('.fallow');
});

test('neither passes a project with no source, and neither runs unless asked', async () => {
  const demo = fallowProject().remove('src');
  await expectRed(demo, 'dupes', 'no source file');
  await expectRed(demo, 'health', 'no source file');
  await demo.cli(['--skip', 'dead']);
  expect([demo.check('dupes'), demo.check('health')]).toEqual([undefined, undefined]);
});
