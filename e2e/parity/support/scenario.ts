import { format } from 'prettier';
import { describe, expect, test, type TestContext } from 'vitest';

import type { CheckSummary } from '../../../src/model/summary.ts';
import { IS_LONG_RUN } from '../../../test/support/long-run.ts';
import { type Files, Project } from '../../../test/support/project.ts';
import { packedProduct } from '../../support/provision.ts';
import { type Kind, KINDS, type Subject } from './subject.ts';

/** Each project is built about ten times, while others compete for the cores. */
const TIMEOUT = 30 * 60_000;

/** The name or slot of a check that fits each kind of fault. */
const CAUGHT_BY: Record<Kind, RegExp> = {
  type: /type/,
  lint: /lint/,
  format: /format|fmt/,
  test: /test/,
  build: /build/,
};

const signOf = ({ faults }: Subject, kind: Kind) => faults[kind].shows ?? new RegExp(`planted[-_]${kind}`);
const changesIn = (repo: Project) => repo.git('status', '--porcelain') + repo.git('diff', 'HEAD');

/** Runs a command line, and gives all that it printed. */
async function expectVerdict(repo: Project, line: string, verdict: 'green' | 'red') {
  const { exitCode, stdout, stderr } = await repo.run(['sh', '-c', line]);
  const output = stdout + stderr;
  expect(exitCode === 0 ? 'green' : 'red', `${line}\n${output}`).toBe(verdict);
  return { exitCode, output };
}

/** JSON is laid out by Prettier, since most of the projects check its format. */
async function write(repo: Project, files: Files) {
  for (const [filepath, contents] of Object.entries(files)) {
    const text =
      typeof contents === 'string' ? contents : await format(JSON.stringify(contents, null, 2), { filepath });
    repo.write({ [filepath]: text });
  }
}

async function committed(context: TestContext, { toolchain, files }: Subject) {
  const repo = new Project();
  repo.env = await toolchain.env(context);
  await write(repo, files);
  if (toolchain.lock) await expectVerdict(repo, toolchain.lock, 'green');
  return repo.commit('Start');
}

async function installedClone(repo: Project, { toolchain }: Subject) {
  const clone = new Project();
  clone.env = repo.env;
  clone.git('clone', '--quiet', repo.dir, '.');
  await expectVerdict(clone, toolchain.install, 'green');
  return clone;
}

/** What git ignores stays after the faults are undone, as a stale build would in a person's checkout. */
async function withFaults(repo: Project, { faults }: Subject, kinds: Kind[], judge: () => Promise<unknown>) {
  for (const kind of kinds) await write(repo, faults[kind].files);
  repo.git('add', '--all');
  const planted = changesIn(repo);
  await judge();
  expect(changesIn(repo), 'A check edited the project').toBe(planted);
  repo.git('reset', '--quiet', '--hard');
}

async function expectOwnGreen(repo: Project, { commands }: Subject) {
  for (const line of new Set(Object.values(commands))) await expectVerdict(repo, line, 'green');
  expect(changesIn(repo)).toBe('');
}

async function expectOwnRed(repo: Project, subject: Subject, kind: Kind) {
  expect((await expectVerdict(repo, subject.commands[kind], 'red')).output).toMatch(signOf(subject, kind));
}

const runOurs = (repo: Project, { toolchain }: Subject, verdict: 'green' | 'red') =>
  expectVerdict(repo, `${toolchain.checkride} --include build`, verdict);

/** All that a check's tool printed, of which the terminal shows only the end. */
function outputOf(repo: Project, { name }: CheckSummary) {
  const files = ['stdout', 'stderr'].map((stream) => `.check/${name.replace(':', '/')}.${stream}.txt`);
  return files.flatMap((file) => (repo.has(file) ? [repo.read(file)] : []));
}

async function expectOursRed(repo: Project, subject: Subject, kind: Kind) {
  const { exitCode, output } = await runOurs(repo, subject, 'red');
  expect(exitCode, output).toBe(1);
  const fits = subject.faults[kind].caughtBy ?? CAUGHT_BY[kind];
  const checks: CheckSummary[] = repo.json('.check/summary.json').checks;
  // A check that never started, because one that it needs failed, has caught nothing.
  const failed = checks.filter((check) => !check.ok && (check.exit_code ?? -1) >= 0);
  const caught = failed.filter(({ name, slot = '' }) => fits.test(`${name} ${slot}`));
  expect(caught, `No check like ${fits} caught the ${kind} fault:\n${output}`).not.toEqual([]);
  expect([output, ...caught.flatMap((check) => outputOf(repo, check))].join('\n')).toMatch(signOf(subject, kind));
}

/** Ours always runs first, so that it gains nothing from what the project's own commands build or generate. */
async function expectParity(context: TestContext, subject: Subject) {
  const repo = await committed(context, subject);
  const { exitCode, stderr } = await repo.run([(await packedProduct()).checkride, 'init', '--baseline', '--install']);
  expect(exitCode, stderr).toBe(0);
  expect(changesIn(repo.commit('Adopt checkride'))).toBe('');

  const clone = await installedClone(repo, subject);
  await runOurs(clone, subject, 'green');
  await expectOwnGreen(clone, subject);
  for (const kind of KINDS) {
    await withFaults(clone, subject, [kind], async () => {
      await expectOursRed(clone, subject, kind);
      await expectOwnRed(clone, subject, kind);
    });
  }
  await runOurs(clone, subject, 'green');
  expect(changesIn(clone)).toBe('');
}

/** If two commands caught one fault, a check that adoption dropped could hide behind the other. */
async function expectFaultsApart(context: TestContext, subject: Subject) {
  const clone = await installedClone(await committed(context, subject), subject);
  await expectOwnGreen(clone, subject);
  for (const kind of KINDS) {
    const others = KINDS.filter((other) => other !== kind && !subject.faults[other].alsoFails?.includes(kind));
    await withFaults(clone, subject, others, () => expectVerdict(clone, subject.commands[kind], 'green'));
    await withFaults(clone, subject, [kind], () => expectOwnRed(clone, subject, kind));
  }
}

/** `-t 'our verdict'` runs only the tests of checkride, and `-t 'without checkride'` only those of the projects. */
export function describeParity(name: string, subject: Subject, { isQuick = false } = {}) {
  describe(`parity with ${name}`, { timeout: TIMEOUT }, () => {
    test.runIf(isQuick || IS_LONG_RUN)('our verdict is its own', (context) => expectParity(context, subject));
    test.runIf(IS_LONG_RUN)('without checkride, each command catches its own fault', (context) =>
      expectFaultsApart(context, subject),
    );
  });
}
