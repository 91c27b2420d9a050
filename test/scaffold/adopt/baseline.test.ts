import { describe, expect, test } from 'vitest';

import { VERSION } from '../../../src/model/build.ts';
import { adopt, repoWith } from '../../support/adopt.ts';
import type { Files, Project } from '../../support/project.ts';

const hasGate = (repo: Project) => repo.read('.claude/settings.json').includes(' gate ');
const untracked = (repo: Project) =>
  repo.git('status', '--porcelain', '--ignored').replaceAll(/^!! (\.check|node_modules)\/\n/gm, '');

const COMPILER = { strict: true, types: [], lib: ['es2022'], module: 'preserve' };

function legacyRepo(scripts: Record<string, string>, files: Files = {}) {
  return repoWith(scripts, {
    '.gitignore': 'node_modules\n',
    '.oxlintrc.json': { categories: { correctness: 'error' } },
    'src/old.ts': 'debugger;\nexport const count: number = "one";\n',
    ...files,
  }).link(['typescript', 'oxlint', 'prettier']);
}

describe('init --baseline', () => {
  test('makes a legacy repository green, with the gate on, and any new finding red', async () => {
    const repo = legacyRepo(
      {
        lint: 'oxlint --fix src',
        typecheck: 'tsc -p src && tsc -p spec',
        format: 'prettier --write .',
        test: 'node spec/run.js',
      },
      {
        'src/tsconfig.json': { compilerOptions: COMPILER },
        'spec/tsconfig.json': { compilerOptions: COMPILER },
        'spec/a.ts': 'import { count } from "../src/old";\nexport const text: string = count;\n',
        'spec/run.js': '',
      },
    );
    expect(await adopt(repo, '--baseline')).toMatch(
      /holds 5 findings: types 2, format 2, lint 1\.\n.*green, and the agent gate is on/,
    );
    expect(hasGate(repo)).toBe(true);
    repo.commit();
    expect((await repo.cli(['--strict'])).exitCode).toBe(0);
    expect(untracked(repo)).toBe('');

    repo.write({ 'spec/b.ts': 'export const flag: boolean = 1;\n' });
    expect(await repo.cli([])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('spec/b.ts:1:14') });
  });

  test('grandfathers a linter that the test script runs, and still runs the tests', async () => {
    const repo = legacyRepo({ test: 'oxlint && node spec/*.js' }, { 'spec/run.js': 'console.log(1);\n' });
    expect(await adopt(repo, '--baseline')).toMatch(/lint 1\.\n.*green/);
    repo.write({ 'spec/run.js': 'process.exit(1);\n' });
    expect((await repo.cli([])).stderr).toContain('checks failed: test');
  });

  test('lists what cannot be grandfathered, and holds the gate back until that is mended', async () => {
    const repo = legacyRepo(
      { lint: 'oxlint', test: 'node run.js', knip: 'knip' },
      {
        'run.js': 'process.exit(1);\n',
        'tsconfig.json': { compilerOptions: COMPILER },
        'src/broken.ts': 'let x: = 1;\n',
      },
    );
    const { exitCode, stderr } = await repo.cli(['init', '--baseline']);
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/^ {2}test: a failing test is never grandfathered/m);
    expect(stderr).toMatch(/^ {2}dead: knip is not installed\. Run: npm install -D -E knip/m);
    expect(stderr).toMatch(/^ {2}types: it stopped early/m);
    expect(hasGate(repo)).toBe(false);

    repo.write({ 'run.js': '', 'checkride.config.json': { checks: { lint: 'oxlint' } } }).remove('src/broken.ts');
    await adopt(repo, '--baseline');
    expect(hasGate(repo)).toBe(true);
  });

  test('run again, grandfathers a new tool and no new finding of an old one', async () => {
    const repo = legacyRepo({ lint: 'oxlint' });
    await adopt(repo, '--baseline');
    repo.write({ 'src/new.ts': '  debugger\n' });
    const { exitCode, stderr } = await repo.cli(['init', '--baseline', '--add', 'format']);
    expect([exitCode, Object.keys(repo.json('checkride.baseline.json').checks)]).toEqual([1, ['format', 'lint']]);
    expect(stderr).toContain('lint: these findings came after its baseline');
  });

  test('adds no gate that was not asked for', async () => {
    const repo = legacyRepo({ lint: 'oxlint' });
    expect(await adopt(repo, '--baseline', '--hook', 'protect')).not.toContain('gate');
    expect(hasGate(repo)).toBe(false);
  });
});

