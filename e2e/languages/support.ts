import fs from 'node:fs';

import { expect } from 'vitest';

import { findingsFor } from '../../src/findings.ts';
import { expectExit } from '../../test/support/exit.ts';
import { type Files, type Project, project, type Result } from '../../test/support/project.ts';

/** The lines of a red run that name a finding, as `file:line rule`. */
function placesIn({ stderr }: Result) {
  return [...stderr.matchAll(/^\s+([^\s:]+(?::\d+)?)(?::\d+)? +([\w:/-]+) /gm)].map(
    ([, place, rule]) => `${place} ${rule}`,
  );
}

export function expectGreen(result: Result) {
  expectExit(result, 0);
}

export function expectRed(result: Result, ...places: string[]) {
  expectExit(result, 1);
  expect(placesIn(result), result.stderr).toEqual(expect.arrayContaining(places));
}

/** Adds lines to the end of a file, and gives `file:line` for the first of them. */
export function append(place: Project, file: string, lines: string) {
  const line = place.read(file).split('\n').length;
  fs.appendFileSync(place.path(file), lines);
  return (offset = 0) => `${file}:${line + offset}`;
}

export function committed(files: Files, env: Record<string, string>) {
  const place = project({ '.gitignore': '.check/\ntarget/\n', ...files });
  place.env = env;
  return place.commit('Start');
}

/** Every finding of one check of the last run. */
export function findingsOf(place: Project, name: string) {
  return findingsFor(place.check(name), place.path('.check'), { repoRoot: place.dir }) ?? [];
}
