import fs from 'node:fs';

import { expect, test } from 'vitest';

import { runChecks } from '../../src/index.ts';
import { projectWith, sh } from '../support/checks.ts';
import { cleanEnv, type Project, project } from '../support/project.ts';

const RESULTS = ['a.stdout.txt', 'digest.md', 'summary.json'];

const resultsIn = (place: Project, directory = '.check') =>
  fs
    .readdirSync(place.path(directory))
    .filter((name) => !name.startsWith('.'))
    .toSorted();

async function afterARun(args: string[] = []) {
  const place = projectWith({ a: sh('echo a; false') }, { 'notes.txt': 'mine' });
  await place.cli(['--digest', ...args]);
  return place;
}

test.for([
  '--stric',
  '--concurrency 0',
  '--bail stray',
  '--only lints',
  '--shard 1/1001',
  '--base absent',
  '--config absent.json',
  '--sarif notes.txt',
])('"%s" is exit 2, and leaves no result of the last run', async (line) => {
  const place = await afterARun();
  expect(resultsIn(place)).toEqual(RESULTS);
  expect([(await place.cli(line.split(' '))).exitCode, resultsIn(place)]).toEqual([2, []]);
  expect(place.read('notes.txt')).toBe('mine');
});

test.for(['--list --stric', '--json triage', 'docter', 'doctor --stric', '--stric --out elsewhere', '--out .'])(
  '"%s" was not meant to write there, and leaves the last run',
  async (line) => {
    const place = await afterARun();
    expect([(await place.cli(line.split(' '))).exitCode, resultsIn(place)]).toEqual([2, RESULTS]);
    expect(place.has('elsewhere')).toBe(false);
  },
);

test('the flags after a refused one still say where the last results are', async () => {
  const flags = ['--out', 'results', '--sarif', 'log.json'];
  const place = await afterARun(flags);
  expect([resultsIn(place, 'results'), place.has('log.json')]).toEqual([RESULTS, true]);
  await place.cli(['--stric', ...flags]);
  expect([resultsIn(place, 'results'), place.has('log.json')]).toEqual([[], false]);
});

test('a directory that no run has used loses nothing', async () => {
  const place = project({ 'mine/summary.json': { checks: [{ name: 'a' }] }, 'mine/a.json': {} });
  expect((await place.cli(['--stric', '--out', 'mine'])).exitCode).toBe(2);
  expect(resultsIn(place, 'mine')).toEqual(['a.json', 'summary.json']);
});

test('the library and the variables are no different', async () => {
  const place = await afterARun();
  const env = cleanEnv({ CHECKRIDE_PINS: 'absent.toml' });
  const { exitCode } = await runChecks({ cwd: place.dir, env, stderr: { write() {} } });
  expect([exitCode, resultsIn(place)]).toEqual([2, []]);
});
