import fs from 'node:fs';

import { beforeAll, beforeEach, expect, test } from 'vitest';

import { executed, projectWith, sh, toolProject } from '../support/checks.ts';
import { blockIn } from '../support/docs.ts';
import { expectExit } from '../support/exit.ts';
import { type Files, type Project, project } from '../support/project.ts';

const ADD = 'export const add = (a: number, b: number): number => a + b;\n';
const FAULTY = `${ADD}debugger;  // wrold\n`;

let repo: Project;
beforeAll(async () => {
  repo = toolProject({
    '.prettierrc.json': { singleQuote: true },
    'checkride.config.json': { checks: { format: 'prettier' } },
  }).link(['prettier']);
  await repo.cli(['fix', '--only', 'format']);
  repo.commit();
});
beforeEach(() => {
  repo.git('reset', '--hard');
  repo.git('clean', '--force', '-d');
});

function stage(staged: Files, unstaged: Files = {}) {
  repo.write(staged).git('add', '--all');
  return repo.write(unstaged);
}

/** Also makes sure that the run changed neither the index nor a file. */
async function check(exitCode: number, ...args: string[]) {
  const state = () => [
    repo.git('diff'),
    repo.git('stash', 'list'),
    repo.git('status', '--porcelain'),
    fs.readFileSync(repo.path('.git/index')),
  ];
  const before = state();
  const report = expectExit(await repo.cli(['--staged', ...args]), exitCode);
  expect(fs.readFileSync(repo.path('.git/index')).equals(before[3])).toBe(true);
  expect(state().slice(0, 3)).toEqual(before.slice(0, 3));
  return report;
}

const namesWhere = (isWanted: (check) => boolean) =>
  repo
    .json('.check/summary.json')
    .checks.filter(isWanted)
    .map(({ name }) => name);
const leftOut = () => namesWhere((each) => each.reason_code === 'unstaged');

test('with everything staged, it reuses a green run', async () => {
  expectExit(await repo.write({ 'src/add.ts': `${ADD}// Sums.\n` }).cli(), 0);
  stage({});
  await check(0);
  expect([executed(repo), leftOut()]).toEqual([[], []]);
  expect(repo.json('.check/summary.json').run).toEqual({ partial: true, staged: true });
});

test('a staged fault is refused, though the work tree has mended it', async () => {
  stage({ 'src/add.ts': FAULTY }, { 'src/add.ts': ADD });
  expect(await check(1)).toContain('src/add.ts:2:1 eslint(no-debugger)');
  expect(namesWhere(({ ok }) => !ok)).toEqual(['format', 'lint', 'spell']);
});

test('an unstaged fault is not, and the checks that would read it are named', async () => {
  stage({ 'src/add.ts': `${ADD}// Sums.\n` }, { 'src/add.ts': FAULTY.replace('+', '-'), 'src/néw file.ts': FAULTY });
  expect(await check(0)).toMatch(/types .* left out, since it may read src\/add\.ts/);
  expect(leftOut()).toEqual(['types', 'dead', 'test']);
  expect(await check(0, '--list')).toMatch(/types .* skip +left out[^]*lint .* run +it judges a copy/);
});

test('a check of the whole program runs when it reads nothing that is unstaged', async () => {
  stage(
    { 'src/add.ts': ADD.replace('+', '-').replace('): number', '): string') },
    { 'README.md': '### wrold\n# A', 'notes.md': 'wrold' },
  );
  await check(1);
  expect([namesWhere(({ ok }) => !ok), leftOut()]).toEqual([['types', 'test'], []]);
});

test('tests that turn out to read an untracked file are left out, whether they run or are cached', async () => {
  const reading =
    "import fs from 'node:fs';\nimport { test } from 'vitest';\ntest('reads', () => void fs.readFileSync('data.txt'));\n";
  stage({ 'test/data.test.ts': reading }, { 'data.txt': 'one' });
  for (const _ of ['run', 'cached'])
    expect(await check(0, '--only', 'test,docs')).toContain('left out, since it reads data.txt');
});

