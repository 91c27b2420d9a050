import { expect, test } from 'vitest';

import { packageScript } from '../../src/tools/ts/script/tool.ts';
import { verdictOf } from '../../src/tools/verdict.ts';
import { toolProject } from '../support/checks.ts';
import { type Files, project } from '../support/project.ts';

const testFile = (body: string) => `import { expect, test } from 'vitest';\n${body}\n`;
const vitestConfig = (settings: object) => `export default ${JSON.stringify({ test: settings })};\n`;
const options = { compilerOptions: { lib: ['es2022'], types: [], composite: true } };

test.each<[string, string, Files, number, string]>([
  [
    'a config that turns fixing on',
    'docs',
    { '.markdownlint-cli2.jsonc': { fix: true }, 'a.md': '#Title\n' },
    1,
    'sets "fix"',
  ],
  [
    'a snapshot that is missing',
    'test',
    { 'test/add.test.ts': testFile("test('a', () => expect(1).toMatchSnapshot());") },
    1,
    'Snapshot',
  ],
  [
    'a config that updates snapshots',
    'test',
    {
      'vitest.config.js': vitestConfig({ update: true }),
      'test/add.test.ts': testFile("test('a', () => expect(1).toMatchInlineSnapshot(`2`));"),
    },
    1,
    'Snapshot',
  ],
  [
    'a config that updates thresholds and reports coverage',
    'test',
    {
      '.gitignore': 'node_modules\n',
      'vitest.config.js':
        'export default { test: { coverage: { enabled: true, thresholds: { lines: 1, autoUpdate: true } } } };\n',
    },
    0,
    '1 check passed',
  ],
  [
    'tests that are all skipped',
    'test',
    { 'test/add.test.ts': testFile("test.skip('a', () => {});\ntest.todo('b');") },
    1,
    'every test is skipped',
  ],
  [
    'a config that passes with no tests',
    'test',
    { 'vitest.config.js': vitestConfig({ include: ['none'], passWithNoTests: true }) },
    1,
    'no test ran',
  ],
  [
    'arguments that pass with no tests',
    'test',
    { 'checkride.config.json': { checks: { test: { args: ['--passWithNoTests', '-t', 'none'] } } } },
    1,
    'every test is skipped',
  ],
  [
    'a script that finds no test',
    'test',
    {
      'package.json': { scripts: { test: 'node --test "none/*.js"' } },
      'checkride.config.json': { checks: { test: 'script' } },
    },
    1,
    'no test ran',
  ],
  [
    'an error that no test catches',
    'test',
    { 'test/add.test.ts': testFile("test('a', () => void Promise.reject(new Error('stray')));") },
    1,
    'stray',
  ],
  [
    'a value that is also a subcommand',
    'test',
    {
      'checkride.config.json': { checks: { test: { args: ['--mode', 'dev'] } } },
      'test/add.test.ts': testFile("test('a', () => expect(import.meta.env.MODE).toBe('dev'));"),
    },
    0,
    '1 check passed',
  ],
  [
    'project references',
    'types',
    {
      'tsconfig.json': { files: [], references: [{ path: 'lib' }] },
      'lib/tsconfig.json': options,
      'lib/a.ts': 'export const a: string = 1;\n',
      'lib/a.js': '// Written by hand.\n',
    },
    1,
    'lib/a.ts:1:14 TS2322',
  ],
])('with %s, the verdict is right and no file changes', async (_, name, files, exitCode, text) => {
  const place = toolProject(files);
  expect(await place.cli(['--only', name])).toMatchObject({ exitCode, stderr: expect.stringContaining(text) });
  expect(place.git('status', '--porcelain')).toBe('');
});

test("a workspace with nothing at its top gets its members' types and tests", async () => {
  const place = project({
    'package.json': { workspaces: ['packages/*'] },
    'packages/a/package.json': { name: 'a', scripts: { test: 'echo from-a; exit 1' } },
    'packages/b/package.json': { name: 'b' },
    'packages/b/tsconfig.json': options,
    'packages/b/b.ts': 'export const b: string = 1;\n',
  }).link(['typescript']);
  const { stderr } = await place.cli();
  expect(stderr).toContain('packages/b/b.ts:1:14 TS2322');
  expect(stderr).toContain('2 of 2 checks failed: types, test');
  expect(place.read('.check/test.stdout.txt')).toContain('from-a');
});

test.each([
  ['ℹ tests 1\nℹ pass 0\nℹ skipped 1', false],
  ['# pass 0\n# pass 2', true],
  ['  0 passing (1ms)\n  2 pending', false],
  ['  10 passing (1ms)', true],
  [' 0 pass\n 1 skip', false],
  ['No tests found, exiting with code 0', false],
  ['Tests:       2 skipped, 2 total', false],
  ['Tests:       2 skipped, 1 passed, 3 total', true],
  ['      Tests  1 skipped | 1 todo (2)', false],
  ['      Tests  1 passed | 1 skipped (2)', true],
  ['All good', true],
])('a test script that exits 0 after %j passes: %s', (text, passed) => {
  expect(verdictOf(packageScript.adapters[0], { text, stderr: '', exitCode: 0, args: [], cwd: '/' }, '/').passed).toBe(
    passed,
  );
});
