import fs from 'node:fs';

import { expect, test } from 'vitest';

import { sh } from '../support/checks.ts';
import { OXLINT_CONFIG } from '../support/ci.ts';
import { blockIn } from '../support/docs.ts';
import { type Project, project, REPO_ROOT } from '../support/project.ts';

const CONFIG = 'checkride.config.json';
const jsonOf = async (repo: Project, command: string) => JSON.parse((await repo.cli([command, '--json'])).stdout);

test('triage names the one type error behind several red checks, and not the old ones', async () => {
  const repo = project({
    [CONFIG]: {
      checks: { types: 'tsc', lint: 'oxlint', dead: 'fallow', test: 'vitest', starts: sh('node src/index.ts') },
    },
    'package.json': { name: 'a', type: 'module', main: 'src/index.ts', devDependencies: { vitest: '*' } },
    'tsconfig.json': {
      compilerOptions: {
        strict: true,
        lib: ['es5'],
        types: [],
        module: 'preserve',
        noEmit: true,
        allowImportingTsExtensions: true,
      },
      include: ['src'],
    },
    '.oxlintrc.json': OXLINT_CONFIG,
    'src/a-legacy.ts': 'export const old: string = 1;\n',
    'src/math.ts': 'export const add = (a: number, b: number) => a + b;\n',
    'src/index.ts':
      "import { add } from './math.ts';\nexport { old } from './a-legacy.ts';\nexport const three = add(1, 2);\n",
    'test/a.test.ts':
      "import { expect, test } from 'vitest';\nimport { three } from '../src/index.ts';\ntest('adds', () => expect(three).toBe(3));\n",
    '.gitignore': 'node_modules\n',
  }).link(['typescript', 'oxlint', 'fallow', 'vitest']);
  await repo.commit().cli(['baseline']);
  repo.write({
    'src/math.ts': 'export const plus = (a: number, b: number) => a + b;\n',
    'test/other.js': 'debugger;\n',
  });
  repo.write({ 'test/a.test.ts': `import './other.js';\n${repo.read('test/a.test.ts')}` });
  expect((await repo.cli()).stderr).toContain('5 of 5 checks failed');

  const { exitCode, stdout, stderr } = await repo.cli(['triage']);
  expect([exitCode, stdout]).toEqual([0, '']);
  expect(stderr).toBe(blockIn('docs/reviewers.md', 'Likely root cause'));
  fs.utimesSync(repo.path('src/math.ts'), new Date(), new Date(Date.now() + 5000));
  expect(await jsonOf(repo, 'triage')).toMatchObject({
    ok: false,
    stale: true,
    causes: [{ check: 'types', finding: { file: 'src/index.ts', line: 1 } }, { check: 'lint' }],
  });
});

