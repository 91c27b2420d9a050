import { expect, test } from 'vitest';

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
    'a config that updates thresholds',
    'test',
    {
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
