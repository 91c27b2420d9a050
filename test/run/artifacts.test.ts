import fs from 'node:fs';

import { expect, test } from 'vitest';

import { projectWith, ran, sh } from '../support/checks.ts';
import type { Project } from '../support/project.ts';

const artifactsOf = (place: Project) =>
  fs
    .readdirSync(place.path('.check'))
    .filter((name) => name.endsWith('.txt'))
    .toSorted();

async function afterARun() {
  const checks = {
    a: sh('cat a.txt', { inputs: ['a.txt'] }),
    b: sh('cat b.txt; test ! -e .check/b.stdout.txt', { inputs: ['b.txt'] }),
  };
  const place = projectWith(checks, { 'a.txt': 'one', 'b.txt': 'two' }).commit();
  expect((await place.cli([])).exitCode).toBe(0);
  return place;
}

test('a reused result has its own artifacts, whatever was left in their place', async () => {
  const place = await afterARun();
  place.write({ '.check/a.stdout.txt': 'ONE', '.check/a.stderr.txt': 'old' }).remove('.check/b.stdout.txt');
  await place.cli([]);
  expect(ran(place)).toEqual(['a (cached)', 'b (cached)']);
  expect(artifactsOf(place).map((name) => place.read(`.check/${name}`))).toEqual(['one', 'two']);
});

test('a check that was left out keeps no artifact', async () => {
  const place = await afterARun();
  await place.cli(['--only', 'a']);
  expect([ran(place), artifactsOf(place)]).toEqual([['a (cached)'], ['a.stdout.txt']]);
});

test("a check's old artifact is gone before it runs again", async () => {
  const place = (await afterARun()).write({ 'b.txt': 'three' });
  expect((await place.cli([])).exitCode).toBe(0);
  expect([ran(place), place.read('.check/b.stdout.txt')]).toEqual([['a (cached)', 'b'], 'three']);
});

test('the summary says when it was written, in ISO 8601', async () => {
  const before = Date.now();
  const { timestamp } = (await afterARun()).json('.check/summary.json');
  expect(new Date(timestamp).toISOString()).toBe(timestamp);
  expect(Date.parse(timestamp)).toBeGreaterThanOrEqual(before);
  expect(Date.parse(timestamp)).toBeLessThanOrEqual(Date.now());
});
