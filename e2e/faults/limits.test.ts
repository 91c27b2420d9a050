import fs from 'node:fs';

import { expect, test } from 'vitest';

import { projectWith, sh } from '../../test/support/checks.ts';
import { adopt, BASELINE, linted } from '../../test/support/legacy-repo.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { project } from '../../test/support/project.ts';
import { capped, MEGABYTE, times } from './capped.ts';

const GIGABYTE = 'yes "a line of output" | head -c 1073741824';

test('a command that prints a gigabyte costs no memory, and its exit code decides', async () => {
  const place = projectWith({ floods: sh(`${GIGABYTE}; echo; echo the end; false`) });
  const { exitCode, stderr, megabytes } = await capped(place);
  expect({ exitCode, stderr }).toEqual({ exitCode: 1, stderr: expect.stringContaining('  the end\n') });
  expect(megabytes).toBeLessThan(200);
  expect(fs.statSync(place.path('.check/floods.stdout.txt')).size).toBeGreaterThan(2 ** 30);
  place.remove('.check');
});

test('a report past the limit fails its check, unread', async () => {
  const place = projectWith(
    { lint: 'oxlint' },
    { 'package.json': {}, 'node_modules/.bin/oxlint': '#!/bin/sh\nyes | head -c 140000000\n' },
  );
  const { exitCode, stderr, megabytes } = await capped(place);
  expect({ exitCode, stderr }).toEqual({
    exitCode: 1,
    stderr: expect.stringContaining('more than the limit of 128 MB'),
  });
  expect(megabytes).toBeLessThan(200);
  place.remove('.check');
});

test('a huge config, and extends that doubles at each level, are refused', async () => {
  const huge = project({ 'checkride.config.json': '' });
  fs.truncateSync(huge.path('checkride.config.json'), 2 ** 31);
  expect(await capped(huge)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('limit of 1 MB') });

  const levels = Array.from({ length: 15 }, (_, level) => [
    `${level}.json`,
    { extends: [`./${level + 1}.json`, `./${level + 1}.json`] },
  ]);
  const doubling = projectWith({}, { ...Object.fromEntries(levels), '15.json': {} }, { extends: './0.json' });
  expect(await capped(doubling)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('100 files') });
});

/** A chain of `levels` files under the project's own. */
const chain = (levels: number) =>
  projectWith(
    { a: sh('true') },
    Object.fromEntries(
      times(levels, (level) => [`${level}.json`, level + 1 < levels ? { extends: `./${level + 1}.json` } : {}]),
    ),
    { extends: './0.json' },
  );

/** That many files in all. */
function fan(count: number) {
  const bases = times(count - 1, (index) => `./${index}.json`);
  return projectWith({ a: sh('true') }, Object.fromEntries(bases.map((base) => [base, {}])), { extends: bases });
}

test.for([
  ['16 levels of extends', () => chain(16), 0, '1 check passed'],
  ['17 levels', () => chain(17), 2, '16 levels'],
  ['100 config files', () => fan(100), 0, '1 check passed'],
  ['101 files', () => fan(101), 2, '100 files'],
] as const)('%s, on a small heap', async ([, place, exitCode, message]) => {
  const { megabytes, ...result } = await capped(place());
  expect([result.exitCode, result.stderr.slice(-500)]).toEqual([exitCode, expect.stringContaining(message)]);
  expect(megabytes).toBeLessThan(250);
});

test.runIf(IS_LONG_RUN)('a config of 9,000 checks, in nearly 1 MB, runs on a small heap', async () => {
  const idle = times(9000, (index) => [`c${index}`, sh('', { onRequest: true, args: [] })]);
  const { exitCode, stderr } = await capped(projectWith({ a: sh('true'), ...Object.fromEntries(idle) }));
  expect([exitCode, stderr.slice(-500)]).toEqual([0, expect.stringContaining('1 check passed')]);
});

