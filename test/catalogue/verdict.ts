import { expect } from 'vitest';

import type { Project } from '../support/project.ts';

async function runOnly(place: Project, name: string, flags: string[]) {
  const { exitCode, stderr } = await place.cli(['--strict', '--only', name, ...flags]);
  const check = exitCode === 2 ? undefined : place.check(name);
  return { exitCode, stderr, check };
}

/** Runs one check, which must execute and pass. It gives the check's entry in the summary. */
export async function expectGreen(place: Project, name: string, ...flags: string[]) {
  const { exitCode, stderr, check } = await runOnly(place, name, flags);
  expect(exitCode, stderr).toBe(0);
  expect(check.skipped, stderr).toBeUndefined();
  return check;
}

/** Runs one check, which must fail and say each of `expected`. It gives all that the run printed. */
export async function expectRed(place: Project, name: string, ...expected: (string | RegExp)[]) {
  const { exitCode, stderr } = await runOnly(place, name, []);
  expect(exitCode, stderr).toBe(1);
  for (const text of expected) expect(stderr.replaceAll(/ +/g, ' ')).toMatch(text);
  return stderr;
}

/** The check's findings can be grandfathered, and it is then green. */
export async function expectBaselined(place: Project, name: string) {
  const { exitCode, stderr } = await place.cli(['baseline', '--only', name]);
  expect(exitCode, stderr).toBe(0);
  expect((await expectGreen(place, name)).baselined).toBeGreaterThan(0);
}
