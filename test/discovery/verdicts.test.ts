// The adopted checks really run here, and each verdict is the one that the repository's own command gives.
import { expect, test } from 'vitest';

import { adopt, repoWith } from '../support/adopt.ts';
import { expectExit } from '../support/exit.ts';
import type { Files, Project } from '../support/project.ts';

const COMPILER = { strict: true, types: [], lib: ['es2022'], module: 'preserve' };
const PASSES = 'process.exitCode = 0;\n';
const FAILS = 'process.exitCode = 1;\n';

const typed = (scripts: Record<string, string>, files: Files, manifest?: object) =>
  repoWith(scripts, { '.gitignore': 'node_modules\ndist\ngenerated\n', ...files }, manifest).link(['typescript']);

async function failedIn(repo: Project, ...flags: string[]) {
  await repo.cli(flags);
  return repo.json('.check/summary.json').checks.flatMap(({ name, ok }) => (ok ? [] : name));
}

test('test:unit fails the run, though test passes', async () => {
  const repo = repoWith({ test: 'node a.js', 'test:unit': 'node b.js' }, { 'a.js': PASSES, 'b.js': PASSES });
  await adopt(repo, '--baseline');
  expect(await failedIn(repo.write({ 'b.js': FAILS }))).toEqual(['test-unit']);
});

test('a check that runs as written follows later edits of its script or target', async () => {
  const repo = repoWith({ lint: 'node a.js' }, { 'a.js': PASSES, 'b.js': FAILS, Makefile: 'verify:\n\tnode a.js 1\n' });
  await adopt(repo, '--baseline');
  repo.write({ 'package.json': repo.read('package.json').replace('a.js', 'b.js'), Makefile: 'verify:\n\tnode b.js\n' });
  expect(await failedIn(repo)).toEqual(['lint', 'verify']);
});

test('a generator before tsc runs first, also under --only types, and its absence is no debt', async () => {
  const generator = (type: string) =>
    `const fs = require('fs'); fs.mkdirSync('generated', { recursive: true }); fs.writeFileSync('generated/id.ts', 'export type Id = ${type};');`;
  const repo = typed(
    { typecheck: 'node gen.js && tsc' },
    {
      'gen.js': generator('number'),
      'tsconfig.json': { compilerOptions: { ...COMPILER, noEmit: true }, include: ['src'] },
      'src/a.ts': "import type { Id } from '../generated/id';\nexport const id: Id = 1;\n",
    },
  );
  expect(await adopt(repo, '--baseline')).toMatch(/holds (no|0) findings/);
  expect(await failedIn(repo.remove('generated'), '--only', 'types')).toEqual([]);
  expect(await failedIn(repo.write({ 'gen.js': generator('string') }), '--only', 'types')).toEqual(['types']);
});

test('an old type error does not fail the tests that follow tsc in a script', async () => {
  const repo = typed(
    { test: 'tsc && vitest run' },
    {
      'tsconfig.json': { compilerOptions: { ...COMPILER, noEmit: true }, include: ['src'] },
      'src/old.ts': 'export const count: number = "one";\n',
      'a.test.js': "import { test } from 'vitest';\ntest('passes', () => {});\n",
    },
  ).link(['vitest']);
  await adopt(repo, '--baseline');
  expect(await failedIn(repo)).toEqual([]);
  expect(repo.check('test')).toMatchObject({ adapter: 'vitest', exit_code: 0 });
});

test("tests that run tsc's output wait for it, and its old errors do not hold them back", async () => {
  const source = (code: number) => `export const count: number = "one";\nexport const code = ${code};\n`;
  const repo = typed(
    { test: 'tsc && node run.mjs' },
    {
      'tsconfig.json': { compilerOptions: { ...COMPILER, outDir: 'dist', rootDir: 'src' }, include: ['src'] },
      'src/a.mts': source(0),
      'run.mjs': "process.exitCode = (await import('./dist/a.mjs')).code;\n",
    },
  );
  await adopt(repo, '--baseline');
  expect(await failedIn(repo.remove('dist'))).toEqual([]);
  expect(await failedIn(repo.write({ 'src/a.mts': source(1) }))).toEqual(['test']);
});

test('a member in a folder that looks like samples is checked', async () => {
  const files = {
    'examples/one/package.json': { name: 'one', scripts: { lint: 'oxlint --deny-warnings' } },
    'examples/one/a.js': '',
  };
  const repo = repoWith(
    { lint: 'oxlint src' },
    { '.gitignore': 'node_modules\n', ...files },
    { workspaces: ['examples/*'] },
  );
  await adopt(repo.link(['oxlint']), '--baseline');
  expect(await failedIn(repo.write({ 'examples/one/a.js': 'debugger;\n' }))).toEqual(['one:lint']);
});

test('with no check for its code, init --baseline fails and says what to add', async () => {
  const said = expectExit(await repoWith({ start: 'node src' }).cli(['init', '--baseline']), 1);
  expect(said).toMatch(/No check reads the ts code of this project\. Add one to "checks"/);
});

test('guard reports a make target that a check runs, once it checks less', async () => {
  const repo = repoWith({}, { Makefile: 'verify:\n\tnode a.js\n\tnode b.js\n' });
  await adopt(repo);
  repo.commit().write({ Makefile: 'verify:\n\tnode a.js\n' });
  expect(expectExit(await repo.cli(['guard', '--base', 'HEAD']), 1)).toContain('runs a target that may check less');
});

test('prelint runs before the part of lint that reads its output', async () => {
  const repo = repoWith(
    { prelint: 'node copy.js', lint: 'oxlint copy.js && node rules.js' },
    {
      '.gitignore': 'node_modules\nmade.js\n',
      'copy.js': "require('fs').copyFileSync('input.js', 'made.js');\n",
      'rules.js': "require('./made.js');\n",
      'input.js': PASSES,
    },
  ).link(['oxlint']);
  await adopt(repo, '--baseline');
  expect(await failedIn(repo.write({ 'input.js': FAILS }), '--only', 'lint')).toEqual(['rules']);
});

test('a deploy script that only writes a file never runs', async () => {
  const scripts = { deploy: 'sh ship.sh', test: 'npm run deploy && node test.js' };
  const repo = repoWith(scripts, { 'ship.sh': 'echo 1 > RELEASED\n', 'test.js': PASSES });
  await adopt(repo, '--baseline');
  expect(repo.has('RELEASED')).toBe(false);
});

test.each([
  ['puts its failure off', ['node lint.js || failed=1', 'if [ -n "$failed" ]; then exit 1; fi'], FAILS],
  ['sources its variables', ['source env.sh', 'node lint.js'], 'process.exitCode = Number(process.env.STRICT);\n'],
])('a CI job that %s fails here too', async (_name, script, lint) => {
  const files = { '.gitlab-ci.yml': JSON.stringify({ lint: { script } }), 'env.sh': 'export STRICT=1\n' };
  const repo = repoWith({}, { ...files, 'lint.js': PASSES });
  await adopt(repo, '--baseline');
  expect(await failedIn(repo.write({ 'lint.js': lint }))).toEqual(['lint']);
});

test("one language's custom check does not read the code of another", async () => {
  const targets = {
    ts: { lang: 'ts', root: '.' },
    go: { lang: 'go', root: '.', checks: { lint: { command: 'true' } } },
  };
  const repo = repoWith({}, { 'go.mod': 'module x\n', 'src/a.js': '', 'checkride.config.json': { targets } });
  expect(await failedIn(repo, '--only', 'unclaimed')).toEqual(['unclaimed']);
});
