import { expect } from 'vitest';

import { expectExit } from './exit.ts';
import type { Project } from './project.ts';

const runOnly = (place: Project, name: string, flags: string[]) => place.cli(['--strict', '--only', name, ...flags]);

/** Runs one check, which must execute and pass. It gives the check's entry in the summary. */
export async function expectGreen(place: Project, name: string, ...flags: string[]) {
  const stderr = expectExit(await runOnly(place, name, flags), 0);
  const check = place.check(name);
  expect(check.skipped, stderr).toBeUndefined();
  return check;
}

/** Runs one check, which must fail and say each of `expected`. It gives all that the run printed. */
export async function expectRed(place: Project, name: string, ...expected: (string | RegExp)[]) {
  const stderr = expectExit(await runOnly(place, name, []), 1);
  for (const text of expected) expect(stderr.replaceAll(/ +/g, ' ')).toMatch(text);
  return stderr;
}

/** The check's findings can be grandfathered, and it is then green. */
export async function expectBaselined(place: Project, name: string) {
  expectExit(await place.cli(['baseline', '--only', name]), 0);
  expect((await expectGreen(place, name)).baselined).toBeGreaterThan(0);
}
