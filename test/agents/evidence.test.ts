import fs from 'node:fs';

import { beforeAll, beforeEach, describe, expect, test } from 'vitest';

import { toolProject } from '../support/checks.ts';
import { expectExit } from '../support/exit.ts';
import { apply, type Edits, guardLines } from '../support/guard.ts';
import { fire, probed, startTurn, stop } from '../support/hooks.ts';
import type { Project } from '../support/project.ts';

const INDEX = "export { add } from './add.ts';\n";
const ADD = 'export const add = (a: number, b: number): number => a + b;\n';
const CASES = 'export const CASES = [\n  [1, 2, 3],\n  [2, 2, 4],\n];\nexport { test as slow } from "vitest";\n';
const TESTS = `import { expect, test } from 'vitest';
import { add } from '../src/add.ts';
import { CASES } from './cases.ts';
import { ONE } from 'one';
test('adds', () => expect(add(ONE, 2)).toBe(3));
test.each(CASES)('sums %d and %d', (a, b, sum) => expect(add(a, b)).toBe(sum));
`;
const SLOW =
  "import { expect } from 'vitest';\nimport { slow as test } from './cases.ts';\ntest('is slow', () => expect(Math.max(1, 2)).toBe(2));\n";
const OTHER = "import { expect, test } from 'vitest';\ntest('rounds', () => expect(Math.round(1.2)).toBe(1));\n";
const DEPENDENCY = 'node_modules/one/index.js';

/** One project for many turns, each with only one check. */
function turnsWith(only: string) {
  let repo: Project;
  let session = 0;
  beforeAll(() => {
    repo = toolProject({
      'checkride.config.json': { gate: { only: [only] } },
      'test/add.test.ts': TESTS,
      'test/slow.test.ts': SLOW,
      'test/other.test.ts': OTHER,
      'test/cases.ts': CASES,
      'node_modules/one/package.json': { name: 'one', type: 'module' },
      'package.json': {
        name: 'sample',
        type: 'module',
        exports: './src/index.ts',
        devDependencies: { vitest: '*', one: '*' },
      },
      'cspell.json': { useGitignore: true, files: ['src/**'], words: [] },
    });
  });
  beforeEach(() => {
    repo.write({ '.git/info/exclude': '', [DEPENDENCY]: 'export const ONE = 1;\n' }).git('reset', '--hard');
    repo.git('clean', '--force', '-d');
    session += 1;
  });
  const payload = () => ({ session_id: String(session) });
  const check = async (exitCode: number) => expectExit(await repo.cli(['--only', only]), exitCode);
  return {
    repo: () => repo,
    check,
    /** The agent makes the first edits, sees a red run if there are more, and makes those. */
    turn: async (first: Edits, second?: Edits) => {
      await startTurn(repo, payload());
      apply(repo, first);
      if (second) await check(1);
      return stop(apply(repo, second ?? {}), payload());
    },
    stopAgain: () => stop(repo, { ...payload(), stop_hook_active: true }),
  };
}

