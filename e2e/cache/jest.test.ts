import { globSync, readFileSync } from 'node:fs';

import { describe, expect, test } from 'vitest';

import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { Project, tempDir } from '../../test/support/project.ts';
import { alternates, type Major } from '../adopt/tools.ts';
import { npmTools } from '../support/provision.ts';
import { environment, expectAsWhole, exporting, installJest, jestProject, ran, spec } from './jest-project.ts';

const PAIR = {
  'src/a.js': exporting(1),
  'src/b.js': exporting(1),
  'src/a.test.js': spec("require('./a')"),
  'src/b.test.js': spec("require('./b')"),
};

const SIGN = 'exports.sign = (n) => {\n  if (n < 0) {\n    return -1;\n  }\n  return 1;\n};\n';
const NEGATIVE = spec("-require('./sign').sign(-5)");
const COVERED = {
  'src/sign.js': SIGN,
  'src/a.test.js': spec("require('./sign').sign(5)"),
  'src/b.test.js': NEGATIVE,
};
const FLOOR = {
  collectCoverage: true,
  collectCoverageFrom: ['src/*.js'],
  coverageThreshold: { global: { lines: 100 } },
};

describe.each<Major>(['current', 'previous'])('Jest in its %s major version', (major) => {
  test('runs only the files that a change reaches', async () => {
    const repo = await jestProject(major, { files: { ...PAIR, 'README.md': '# App\n' } });
    expect(await ran(repo)).toEqual(['a', 'b']);
    repo.write({ 'README.md': '# Edited\n', 'NEWS.md': '# News\n' }).commit();
    expect(await ran(repo, 0, [], { _: '/bin/other', SHELL: '/bin/other' })).toEqual([]);
    expect(repo.check('test').cached).toBe(true);
    expect(await ran(repo.write({ 'dist/a.js': exporting(1), 'src/b.js': exporting(2) }), 1)).toEqual(['b']);
    expect(repo.check('test').test_files).toEqual({ ran: 1, reused: 1 });
  });

  test.runIf(IS_LONG_RUN)('reuses every file in a new worktree, with its coverage', async () => {
    const repo = await jestProject(major, { config: FLOOR, files: COVERED });
    await ran(repo);
    const other = new Project(tempDir('a-longer-name'));
    repo.git('worktree', 'add', '--quiet', other.dir);
    expect(await ran(await installJest(other, major))).toEqual([]);
    expect(await ran(other.write({ 'src/a.test.js': spec("require('./sign').sign(6)") }))).toEqual(['a']);
    await expectAsWhole(other, 0);
  });

  test.runIf(IS_LONG_RUN || major === 'current')('holds the merged coverage of workers to the floor', async () => {
    const repo = await jestProject(major, { config: FLOOR, args: ['--maxWorkers=2'], files: COVERED });
    await ran(repo);
    expect(await ran(repo.write({ 'src/a.test.js': spec("require('./sign').sign(6)") }))).toEqual(['a']);
    expect(await ran(repo.write({ 'src/a.test.js': NEGATIVE }), 1)).toEqual(['a']);
    await expectAsWhole(repo, 1);
  });

  test.runIf(IS_LONG_RUN).each([
    ['v8', {}],
    ['v8', { transform: undefined }],
    ['babel', { transform: undefined }],
  ])('merges the coverage of %s, with %o', async (coverageProvider, more) => {
    const repo = await jestProject(major, { config: { ...FLOOR, coverageProvider, ...more }, files: COVERED });
    await ran(repo);
    expect(await ran(repo.write({ 'src/a.test.js': spec("require('./sign').sign(6)") }))).toEqual(['a']);
    await expectAsWhole(repo, 0);
    expect(await ran(repo.write({ 'src/untested.js': SIGN }), 1)).toEqual([]);
    expect(repo.json('.check/coverage/coverage-summary.json')).toHaveProperty([repo.path('src/untested.js')]);
    expect(await ran(repo.remove('src/untested.js').remove('src/b.test.js'), 1)).toEqual([]);
    await expectAsWhole(repo, 1);
  });

  test.runIf(IS_LONG_RUN)('judges no floor when --changed leaves a file out', async () => {
    const files = { ...PAIR, 'src/b.test.js': spec("require('./b') + 1") };
    const repo = await jestProject(major, { config: FLOOR, files });
    await ran(repo, 1);
    const changed = ['--changed', '--base', 'HEAD'];
    expect(await ran(repo.write({ 'src/a.js': exporting('2 - 1') }), 0, changed)).toEqual(['a']);
    expect((await repo.cli(['--only', 'test', ...changed])).exitCode).toBe(0);
    expect(await ran(repo, 1)).toEqual(['b']);
  });

  test.runIf(IS_LONG_RUN).each<[string, string[], object]>([
    ['a shard', ['--shard=1/1'], {}],
    ["the user's reporter", ['--reporters=./reporter.js'], {}],
    ['a results processor', [], { testResultsProcessor: './processor.js' }],
    ["the user's runner", [], { runner: './runner.js' }],
  ])('keeps the suite as one unit for %s', async (_, args, config) => {
    const files = {
      ...PAIR,
      'reporter.js': exporting('class {}'),
      'processor.js': exporting('(results) => results'),
      'runner.js': exporting(
        "class extends require(require.resolve('jest-runner', { paths: [require.resolve('jest')] })).default {}",
      ),
    };
    const repo = await jestProject(major, { config, args: ['--maxWorkers=2', ...args], files });
    await ran(repo);
    expect(await ran(repo)).toEqual([]);
    expect(await ran(repo.write({ 'src/a.js': exporting(2) }), 1)).toEqual(['a', 'b']);
  });

  test.runIf(IS_LONG_RUN).each<[string, string[], object]>([
    ['threads', ['--maxWorkers=2'], { workerThreads: true }],
    ['workers that are replaced', ['--maxWorkers=2'], { workerIdleMemoryLimit: '1MB' }],
    ["the user's sequencer", ['-i'], { testSequencer: './sequencer.js' }],
    ['a cache directory in the project', ['-i'], { cacheDirectory: '.jest', transform: undefined }],
  ])('has test files as units with %s', async (_, args, config) => {
    const sequencer = exporting('class { sort(tests) { return tests; } cacheResults() {} }');
    const repo = await jestProject(major, { config, args, files: { ...PAIR, 'sequencer.js': sequencer } });
    await ran(repo);
    expect(await ran(repo.write({ 'src/a.js': exporting(2) }), 1)).toEqual(['a']);
    expect(await ran(repo.write({ 'src/a.js': exporting(1) }))).toEqual([]);
  });

  test.runIf(IS_LONG_RUN)('reruns only the file that did what cannot be watched', async () => {
    const [addon] = globSync(`${await alternates('current')}/@unrs/resolver-binding-*/*.node`);
    const files = {
      ...PAIR,
      'src/addon.node': readFileSync(addon),
      'src/c.test.js': spec('1', "require('child_process').execSync('ls');"),
      'src/d.test.js': spec('1', "require('./addon.node');"),
      'src/e.test.js': spec('1', "require('./addon.node');"),
      'src/f.test.js': spec('1', "process.getBuiltinModule('node:sqlite');"),
    };
    const repo = await jestProject(major, { files });
    await ran(repo);
    expect(await ran(repo)).toEqual(['c', 'd', 'e', 'f']);
  });

  test.runIf(IS_LONG_RUN)('passes the tests that spy on or clone what the probe wraps', async () => {
    const spying = "const spy = jest.spyOn(require('fs'), 'existsSync');\nrequire('./b');";
    const files = {
      ...PAIR,
      'src/a.test.js': spec("Number(require('child_process').execFileSync('node', ['clone.js']))"),
      'clone.js': "console.log(structuredClone(process.env).VALUE ?? '1');\n",
      'src/b.test.js': spec("spy.mock.calls.filter(([file]) => !file.includes('__mocks__')).length + 1", spying),
    };
    const repo = await jestProject(major, { files });
    await ran(repo);
    expect(await ran(repo, 1, [], { VALUE: '2' })).toEqual(['a']);
  });

  test.runIf(IS_LONG_RUN)('keeps its cache with jsdom and supertest', async () => {
    const server = exporting("(request, response) => response.end('1')");
    const page = environment('jsdom');
    const files = {
      ...PAIR,
      'src/server.js': server,
      'src/api.test.js': spec("Number((await require('supertest')(require('./server')).get('/')).text)"),
      'src/page.test.js': spec("require('./a') * getComputedStyle(document.body).display.length / 5", page),
    };
    const repo = await jestProject(major, { uses: ['jest-environment-jsdom', 'supertest'], files });
    await ran(repo);
    expect(await ran(repo, 0, [], { UNRELATED: '1' })).toEqual([]);
    expect(await ran(repo.write({ 'src/a.js': exporting(2) }), 1)).toEqual(['a', 'page']);
    expect(await ran(repo.write({ 'src/a.js': exporting(1), 'src/server.js': server.replace('1', '2') }), 1)).toEqual([
      'api',
    ]);
  });

  const TYPED = {
    'tsconfig.json': { compilerOptions: { strict: true, types: [], lib: ['es2020'], skipLibCheck: true } },
    'src/jest.d.ts': 'declare const test: any;\ndeclare const expect: any;\n',
    'src/count.ts': 'export type Count = number;\n',
    'src/shape.ts': "import type { Count } from './count';\nexport interface Shape { sides: Count }\n",
    'src/a.ts': "import type { Shape } from './shape';\nexport const a: Shape = { sides: 1 };\n",
    'src/b.ts': 'export const b = 1;\n',
    'src/unused.ts': 'export {};\n',
    'src/a.test.ts': spec('a.sides', "import { a } from './a';"),
    'src/a2.test.ts': spec('a.sides', "import { a } from './a';"),
    'src/b.test.ts': spec('b', "import { b } from './b';\nexport const error: Error = { name: '', message: '' };"),
  };

  test.runIf(IS_LONG_RUN).each(['--runInBand', '--maxWorkers=2'])("follows ts-jest's types, with %s", async (flag) => {
    const config = {
      transform: { '\\.ts$': 'ts-jest' },
      collectCoverage: true,
      collectCoverageFrom: ['src/*.ts', '!**/*.d.ts'],
    };
    const repo = await jestProject(major, { config, args: [flag], uses: ['ts-jest', 'typescript'], files: TYPED });
    await ran(repo);
    expect(await ran(repo)).toEqual([]);
    const unrelated = {
      'NEWS.md': '',
      'dist/a.js': '',
      'src/new.ts': 'export {};\n',
      'src/b.ts': 'export const b = 2 - 1;\n',
    };
    expect(await ran(repo.write(unrelated))).toEqual(['b']);
    expect(await ran(repo.write({ 'src/count.ts': 'export type Count = string;\n' }), 1)).toEqual(['a', 'a2']);
    const ambient = 'export {};\ndeclare global {\n  interface Error { code: number }\n}\n';
    repo.write({ 'src/count.ts': TYPED['src/count.ts'], 'src/unused.ts': ambient });
    expect(await ran(repo, 1)).toEqual(['a', 'a2', 'b']);
    expect(await ran(repo.write({ 'src/unused.ts': ambient.replace('code', 'code?') }))).toEqual(['a', 'a2', 'b']);
    expect(await ran(repo.write({ 'src/unused.ts': ambient.replace('code', 'other') }), 1)).toEqual(['a', 'a2', 'b']);
  });

  test.runIf(IS_LONG_RUN).each<[string, unknown]>([
    ['@swc/jest', '@swc/jest'],
    ['ts-jest and isolated modules', ['ts-jest', { tsconfig: { isolatedModules: true } }]],
  ])('keeps its cache with %s', async (_, transformer) => {
    const config = { transform: { '\\.ts$': transformer } };
    const uses = ['@swc/jest', '@swc/core', 'ts-jest', 'typescript'] as const;
    const repo = await jestProject(major, { config, uses, files: TYPED });
    await ran(repo);
    expect(await ran(repo, 0, [], { UNRELATED: '1' })).toEqual([]);
    expect(await ran(repo.write({ 'NEWS.md': '', 'src/b.ts': 'export const b = 2;\n' }), 1)).toEqual(['b']);
  });

  test.runIf(IS_LONG_RUN)('sees a new .swcrc that only swc itself reads', async () => {
    const config = { transform: { '\\.ts$': '@swc/jest' } };
    const repo = await jestProject(major, { config, uses: ['@swc/jest', '@swc/core'], files: TYPED });
    await ran(repo);
    expect(await ran(repo.write({ 'src/.swcrc': '{ "unknown": true }' }), 1)).toEqual(['a', 'a2', 'b']);
  });
});

test.runIf(IS_LONG_RUN)('Jest 28 always runs whole', async () => {
  const repo = await jestProject('previous', { files: PAIR });
  repo.remove('node_modules').link(['jest'], await npmTools({ jest: '28.1.3' }));
  await ran(repo.write({ 'package.json': { devDependencies: { jest: '28.1.3' } } }));
  expect(await ran(repo)).toEqual(['a', 'b']);
});
