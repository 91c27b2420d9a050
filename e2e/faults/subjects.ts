import fs from 'node:fs';
import path from 'node:path';

import * as fc from 'fast-check';
import { globbySync } from 'globby';
import { expect } from 'vitest';

import { age, initialized } from '../../test/support/aged-project.ts';
import { projectWith, sh } from '../../test/support/checks.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { BIN, Project, project, tempDir } from '../../test/support/project.ts';

export const rounds = (short: number) => (IS_LONG_RUN ? 200 : short);

export const fractions = (seed: number, short = 3) =>
  fc.sample(
    fc.integer({ min: 0, max: 1000 }).map((part) => part / 1000),
    { seed, numRuns: rounds(short), unbiased: true },
  );

const brokenLinks = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`docs/${index}.md`, `[a](absent-${index}.md)\n`]));

/** Each command that writes, with a project for it to work on. */
export const SUBJECTS: Record<string, () => Promise<{ start: Project; args: string[] }>> = {
  init: async () => ({
    start: project({ 'README.md': '# Mine\n', '.gitignore': 'mine\n' }),
    args: ['init', '--name', 'demo'],
  }),
  async baseline() {
    const start = project(brokenLinks(5));
    await start.cli(['baseline']);
    return { start: start.write(brokenLinks(60)).remove('.check').commit(), args: ['baseline'] };
  },
  async upgrade() {
    const edits = {
      'fallow.toml': (text: string) => `# older\n${text}`,
      'rules/ts/named-exports.yml': () => undefined,
      'rules/ts/retired.yml': () => 'id: retired\n',
    };
    return { start: age(await initialized(), edits).commit(), args: ['upgrade'] };
  },
  async run() {
    const start = projectWith({ talks: sh('seq 20000', { inputs: ['docs'] }) }, brokenLinks(60));
    await start.cli(['baseline']);
    // The run has a fixed finding to take out of the baseline.
    return { start: start.remove('docs/0.md').remove('.check').commit(), args: ['--digest'] };
  },
};

export const commandOf = (args: string[]) => [process.execPath, BIN, ...args];

export function copyOf(source: Project) {
  const copy = new Project(tempDir());
  fs.cpSync(source.dir, copy.dir, { recursive: true });
  return copy;
}

/** Every project file with its bytes. The directories left out hide themselves from git. */
export function filesOf(directory: string) {
  const names = globbySync('**', { cwd: directory, dot: true, ignore: ['.git', '.check', '.checkride-staging'] });
  return new Map(names.toSorted().map((name) => [name, fs.readFileSync(path.join(directory, name), 'latin1')]));
}

export async function prepare(name: string) {
  const { start, args } = await SUBJECTS[name]();
  const done = copyOf(start);
  const started = Date.now();
  const { exitCode, stderr } = await done.run(commandOf(args));
  expect(exitCode, stderr).toBe(0);
  const [before, after] = [filesOf(start.dir), filesOf(done.dir)];
  expect(after).not.toEqual(before);
  return { start, args, before, after, durationMs: Date.now() - started };
}

export type Prepared = Awaited<ReturnType<typeof prepare>>;

/** Each file is as it was or as it will be, and each JSON artifact parses. */
export function expectWhole(directory: string, { before, after }: Prepared) {
  const now = filesOf(directory);
  const torn = [...new Set([...before.keys(), ...after.keys()])].filter(
    (name) => ![before.get(name), after.get(name)].includes(now.get(name)),
  );
  expect(torn).toEqual([]);
  for (const name of globbySync('.check/*.json', { cwd: directory }))
    JSON.parse(fs.readFileSync(path.join(directory, name), 'utf8'));
}

export function expectFinished(directory: string, { after }: Prepared) {
  const now = filesOf(directory);
  expect([...now.keys()]).toEqual([...after.keys()]);
  expect([...now.keys()].filter((name) => now.get(name) !== after.get(name))).toEqual([]);
}

export function expectNoStackTrace(stderr: string) {
  expect(stderr).not.toMatch(/^\s+at .*:\d+|internal error/m);
}