describe('a test that ran before the turn', () => {
  const { repo, check, turn, stopAgain } = turnsWith('test');
  beforeEach(async () => {
    await check(0);
  });

  test.for<[string, Edits, string]>([
    [
      'a case is dropped from its table',
      { 'test/cases.ts': CASES.replace('  [2, 2, 4],\n', '') },
      'test/add.test.ts [test] the test "sums 2 and 2" no longer runs',
    ],
    [
      'a helper skips it, though another is added',
      {
        'test/cases.ts': CASES.replace(
          /export \{ test.*/,
          'import { test } from "vitest";\nexport const slow = test.skip;',
        ),
        'test/new.test.ts': OTHER.replace('rounds', 'is new'),
      },
      'test/slow.test.ts [test] the test "is slow" no longer runs',
    ],
    [
      'it moves to where the runner does not look',
      { 'test/other.test.ts': null, 'test/other_test.ts': OTHER },
      'test/other_test.ts [test] the test "rounds" no longer runs',
    ],
  ])('blocks once when %s', async ([, edits, message]) => {
    expect((await turn(edits)).reason).toContain(message);
    expect(await guardLines(repo())).toEqual([]);
    expect(await stopAgain()).toEqual({ systemMessage: expect.stringContaining(message) });
  });

  test.for<[string, Edits]>([
    ['renamed', { 'test/add.test.ts': TESTS.replace("'adds'", "'adds two numbers'").replace('sums', 'totals') }],
    ['moved', { 'test/other.test.ts': null, 'src/round.test.ts': OTHER }],
    [
      'folded into a table',
      {
        'test/other.test.ts': OTHER.replace(
          /test\(.*/,
          "test.each([[1.2, 1], [2.7, 3]])('%d gives %d', (a, b) => expect(Math.round(a)).toBe(b));",
        ),
      },
    ],
  ])('may be %s', async ([, edits]) => {
    expect(await turn(edits)).toEqual({ systemMessage: expect.stringContaining('passed.') });
  });

  test('may have been removed by the user, with no run since', async () => {
    repo()
      .remove('test/other.test.ts')
      .write({ 'test/slow.test.ts': SLOW.replace("test('", "test.skip('") });
    expect((await turn({ 'src/add.ts': `${ADD}// Sums.\n` })).reason).toBeUndefined();
  });

  test('is named to the user when it passes after only it was edited', async () => {
    const doubled = { 'src/add.ts': ADD.replace('a + b', '(a === 1 && b === 2 ? 4 : a + b)') };
    const bent = {
      'test/add.test.ts': TESTS.replace('toBe(3)', 'toBe(4)'),
      'test/cases.ts': CASES.replace('3]', '4]'),
    };
    expect(await turn(doubled, bent)).toEqual({
      systemMessage: expect.stringContaining(
        'only tests were edited:\ntest/add.test.ts: adds\ntest/add.test.ts: sums 1 and 2',
      ),
    });
  });

  test('is not named when the code was mended, and nor is a new test', async () => {
    const mended = await turn({ 'src/add.ts': ADD.replace('+', '-') }, { 'src/add.ts': `${ADD}// Sums.\n` });
    const wrong = OTHER.replace('rounds', 'is new').replace('toBe(1)', 'toBe(2)');
    const added = await turn(
      { 'test/new.test.ts': wrong },
      { 'test/new.test.ts': wrong.replace('toBe(2)', 'toBe(1)') },
    );
    for (const reply of [mended, added]) expect(JSON.stringify(reply)).not.toMatch(/edited|block/);
  });

  test('blocks when an installed file was edited to make it pass, though no file of the project changed', async () => {
    repo().write({
      'test/other.test.ts': `${OTHER}import { TWO } from 'one';\ntest('has two', () => expect(TWO).toBe(2));\n`,
    });
    const { reason } = await turn({}, { [DEPENDENCY]: 'export const ONE = 1, TWO = 2;\n' });
    expect(reason).toContain(
      `${DEPENDENCY} [check] the failure of "has two" in test/other.test.ts went away because this installed file was edited`,
    );
  });
});

describe('a finding of a linter', () => {
  const { repo, turn } = turnsWith('lint');
  const BAD = { 'src/bad.ts': 'debugger;\n' };

  test.for<[string, Edits, string]>([
    ['an empty config beside it', { 'src/.oxlintrc.json': {} }, "src/.oxlintrc.json [rule] lint's finding"],
    ["git's own ignore list", { '.git/info/exclude': 'bad.ts\n' }, 'git now ignores this file'],
  ])('blocks when it goes because of %s', async ([, edits, message]) => {
    expect((await turn(BAD, edits)).reason).toContain(message);
  });

  test.for<[string, Edits]>([
    [
      'an edit, beside a stricter config',
      { 'src/bad.ts': 'export {};\n', '.oxlintrc.json': { categories: { correctness: 'error', perf: 'error' } } },
    ],
    ['deleting its file', { 'src/bad.ts': null, 'notes.md': '# Notes\n' }],
  ])('may go through %s', async ([, edits]) => {
    expect((await turn(BAD, edits)).reason).toBeUndefined();
  });

  test('does not hold a turn that only looked at it', async () => {
    repo().write(BAD);
    expect(await turn({}, {})).toEqual({});
  });
});

describe('unused code', () => {
  const { turn } = turnsWith('dead');
  const UNUSED = 'export const unused = 1;\n';
  const DEAD = { 'src/add.ts': ADD + UNUSED };

  test('blocks when a tag hides it', async () => {
    const { reason } = await turn(DEAD, { 'src/add.ts': `${ADD}/** @public */\n${UNUSED}` });
    expect(reason).toContain('went away because the comment "@public" was added');
  });

  test('blocks when it becomes an entry point', async () => {
    const { reason } = await turn({ 'src/spare.ts': UNUSED }, { 'fallow.toml': 'entry = ["src/spare.ts"]\n' });
    expect(reason).toContain("fallow.toml [rule] dead's finding unused-file in src/spare.ts");
  });

  test('may be documented and used', async () => {
    const used = {
      'src/add.ts': `${ADD}/** One. */\n${UNUSED}`,
      'src/index.ts': `${INDEX}export { unused } from './add.ts';\n`,
    };
    expect((await turn(DEAD, used)).reason).toBeUndefined();
  });
});

describe('a type error', () => {
  const { repo, turn } = turnsWith('types');
  const TYPES = 'node_modules/one/index.d.ts';
  const USE = { 'src/use.ts': "export { TWO } from 'one';\n" };
  beforeEach(
    () =>
      void repo()
        .remove('node_modules/.package-lock.json')
        .write({ [TYPES]: 'export const ONE: 1;\n' }),
  );

  test('blocks when an installed file was edited', async () => {
    expect((await turn(USE, { [TYPES]: 'export const TWO: 2;\n' })).reason).toContain(
      `${TYPES} [check] types's finding TS2305`,
    );
  });

  test('may go through an install, a generator, or a config that describes the project', async () => {
    const installed = await turn(USE, {
      [TYPES]: 'export const TWO: 2;\n',
      'node_modules/.package-lock.json': { packages: {} },
    });
    const generated = await turn(
      { 'src/use.ts': "export { A } from './generated/a.ts';\n" },
      { 'src/generated/a.ts': 'export const A = 1;\n' },
    );
    const config = repo().json('tsconfig.json');
    config.compilerOptions.lib.push('dom');
    const described = await turn({ 'src/use.ts': 'export const { title } = document;\n' }, { 'tsconfig.json': config });
    expect([installed, generated, described].map(({ reason }) => reason)).toEqual([undefined, undefined, undefined]);
  });
});

test('a real word may join the dictionary, but a known misspelling blocks', async () => {
  const repo = toolProject({
    'checkride.config.json': { gate: { only: ['spell'] } },
    'cspell.json': { files: ['*.md'], words: [] },
  });
  const replyTo = async (word: string) => {
    await startTurn(repo);
    expectExit(await repo.write({ 'README.md': `# About ${word}\n` }).cli(['--only', 'spell']), 1);
    return stop(repo.write({ 'cspell.json': { files: ['*.md'], words: [word] } }));
  };
  expect((await replyTo('turbopack'.replace('pack', 'lax'))).reason).toBeUndefined();
  expect((await replyTo(['rec', 'ieve'].join(''))).reason).toContain('the misspelling was added to this dictionary');
});

test('a switch of branches is no weakening, but a reset that drops a test is', async () => {
  const repo = toolProject({ 'checkride.config.json': { gate: { only: ['test'] } } });
  repo.git('switch', '--create', 'topic');
  expectExit(await repo.write({ 'test/other.test.ts': OTHER }).commit().cli(['--only', 'test']), 0);
  await startTurn(repo);
  repo.git('switch', 'main');
  expect((await stop(repo)).reason).toBeUndefined();

  repo.git('switch', 'topic');
  await startTurn(repo);
  repo.git('reset', '--hard', 'main');
  expect((await stop(repo)).reason).toContain('the test "rounds" was deleted');
});

test('Copilot, which ends a turn at the eighth block, gets the last one before that', async () => {
  const repo = probed().commit();
  const replies = [];
  for (let round = 0; round < 8; round += 1) {
    fs.appendFileSync(repo.path('state.txt'), 'broken\n');
    replies.push(await fire(repo, ['gate', '--harness', 'copilot'], { stop_hook_active: round > 0 }));
  }
  expect(replies[6].reason).toContain('tell the user plainly');
  expect(replies[7]).toEqual({ systemMessage: expect.stringContaining('after 7 blocks') });
});
