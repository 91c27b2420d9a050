import fs from 'node:fs';
import path from 'node:path';

import { findingsFor } from '../../src/findings.ts';
import { Project, REPO_ROOT, tempDir } from './project.ts';

export const OXLINT_CONFIG = {
  categories: { correctness: 'off' },
  rules: { 'no-debugger': 'error', 'no-var': 'warn' },
};

/** A `PATH` entry with some of this repository's tools, as a machine that has them installed would. */
export function toolsOnPath(...names: string[]) {
  const directory = tempDir('bin');
  for (const name of names)
    fs.symlinkSync(fs.realpathSync(path.join(REPO_ROOT, 'node_modules/.bin', name)), path.join(directory, name));
  return [directory, path.dirname(process.execPath), '/usr/bin', '/bin'].join(path.delimiter);
}

export function cloneOf(origin: Project) {
  const clone = new Project(tempDir());
  clone.env = origin.env;
  clone.git('clone', '--quiet', origin.dir, '.');
  return clone;
}

/** Every entry under a directory, with when it was last written. Even a file made and removed shows, in its parent. */
function stampsUnder(directory: string): string[] {
  const stamp = `${directory} ${fs.lstatSync(directory).mtimeMs}`;
  if (!fs.lstatSync(directory).isDirectory()) return [stamp];
  return [stamp, ...fs.readdirSync(directory).flatMap((name) => stampsUnder(path.join(directory, name)))];
}

/** Gives a function that lists what has been written under the directory since. */
export function watchWrites(directory: string) {
  const before = new Set(stampsUnder(directory));
  return () => stampsUnder(directory).filter((stamp) => !before.has(stamp));
}

export function summaryIn(runDir: string) {
  return JSON.parse(fs.readFileSync(path.join(runDir, 'summary.json'), 'utf8'));
}

/** By check: `passed`, `failed`, or why it was skipped. */
export function statusesIn(runDir: string): Record<string, string> {
  return Object.fromEntries(
    summaryIn(runDir).checks.map(({ name, ok, skipped, reason }) => [
      name,
      skipped ? reason : ok ? 'passed' : 'failed',
    ]),
  );
}

export function findingsIn(runDir: string, repoRoot: string) {
  return Object.fromEntries(
    summaryIn(runDir).checks.map((check) => [check.name, findingsFor(check, runDir, { repoRoot })]),
  );
}