test('triage puts a missing install first, once, and says when there is nothing to explain', async () => {
  const repo = project({
    [CONFIG]: {
      checks: {
        own: sh('echo last words; exit 4', { order: 'first' }),
        fine: sh('true'),
        types: 'tsc',
        lint: 'oxlint',
      },
    },
    'package.json': { devDependencies: { typescript: '1', oxlint: '1' } },
  });
  expect(await repo.cli(['triage'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('holds no finished run'),
  });
  await repo.cli();
  expect((await jsonOf(repo, 'triage')).causes).toMatchObject([
    { kind: 'setup', check: 'types', explains: ['lint'], message: expect.stringContaining(' install') },
    { kind: 'code', check: 'own', message: 'exited with code 4\nlast words' },
  ]);
  await repo.cli(['--only', 'fine']);
  expect((await repo.cli(['triage'])).stderr).toBe('The last run was green, but partial.\n');
});

test('qa summarizes duplication and complexity, and says how to get what is missing', async () => {
  const branches = Array.from(
    { length: 30 },
    (_, index) => `  if (value === ${index}) return compute(value, ${index}) + other(value);\n`,
  ).join('');
  const tangled = `export function tangled(value) {\n${branches}}\n`;
  const repo = project({
    [CONFIG]: { checks: { dupes: 'fallow', health: 'fallow', dead: false } },
    'package.json': { name: 'a' },
    'a.js': tangled,
    'b.js': tangled,
  }).link(['fallow']);
  await repo.cli();
  const { sections } = await jsonOf(repo, 'qa');
  expect(sections).toMatchObject([
    { measure: 'coverage', status: 'missing' },
    {
      measure: 'mutation',
      status: 'missing',
      summary: 'not in the last run. Run: checkride --include dupes,health,mutation',
    },
    {
      measure: 'dupes',
      status: 'measured',
      score: expect.toSatisfy((score) => score > 50),
      spots: { 0: { file: 'a.js' } },
    },
    { measure: 'health', status: 'measured', score: expect.any(Number), spots: { 0: { file: 'a.js', line: 1 } } },
  ]);
  expect((await repo.cli(['qa'])).stderr).toMatch(
    /^health: score [\d.]+ of 100 \(2 places over the limits\)\n {2}a\.js:1 tangled is too complex/m,
  );
});

test('qa reads each coverage format, the newest first, and calls no damaged one good', async () => {
  const repo = project({ [CONFIG]: { checks: { test: sh('true') } } });
  await repo.cli();
  const coverage = async () => (await jsonOf(repo, 'qa')).sections[0];
  expect(await coverage()).toMatchObject({ status: 'missing', summary: expect.stringContaining('no coverage report') });

  const at = (line: number) => ({ start: { line } });
  const reports = {
    'coverage/coverage-summary.json': {
      total: { lines: { total: 4, covered: 1 } },
      [repo.path('a')]: { lines: { total: 4, covered: 1 } },
    },
    'coverage/coverage-final.json': {
      [repo.path('a')]: {
        statementMap: [1, 2, 3, 4, 4].reduce((map, line, id) => Object.assign(map, { [id]: at(line) }), {}),
        s: { 0: 2, 1: 0, 2: 0, 3: 0, 4: 0 },
      },
    },
    'lcov.info': 'TN:\r\nSF:a\r\nDA:1,3\r\nDA:2,0\r\nDA:3,0\r\nDA:4,0\r\nend_of_record\r\n',
    'cover.out': 'mode: set\na:1.1,2.2 1 0\na:1.1,2.2 1 1\na:3.1,6.2 3 0\n',
  };
  for (const [file, report] of Object.entries(reports)) {
    repo.write({ [file]: report });
    expect(await coverage(), file).toMatchObject({
      summary: '25% covered (1 of 4)',
      spots: [{ file: 'a', message: '3 of 4 not covered' }],
    });
    fs.utimesSync(repo.path(file), 1, 1);
  }
  expect((await coverage()).summary).toContain('from an earlier run');
  repo.write({ 'coverage/coverage-summary.json': '{' });
  expect(await coverage()).toMatchObject({ status: 'missing', summary: expect.stringContaining('cannot be read') });
});

test('qa scores mutants, and puts those that a test reached first', async () => {
  const mutant = (status: string, line: number) => ({
    status,
    mutatorName: 'BooleanLiteral',
    replacement: 'false',
    location: { start: { line, column: 1 } },
  });
  const mutants = [
    mutant('NoCoverage', 1),
    mutant('Survived', 2),
    mutant('Killed', 3),
    mutant('Timeout', 4),
    mutant('CompileError', 5),
  ];
  const repo = project({ [CONFIG]: { checks: { mutation: sh('true') } } });
  await repo.cli();
  expect((await jsonOf(repo, 'qa')).sections[1]).toMatchObject({ check: 'mutation', status: 'missing' });

  const summary = repo.json('.check/summary.json');
  Object.assign(
    summary.checks.find(({ name }) => name === 'mutation'),
    { adapter: 'stryker', pack: 'ts', output_file: 'mutation.json' },
  );
  repo.write({
    '.check/summary.json': summary,
    '.check/mutation.json': { thresholds: { break: 0 }, files: { 'a.ts': { mutants } } },
  });
  expect((await jsonOf(repo, 'qa')).sections[1]).toMatchObject({
    summary: '50% of mutants caught (2 missed)',
    spots: [{ line: 2 }, { line: 1 }],
  });

  const fixture = fs.readFileSync(`${REPO_ROOT}/test/fixtures/cargo-mutants/mutation.findings.exit2.json`);
  Object.assign(
    summary.checks.find(({ name }) => name === 'mutation'),
    { adapter: 'cargo-mutants', pack: 'rust', exit_code: 2 },
  );
  repo.write({ '.check/summary.json': summary, '.check/mutation.json': fixture });
  expect((await jsonOf(repo, 'qa')).sections[1]).toMatchObject({ summary: '0% of mutants caught (4 missed)' });
});