test("the staged config and the staged targets of links count, not the work tree's", async () => {
  stage(
    { 'src/add.ts': `${ADD}debugger;\n`, 'README.md': '# Sample\n\n[New](new.md)\n' },
    { '.oxlintrc.json': {}, 'new.md': '# New\n' },
  );
  await check(1, '--only', 'lint,links');
  expect(namesWhere(({ ok }) => !ok)).toEqual(['lint', 'links']);
});

test("a check does not get the variables with which git would reach the commit's index", async () => {
  const place = projectWith({ own: sh('[ -z "$GIT_INDEX_FILE$GIT_DIR" ]') }).commit();
  expectExit(await place.cli(['--staged'], { env: { GIT_INDEX_FILE: '.git/index', GIT_DIR: '.git' } }), 0);
});

test('it needs git, and goes with no other way of narrowing', async () => {
  expect(expectExit(await project().cli(['--staged']), 2)).toContain('--staged needs git');
  expect(expectExit(await repo.cli(['--staged', '--changed']), 2)).toContain('cannot be combined with --changed');
});

const UGLY = 'export const  a = new String(1)   ;\nexport const b = [...[1]];\n';
const FIXED = 'export const a = new String(1);\nexport const b = [1];\n';
const fixed = () => ['a', 'b', 'c'].filter((name) => repo.read(`src/${name}.ts`) !== UGLY);
const THREE = { 'src/a.ts': UGLY, 'src/b.ts': UGLY, 'src/c.ts': UGLY };

test('fix touches only the files that it is given', async () => {
  expectExit(await repo.write(THREE).cli(['fix', 'a.ts'], { cwd: 'src' }), 0);
  expect([fixed(), repo.read('src/a.ts')]).toEqual([['a'], FIXED]);
  expect(expectExit(await repo.cli(['fix', 'src/gone.ts']), 2)).toContain('src/gone.ts is not a file');
  await repo.cli(['fix', 'src']);
  expect(fixed()).toEqual(['a', 'b', 'c']);
});

test('fix leaves a file alone that the tool ignores, though it is named', async () => {
  repo.write({
    ...THREE,
    '.prettierignore': 'a.ts\n',
    '.oxlintrc.json': { categories: { correctness: 'error' }, ignorePatterns: ['a.ts'] },
  });
  expectExit(await repo.cli(['fix', 'src/a.ts']), 0);
  expect(fixed()).toEqual([]);
});

test('a fix command that takes no files is held to them too', async () => {
  const shouts = sh('true', { fixArgs: ['-c', 'for file in *.txt; do echo FIXED > $file; done; touch new.txt'] });
  const place = projectWith({ shouts }, { 'a.txt': 'a', 'b.txt': 'b' }).commit().write({ 'b.txt': 'edited' });
  expectExit(await place.cli(['fix', '--changed']), 0);
  expect([place.read('a.txt'), place.read('b.txt'), place.has('new.txt')]).toEqual(['a', 'FIXED\n', false]);
});

test('fix --staged stages a fix only in a file that was wholly staged', async () => {
  stage({ 'src/a.ts': UGLY, 'src/b.ts': UGLY }, { 'src/b.ts': `${UGLY}// Later.\n`, 'src/c.ts': UGLY });
  expect(expectExit(await repo.cli(['fix', '--staged']), 0)).toContain(
    'Not staged, because of other unstaged changes: src/b.ts.',
  );
  expect([repo.git('show', ':src/a.ts'), repo.git('show', ':src/b.ts')]).toEqual([FIXED, UGLY]);
  expect([repo.read('src/b.ts'), repo.read('src/c.ts')]).toEqual([`${FIXED}// Later.\n`, UGLY]);
});

test("the manual's commands run", async () => {
  stage({ 'src/add.ts': `${ADD}// Sums.\n` });
  const lines = blockIn('docs/committing.md', 'checkride --staged').trim().split('\n');
  for (const line of lines) expectExit(await repo.cli(line.replace(/ +#.*/, '').split(' ').slice(1)), 0);
  expect([lines.length, repo.has('.git/hooks/pre-commit')]).toEqual([4, false]);
});