test('a file past 64 MB is refused by name, unread', async () => {
  for (const file of ['package.json', 'checkride.baseline.json']) {
    const place = projectWith({ a: sh('true') }, { [file]: '' });
    fs.truncateSync(place.path(file), 64 * MEGABYTE + 1);
    const { exitCode, stderr, megabytes } = await capped(place);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(`${file} is larger than the limit of 64 MB`)]);
    expect(megabytes).toBeLessThan(150);
  }
});

test('a 19 MB document is refused by name, and a 39 MB script is still guarded', async () => {
  const place = project({ 'checkride.config.json': {}, 'big.test.js': '' }).commit();
  place.write({
    'big.md': '- [a](#a) *b*\n'.repeat(1_400_000),
    'big.test.js': `${'expect(add(1, "two")).toEqual([3, { a: 4 }]);\n'.repeat(870_000)}// @ts-nocheck\n`,
  });
  const links = await capped(place, ['--only', 'links']);
  expect([links.exitCode, links.stderr]).toEqual([
    1,
    expect.stringContaining('big.md is larger than the limit of 4 MB'),
  ]);
  const guard = await capped(place, ['guard', '--base', 'HEAD'], { heap: 400 });
  expect([guard.exitCode, guard.stderr]).toEqual([1, expect.stringContaining('big.test.js:870001 [suppression]')]);
  expect(Math.max(links.megabytes, guard.megabytes)).toBeLessThan(600);
  place.remove('.');
});

test.runIf(IS_LONG_RUN)('a baseline of nearly 64 MB still masks', async () => {
  const place = await adopt(linted());
  const baseline = place.json(BASELINE);
  for (let index = 0; index < 400_000; index += 1) {
    const key = `src/${index >> 4}.js:a:${'x'.repeat(88)} #${String(index).padStart(8, '0')}`;
    baseline.checks.lint[key] = `00000000 ${'0'.repeat(24)}`;
  }
  expect(fs.statSync(place.write({ [BASELINE]: baseline }).path(BASELINE)).size).toBeGreaterThan(60 * MEGABYTE);
  const { exitCode, stderr } = await capped(place, [], { heap: 512 });
  expect([exitCode, stderr]).toEqual([0, expect.stringContaining('5 old findings, and 400000 fixed')]);
  place.remove('.');
});

function templateWith(count: number, bytes: number) {
  const files = times(count, (index) => [`mine/files/data/${index}.txt`, 'x'.repeat(bytes)]);
  return project({ 'mine/checkride-template.json': {}, ...Object.fromEntries(files) });
}

const INIT = ['init', 'app', '--yes', '--template', './mine'];

test.for([
  [5001, 0],
  [33, MEGABYTE],
])('a template of %i files of %i bytes is refused', async ([count, bytes]) => {
  const place = templateWith(count, bytes);
  expect(await capped(place, INIT)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('over the limit') });
  expect(place.has('app')).toBe(false);
  place.remove('.');
});

test.runIf(IS_LONG_RUN)('a template of 5,000 files and nearly 32 MB is applied', async () => {
  const place = templateWith(5000, 6700);
  const { exitCode, megabytes } = await capped(place, INIT, { heap: 256 });
  expect([exitCode, fs.readdirSync(place.path('app/data')).length]).toEqual([0, 5000]);
  expect(megabytes).toBeLessThan(600);
  place.remove('.');
});

test.runIf(IS_LONG_RUN)('a report of nearly 128 MB is read to its last finding', async () => {
  const labels = [{ span: { line: 1, column: 1 } }];
  const one = JSON.stringify({ message: 'x'.repeat(300), code: 'a', severity: 'error', filename: 'a.js', labels });
  const count = Math.floor((127 * MEGABYTE) / (one.length + 1));
  const report = `{"number_of_files":1,"diagnostics":[${times(count, () => one).join()}]}`;
  const place = projectWith(
    { lint: 'oxlint' },
    {
      'package.json': {},
      'node_modules/report': report,
      'node_modules/.bin/oxlint': '#!/bin/sh\ncat node_modules/report\nexit 1\n',
    },
  );
  const { exitCode, stderr, megabytes } = await capped(place, [], { heap: 512 });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`${count} findings`)]);
  expect(megabytes).toBeLessThan(1200);
  place.remove('.');
});
