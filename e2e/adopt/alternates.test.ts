import { describe, expect, test } from 'vitest';

import { VERSION } from '../../src/model/build.ts';
import { expectExit } from '../../test/support/exit.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { type Files, type Project, project } from '../../test/support/project.ts';
import { alternates, type Major, MAJORS } from './tools.ts';

async function expectRun(repo: Project, args: string[], exitCode: number, ...texts: string[]) {
  const stderr = expectExit(await repo.cli(args), exitCode);
  for (const text of texts) expect(stderr).toContain(text);
  return stderr;
}

describe.each<Major>(['current', 'previous'])('in its %s major version', (major) => {
  async function repoUsing(tool: keyof (typeof MAJORS)['current'], scripts: object, files: Files) {
    const devDependencies = { checkride: VERSION, [tool]: MAJORS[major][tool] };
    const manifest = { name: 'legacy', main: 'src/index.js', scripts, devDependencies };
    const repo = project({ '.gitignore': 'node_modules\n', 'package.json': manifest, ...files });
    return repo.link([tool], await alternates(major)).commit();
  }

  test('ESLint is grandfathered, fails on a new warning past its limit, and fixes', async () => {
    const rules = { 'no-var': 'error', 'no-shadow': 'error', 'no-debugger': 'warn' };
    const old = 'var a = 1;\nexport function f() {\n  const a = 2;\n  return a;\n}\n';
    const repo = await repoUsing(
      'eslint',
      { lint: 'eslint --fix --cache --quiet --max-warnings 0 src' },
      {
        'eslint.config.mjs': `console.log('loaded');\nexport default [{ rules: ${JSON.stringify(rules)} }];\n`,
        'src/index.js': old,
        'other/skipped.js': 'var b;\n',
      },
    );
    await expectRun(repo, ['init', '--baseline'], 0, 'lint 2');
    expect([repo.read('src/index.js'), repo.has('.eslintcache')]).toEqual([old, false]);

    repo.write({ 'src/index.js': `\n\n${old}debugger;\n` });
    expect(await expectRun(repo, [], 1, 'src/index.js:8:1 no-debugger')).not.toContain('no-shadow');
    await expectRun(repo.write({ 'src/index.js': 'var = ;\n' }), [], 1, 'could not parse');
    await repo.write({ 'src/index.js': old }).cli(['fix']);
    await expectRun(repo, [], 0);
    expect(repo.read('src/index.js')).not.toContain('var');
  });

  test('Biome lints, sorts imports and formats, in its own style, and fixes', async () => {
    const repo = await repoUsing(
      '@biomejs/biome',
      { lint: 'biome check --write .' },
      { 'biome.json': '{}\n', 'src/index.js': 'export const é = "é";   debugger;\n' },
    );
    await repo.run(['node_modules/.bin/biome', 'format', '--write', 'package.json']);
    const said = await expectRun(repo, ['init', '--baseline'], 0, 'holds 2 findings: format 1, lint 1');
    // Version 1 cannot be told to leave .check/ alone from inside it.
    expect(said.includes('files.ignore')).toBe(major === 'previous');
    const own = await repo.run(['node_modules/.bin/biome', 'ci', '--reporter=github', '.']);
    const faulted = [...own.stdout.matchAll(/file=([^,]+)/g)].map(([, file]) => file);
    expect(
      faulted.filter((file) => !file.endsWith('src/index.js') && !(major === 'previous' && file.includes('.check/'))),
    ).toEqual([]);

    repo.commit().write({
      'src/new.js': 'import { b } from "./b.js";\nimport { a } from "./a.js";\n\nexport const é = a  == b;\n',
    });
    await expectRun(
      repo,
      [],
      1,
      'src/new.js:4:21 lint/suspicious/noDoubleEquals',
      'organizeImports',
      'src/new.js format',
    );
    await expectRun(repo, ['--only', 'format', '--changed', '--base', 'HEAD', '--no-cache'], 1, 'src/new.js format');
    expect(repo.check('format').argv.at(-1)).toBe('./src/new.js');
    await repo.write({ 'src/new.js': repo.read('src/new.js').replace('==', '===') }).cli(['fix']);
    await expectRun(repo, [], 0);
    await expectRun(
      repo.write({ 'src/new.js': 'export const = ;\n' }),
      ['--only', 'lint'],
      1,
      'could not check src/new.js',
    );
  });

  test('Prettier keeps to its globs and ignore file, also when it is narrowed, and fixes', async () => {
    const messy = 'const  a = 1\n';
    const repo = await repoUsing(
      'prettier',
      { format: 'prettier --write --no-semi "src/**/*.js" "!src/skip/**"' },
      { '.prettierignore': 'made.js\n', 'src/index.js': messy, 'src/clean.js': 'const a = 1\n' },
    );
    await expectRun(repo, ['init', '--baseline'], 0, 'holds 1 finding: format 1');
    expect((await repo.run(['node_modules/.bin/prettier', '-l', '.'])).stdout).toBe('src/clean.js\nsrc/index.js\n');

    repo.commit().write({ 'src/made.js': messy, 'src/skip/a.js': messy, 'other.js': messy, 'src/a.css': 'a{}' });
    await expectRun(repo, ['--changed', '--base', 'HEAD', '--no-cache'], 0);
    await expectRun(
      repo.write({ 'src/[id].js': messy }),
      ['--changed', '--base', 'HEAD', '--no-cache'],
      1,
      'src/[id].js format',
    );
    expect(repo.check('format').argv).not.toContain('src/**/*.js');
    await repo.cli(['fix']);
    await expectRun(repo, [], 0);
    expect(['src/[id].js', 'other.js'].map((file) => repo.read(file))).toEqual(['const a = 1\n', messy]);
    await expectRun(repo.write({ 'src/index.js': 'const = ;\n' }), [], 1, 'src/index.js:1:7 syntax');
  });

  test('Knip fails on what it calls an error, in a file that did not change too', async () => {
    const repo = await repoUsing(
      'knip',
      { knip: 'knip --fix' },
      {
        'knip.json': { rules: { files: 'warn', devDependencies: 'off', binaries: 'off' } },
        'src/index.js': "import { used } from './lib.js';\nused();\n",
        'src/lib.js': 'export function used() {}\nexport function old() {}\nexport function kept() {}\n',
        'src/orphan.js': '',
      },
    );
    await expectRun(repo, ['init', '--baseline'], 0, 'holds 2 findings: dead 2');
    await expectRun(
      repo.write({ 'src/index.js': "import { kept } from './lib.js';\nkept();\n" }),
      [],
      1,
      'src/lib.js:1:17 unused-exports',
    );
    await repo.cli(['fix']);
    expect(repo.read('src/lib.js').match(/export/g)).toHaveLength(1);
  });

  test('Jest writes nothing in the tree, and reruns only what a change reaches', async () => {
    const spec = (name: string) => `test('${name}', () => {\n  expect(require('./${name}')).toBe(1);\n});\n`;
    const repo = await repoUsing(
      'jest',
      { test: 'jest --coverage --watchAll -u -i' },
      {
        'jest.config.json': { transform: {}, coverageProvider: 'v8', setupFiles: ['./src/start.js'] },
        'src/start.js': '',
        'src/a.js': 'module.exports = 1;\n',
        'src/b.js': 'module.exports = 1;\n',
        'src/a.test.js': spec('a'),
        'src/b.test.js': spec('b'),
      },
    );
    await expectRun(repo, ['init', '--baseline'], 0);
    await expectRun(repo.commit(), [], 0);
    expect(repo.git('status', '--porcelain')).toBe('');

    const changed = ['--only', 'test', '--changed', '--base', 'HEAD'];
    await expectRun(repo.write({ 'src/a.js': 'module.exports = 2;\n' }), changed, 1, 'src/a.test.js:2:');
    expect(repo.json('.check/test.json').numTotalTests).toBe(1);
    repo.write({ 'src/a.js': 'module.exports = 1;\n', 'src/start.js': "throw new Error('no start');\n" });
    await expectRun(repo, changed, 1, 'no start');

    const unmet = { transform: {}, coverageProvider: 'v8', coverageThreshold: { global: { functions: 100 } } };
    repo.write({
      'jest.config.json': unmet,
      'src/a.js': 'module.exports = 1;\nfunction unused() {}\n',
      'src/c.test.js': "test('c', () => expect(1).toMatchSnapshot());\n",
    });
    await expectRun(repo, ['--only', 'test'], 1, 'coverage', 'src/c.test.js');
    expect(repo.has('src/__snapshots__')).toBe(false);
  });

  const [PASSES, FAILS] = ["test('a', () => {});\n", "test('b', () => expect(1).toBe(2));\n"];
  const reporter = "module.exports = class { onRunComplete() { require('fs').writeFileSync('report.xml', ''); } };\n";

  const isTried = major === 'current' || IS_LONG_RUN;

  test.runIf(isTried).each<[string, object, Files, string]>([
    ['passWithNoTests', { passWithNoTests: true }, {}, 'no test ran'],
    ['onlyChanged', { onlyChanged: true }, { 'a.test.js': FAILS }, 'a.test.js:1'],
    ['a focused test', {}, { 'a.test.js': FAILS + PASSES.replace('test', 'test.only') }, 'a.test.js:2 focused'],
    ['a reporter', { reporters: ['./reporter.js'] }, { 'reporter.js': reporter, 'a.test.js': FAILS }, 'a.test.js:1'],
  ])('Jest is red, and writes nothing, with %s', async (_, config, files, said) => {
    const repo = await repoUsing('jest', {}, { 'jest.config.json': { transform: {}, ...config }, ...files });
    await expectRun(repo, ['--only', 'test'], 1, said);
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test.runIf(isTried)("ESLint leaves the user's own cache alone", async () => {
    const repo = await repoUsing('eslint', {}, { 'eslint.config.mjs': 'export default [{}];\n', '.eslintcache': '[]' });
    await expectRun(repo, ['--only', 'lint'], 0);
    expect(repo.has('.eslintcache')).toBe(true);
  });
});

test('TypeScript 5 builds references without output', async () => {
  const compilerOptions = { composite: true, types: [], lib: ['es5'], skipLibCheck: true };
  const repo = project({
    'package.json': { scripts: { typecheck: 'tsc --build b' }, devDependencies: { checkride: VERSION } },
    'a/tsconfig.json': { compilerOptions },
    'a/a.ts': 'export const a: string = 1;\n',
    'b/tsconfig.json': { compilerOptions, references: [{ path: '../a' }] },
    'b/b.ts': "import { a } from '../a/a';\nexport const b: number = a;\n",
  }).link(['typescript'], await alternates('previous'));
  await expectRun(repo, ['init', '--baseline'], 0, 'types 2');
  expect(['a/a.js', 'a/a.d.ts', 'a/tsconfig.tsbuildinfo'].filter((file) => repo.has(file))).toEqual([]);
});