test('tsc -b checks projects that reference each other, and leaves no output', async () => {
  const composite = { ...COMPILER, composite: true, outDir: 'dist', rootDir: 'src' };
  const repo = legacyRepo(
    { typecheck: 'tsc -b' },
    {
      'tsconfig.json': { files: [], references: [{ path: 'lib' }, { path: 'app' }] },
      'lib/package.json': { name: '@x/lib', types: 'dist/index.d.ts' },
      'lib/tsconfig.json': { compilerOptions: composite },
      'lib/src/index.ts': 'export const size = 1;\n',
      'app/tsconfig.json': { compilerOptions: composite, references: [{ path: '../lib' }] },
      'app/src/main.ts': "import { size } from '@x/lib';\nexport const total: number = size;\n",
    },
  );
  await repo.run(['sh', '-c', 'mkdir node_modules/@x && ln -s ../../lib node_modules/@x/lib']);
  await adopt(repo);
  repo.commit();
  expect((await repo.cli(['--only', 'types'])).exitCode).toBe(0);

  repo.write({ 'lib/src/index.ts': "export const size = 'one';\n" }).commit();
  expect(await repo.cli(['--only', 'types'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('app/src/main.ts:2:14'),
  });
  expect(untracked(repo)).toBe('');
});

test("a script's variables reach its tool, and a test sees no NO_COLOR of ours", async () => {
  const probe = 'process.exit(process.env.MODE === "a b" && !("NO_COLOR" in process.env) ? 0 : 1);\n';
  const configWith = (MODE: string) => ({
    'checkride.config.json': { checks: { test: { use: 'script', env: { MODE } } } },
  });
  const repo = repoWith({ test: 'node probe.js' }, { 'probe.js': probe, ...configWith('a b') });
  expect((await repo.cli(['--only', 'test'])).exitCode).toBe(0);
  expect((await repo.write(configWith('c')).cli(['--only', 'test'])).exitCode).toBe(1);
});

test.each<[string, Files]>([
  ['the defaults', { '.prettierrc': '{}' }],
  ['prose on one line', { '.prettierrc': 'proseWrap: never\nsingleQuote: true\n' }],
  ['tabs and a narrow page', { '.prettierrc': 'useTabs: true\nprintWidth: 40\n' }],
  [
    'a config that is code',
    { 'prettier.config.mjs': '// tabWidth: 8\nexport default { tabWidth: 4, printWidth: 120 };\n' },
  ],
  [
    'an override',
    {
      '.prettierrc.json': { useTabs: true, overrides: [{ files: '*.json', options: { useTabs: false, tabWidth: 3 } }] },
    },
  ],
  [
    '.editorconfig',
    { '.editorconfig': '[*]\nindent_style = tab\n\n[*.{json,yml}]\nindent_style = space\nindent_size = 4\n' },
  ],
])("our files pass the repository's own Prettier, with %s", async (_name, files) => {
  const repo = legacyRepo({ lint: 'oxlint --deny-warnings --import-plugin --promise-plugin src' }, files);
  const prettier = (flag: string) => repo.run(['node_modules/.bin/prettier', flag, '.']);
  await prettier('--write');
  await adopt(repo, '--baseline', '--harness', 'claude,cursor,codex,gemini,copilot');
  expect(await prettier('--list-different')).toMatchObject({ exitCode: 0, stdout: '' });
});

test('the workflow and the rules that init adds pass Prettier, and its Markdown passes markdownlint', async () => {
  const repo = legacyRepo({ format: 'prettier -c .', 'lint:md': 'markdownlint-cli2 "*.md"' }, { '.prettierrc': '{}' });
  await repo.link(['markdownlint-cli2']).run(['node_modules/.bin/prettier', '--write', '.']);
  await adopt(repo, '--ci', '--add', 'struct');
  const { exitCode, stderr } = await repo.cli(['--only', 'format,docs']);
  expect(exitCode, stderr).toBe(0);
});

test('while the repository is not green, the last step is init --baseline again', async () => {
  const { exitCode, stderr } = await repoWith(
    { lint: 'eslint src' },
    {},
    { devDependencies: { checkride: VERSION, eslint: '10.0.0' } },
  ).cli(['init', '--baseline']);
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/Next:\n {2}npm install --no-package-lock\n {2}checkride init --baseline\n$/);
});
