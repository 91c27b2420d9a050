import { describe, expect, test } from 'vitest';

import { executed, toolProject } from '../../support/checks.ts';
import { type Files, project } from '../../support/project.ts';

test('every default tool is detected, passes on clean input, and leaves nothing behind', async () => {
  const place = toolProject();
  const { exitCode, stderr } = await place.cli(['--strict']);
  expect(exitCode, stderr).toBe(0);
  expect(executed(place)).toEqual(['types', 'lint', 'struct', 'dead', 'test', 'docs', 'links', 'spell']);
  expect(stderr).toMatch(/^✓ types .*\[detected: tsconfig\.json\]$/m);
  expect(place.check('types')).toMatchObject({
    pin_source: 'js-lockfile',
    tool_version: expect.stringMatching(/^7\./),
    pack: 'ts',
  });
  expect(place.check('types').argv[0]).toMatch(/\/lib\/tsc$/);
  expect(place.git('status', '--porcelain', '--ignored')).toBe('!! .check/\n!! node_modules/\n');
});

const FAILING_TEST = "import { expect, test } from 'vitest';\ntest('fails', () => expect(1).toBe(2));\n";
const THRESHOLD =
  "export default { test: { coverage: { enabled: true, include: ['src/**'], thresholds: { lines: 100 } } } };\n";

describe('a planted fault is red, at its place', () => {
  test.each<[string, Files, string | RegExp]>([
    ['types', { 'src/a.ts': 'export const a: string = 1;\n' }, 'src/a.ts:1:14 TS2322'],
    ['types', { 'src/a.ts': 'export const a = (\n' }, 'a syntax error stopped tsc'],
    ['types', { 'tsconfig.json': { include: ['nowhere'] } }, 'an error in the tsconfig stopped tsc'],
    ['lint', { 'src/a.ts': '\ndebugger;\n' }, 'src/a.ts:2:1 eslint(no-debugger)'],
    ['lint', { 'src/a.ts': 'const = ;\n' }, 'could not parse a file'],
    ['lint', { '.oxlintrc.json': '{ "rules": 1 }' }, 'printed no report'],
    ['lint', { '.oxlintrc.json': { ignorePatterns: ['**'] } }, 'no file to lint'],
    ['struct', { 'src/a.ts': '\n  alert(1);\n' }, 'src/a.ts:2:3 no-alert No alert'],
    ['struct', { 'rules/broken.yml': 'id: [' }, 'printed no report'],
    ['dead', { 'src/a.ts': 'export const a = 1;\n' }, /src\/a.ts unused-file.*\n {2}hint: No entry point/],
    [
      'dead',
      { 'src/index.ts': "export { add } from './add.ts';\nimport 'unlisted';\n" },
      'src/index.ts:2:1 unlisted-dependency',
    ],
    ['test', { 'test/a.test.ts': FAILING_TEST }, 'test/a.test.ts:2:31 test fails: AssertionError'],
    ['test', { 'test/a.test.ts': "import './absent.ts';\n" }, 'the file failed'],
    ['test', { 'test/a.test.ts': "import { test } from 'vitest';\ntest.only('a', () => {});\n" }, 'test/a.test.ts'],
    [
      'test',
      { 'vitest.config.ts': THRESHOLD, 'src/a.ts': '\nexport const a = 1;\n' },
      /coverage Coverage for lines.*\n {2}src\/a.ts:2 uncovered 1 line/,
    ],
    ['test', { 'vitest.config.ts': "export default { test: { include: ['none'] } };\n" }, 'no test ran'],
    ['docs', { 'docs/a.md': '#Title\n' }, 'docs/a.md:1:1 MD018/no-missing-space-atx'],
    ['docs', { '.markdownlint-cli2.jsonc': { globs: ['none/*.md'] } }, 'no Markdown file'],
    ['spell', { 'src/a.ts': '// hello wrold\n' }, 'src/a.ts:1:10 forbidden-word'],
    ['spell', { 'cspell.json': { loadDefaultConfiguration: false, import: ['./absent.json'] } }, 'cspell'],
  ])('%s %#', async (slot, files, expected) => {
    const place = toolProject(files);
    const { exitCode, stderr } = await place.cli(['--only', slot]);
    expect(stderr).toMatch(expected);
    expect(exitCode).toBe(1);
  });
});

test("a warning passes, unless the repository's flags deny it", async () => {
  const place = toolProject({ '.oxlintrc.json': {}, 'src/a.ts': 'debugger;\n' });
  expect(await place.cli(['--only', 'lint'])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('1 warning'),
  });
  place.write({
    'checkride.config.json': { checks: { lint: { args: ['--deny-warnings', '--format', 'unix', '--fix', 'src'] } } },
  });
  expect(await place.cli(['--only', 'lint'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('src/a.ts:1:1'),
  });
});

test('fix mends what the tools can, and --dry-run does not', async () => {
  const manifest = { type: 'module', exports: './src/index.ts', dependencies: { 'not-used-yet': '1.0.0' } };
  const place = toolProject({ 'docs/a.md': '#Title\n', 'package.json': manifest });
  expect((await place.cli(['fix', '--dry-run'])).stderr).toMatch(/oxlint --fix[^]*markdownlint-cli2 --fix/);
  expect(place.read('docs/a.md')).toBe('#Title\n');
  expect(await place.cli(['fix'])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining('Changed 1 file: docs/a.md.'),
  });
  expect(place.git('status', '--porcelain')).toBe(' M docs/a.md\n');
  expect(place.read('docs/a.md')).toBe('# Title\n');
});

test("a new project's structure rules read .tsx", async () => {
  const place = project();
  await place.cli(['init', '--shape', 'monorepo', '--name', 'demo']);
  const view = "import '@demo/cli';\nimport '../a/b.ts';\nconst a = <b>it's</b>;\nexport default a;\n";
  place.write({ 'libs/duration/src/view.tsx': view }).link(['@ast-grep/cli']);
  expect((await place.cli(['--only', 'struct'])).stderr).toMatch(
    /view.tsx:1:8 libs-never-import-apps.*\n.*:2:8 import-through-index.*\n.*:4:1 named-exports/,
  );
});
