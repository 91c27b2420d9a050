import fs from 'node:fs';

import { describe, expect, test } from 'vitest';

import { executed, toolProject } from '../support/checks.ts';
import {
  BUILD_OUTPUT,
  COMPILER_OPTIONS,
  DEPENDENCY,
  expectSteps,
  IGNORED,
  INNER_TYPES,
  returning,
} from '../support/loads.ts';
import { IS_LONG_RUN } from '../support/long-run.ts';
import { type Files, Project } from '../support/project.ts';

const tsconfig = (options = {}, rest: object = { include: ['src'] }) => ({
  'tsconfig.json': {
    compilerOptions: { ...COMPILER_OPTIONS, allowImportingTsExtensions: true, noEmit: true, ...options },
    ...rest,
  },
});
const using = (files: Files) =>
  toolProject({ '.gitignore': IGNORED, ...DEPENDENCY, 'src/use.ts': "import { job } from 'dep';\njob();\n", ...files });
const BROKEN = 'export const a: number = "";\n';
const TYPE_AWARE = { '.oxlintrc.json': { options: { typeAware: true }, categories: { correctness: 'error' } } };

describe('tsc', () => {
  test('runs again for what it loads from a package, and not for the output of a build', async () => {
    const repo = using({});
    await expectSteps(repo, 'types', [
      [BUILD_OUTPUT, 'cached'],
      [{ 'node_modules/inner/README.md': '' }, 0],
      [{ [INNER_TYPES]: 'export {};\n' }, 1],
      [{ 'node_modules/inner/lib/index.ts': 'export function job() {}\n' }, 0],
      [{ 'node_modules/dep/package.json': { name: 'dep', exports: {} } }, 1],
    ]);
    expect(repo.check('types').argv).toContain('--noEmit');
    expect(repo.read('.check/types.stdout.txt')).not.toContain('lib.es5.d.ts');
  });

  test('runs again for a generated file that it includes, or that an import then finds', async () => {
    const include = ['**/*.ts', '.next/types/**/*.ts'];
    const repo = using(tsconfig({ paths: { '@/*': ['./dist/*'] } }, { include, exclude: ['dist', 'test'] }));
    await expectSteps(repo, 'types', [
      [BUILD_OUTPUT, 'cached'],
      [{ '.next/types/deep/a.ts': BROKEN }, 1],
      [{ '.next/types/deep/a.ts': '', 'src/b.ts': "export * from '@/deep/b';\n" }, 1],
      [{ 'dist/deep/b.ts': 'export {};\n' }, 0],
      [{ 'generated/deep/a.ts': BROKEN }, 1],
    ]);
  });

  test.runIf(IS_LONG_RUN).each<[string, Files, Files]>([
    [
      'a config in a package',
      {
        ...tsconfig({}, { extends: 'inner/base.json', include: ['src'] }),
        'node_modules/inner/base.json': {},
        'src/a.ts': 'const a = 1;\nexport {};\n',
      },
      { 'node_modules/inner/base.json': { compilerOptions: { noUnusedLocals: true } } },
    ],
    [
      'an ignored file that takes the place of a directory',
      {
        ...tsconfig({}, { files: ['src/a.ts'] }),
        'src/a.ts': "export * from './b.gen';\n",
        'src/b.gen/index.ts': 'export {};\n',
      },
      { 'src/b.gen.ts': BROKEN },
    ],
    [
      "a generator's client in node_modules",
      { 'src/a.ts': "// @ts-expect-error\nexport * from '.client/default';\n" },
      { 'node_modules/.client/default.d.ts': 'export {};\n' },
    ],
    [
      'a directory of types that was not there',
      tsconfig({ typeRoots: ['./generated'], types: ['*'] }),
      { 'generated/a/index.ts': BROKEN },
    ],
    [
      'a file that is included from outside the repository',
      { ...tsconfig({}, { include: ['src', '../common'] }) },
      { '../common/a.ts': BROKEN },
    ],
  ])('sees %s', async (_, files, change) => {
    await expectSteps(using(files), 'types', [
      [{}, 'cached'],
      [change, 1],
    ]);
  });

  test.runIf(IS_LONG_RUN)('follows an `include` that a package gives', async () => {
    const base = (...names: string[]) => ({
      'node_modules/inner/base.json': { include: names.map((name) => `../../${name}`) },
    });
    const repo = using({ ...tsconfig({}, { extends: 'inner/base.json' }), ...base('src'), 'more/a.ts': '' });
    await expectSteps(repo, 'types', [
      [base('src', 'more'), 0],
      [{ 'more/generated/a.ts': BROKEN }, 1],
    ]);
  });

  test.runIf(IS_LONG_RUN)('sees a new file behind a linked directory', async () => {
    const repo = using({ 'generated/a.ts': '' });
    fs.symlinkSync('../generated', repo.path('src/linked'));
    await expectSteps(repo, 'types', [
      [{}, 'cached'],
      [{ 'generated/b.ts': BROKEN }, 1],
    ]);
  });

  test('is not incremental in a way that leaves out an error', async () => {
    const repo = using({
      ...tsconfig({ assumeChangesOnlyAffectDirectDependencies: true }),
      'src/a.ts': 'export interface A { n: number }\n',
      'src/b.ts': "import type { A } from './a.ts';\nexport interface B { a: A }\n",
      'src/c.ts': "import type { B } from './b.ts';\nexport declare const c: B;\n",
      'src/d.ts': "import { c } from './c.ts';\nexport const d: number = c.a.n;\n",
    });
    await expectSteps(repo, 'types', [[{ 'src/a.ts': 'export interface A { n: string }\n' }, 1]]);
  });

  test('checks a Markdown file again when a content mapper makes a source of it', async () => {
    const mapper = `let pending = '';
process.stdin.on('data', (chunk) => {
  pending += chunk;
  for (let head; (head = /^Content-Length: (\\d+)\\r\\n\\r\\n/.exec(pending)); ) {
    const end = head[0].length + Number(head[1]);
    if (pending.length < end) return;
    const { id, method, params } = JSON.parse(pending.slice(head[0].length, end));
    pending = pending.slice(end);
    const { length } = params?.content ?? '';
    const result = {
      initialize: { positionEncoding: 'utf-8', diagnosticSource: 'notes' },
      transform: { text: params?.content, extension: '.ts', mappings: [[0, length, 0, length, 0]] },
    }[method];
    const body = JSON.stringify({ jsonrpc: '2.0', id, result: result ?? {} });
    if (id !== undefined) process.stdout.write('Content-Length: ' + body.length + '\\r\\n\\r\\n' + body);
  }
});
`;
    const repo = using({
      ...tsconfig({}, { include: ['src'], contentMappers: [{ package: 'notes', extensions: ['.md'] }] }),
      'checkride.config.json': { checks: { types: { use: 'tsc', args: ['--runExternalCode'] } } },
      'node_modules/notes/package.json': {
        name: 'notes',
        version: '1.0.0',
        typescript: { contentMapper: { exec: ['node', 'mapper.js'] } },
      },
      'node_modules/notes/mapper.js': mapper,
      'src/notes.md': 'export const a = 1;\n',
    });
    expect(await expectSteps(repo, 'types', [[{ 'src/notes.md': BROKEN }, 1]])).toContain('src/notes.md:1');
  });
});

describe('oxlint', () => {
  test('finds a floating promise once the types in a package are patched', async () => {
    const said = await expectSteps(using(TYPE_AWARE), 'lint', [
      [BUILD_OUTPUT, 'cached'],
      [{ [INNER_TYPES]: returning('Promise<void>') }, 1],
    ]);
    expect(said).toMatch(/src\/use\.ts:2:1 .*no-floating-promises/);
  });

  test.runIf(IS_LONG_RUN).each<[string, Files, Files]>([
    [
      'a generated declaration that a tsconfig includes',
      { ...TYPE_AWARE, 'src/a.ts': 'later();\n' },
      { 'src/generated/a.d.ts': 'declare function later(): Promise<void>;\n' },
    ],
    [
      'a package that only a generated declaration names',
      {
        ...TYPE_AWARE,
        'src/use.ts': 'later();\n',
        'src/generated/a.d.ts': "declare const later: typeof import('dep').job;\n",
      },
      { [INNER_TYPES]: returning('Promise<void>') },
    ],
    [
      "a package's code, under the plugin `import`",
      {
        '.oxlintrc.json': { plugins: ['import'], rules: { 'import/named': 'error' } },
        'src/use.js': "import { job } from 'dep';\njob();\n",
      },
      { 'node_modules/inner/lib/index.js': 'export const other = 1;\n' },
    ],
    [
      'a config in a package',
      {
        '.oxlintrc.json': { extends: ['./node_modules/dep/lint.json'] },
        'node_modules/dep/lint.json': {},
        'src/a.ts': 'debugger;\n',
      },
      { 'node_modules/dep/lint.json': { rules: { 'no-debugger': 'error' } } },
    ],
    [
      'a directory that a later rule takes back',
      { '.gitignore': `${IGNORED}!src/dist\n` },
      { 'src/dist/a.ts': 'debugger;\n' },
    ],
  ])('sees %s', async (_, files, change) => {
    await expectSteps(using(files), 'lint', [
      [{}, 'cached'],
      [change, 1],
    ]);
  });
});

test("fallow runs again when a dependency's manifest changes", async () => {
  const manifest = { name: 'sample', type: 'module', exports: './src/use.ts', dependencies: { dep: '1', peer: '1' } };
  const withPeers = (peerDependencies: object) => ({
    'node_modules/dep/package.json': { name: 'dep', main: 'main.js', peerDependencies },
  });
  const repo = using({
    'package.json': manifest,
    'node_modules/peer/package.json': { name: 'peer' },
    ...withPeers({ peer: '1' }),
  });
  repo.remove('test').remove('src/add.ts').remove('src/index.ts');
  await expectSteps(repo, 'dead', [
    [BUILD_OUTPUT, 'cached'],
    [withPeers({}), 1],
  ]);
});

test.runIf(IS_LONG_RUN)('a snippet is checked again when the types in a package are patched', async () => {
  const repo = using({
    'checkride.config.json': { checks: { snippets: 'snippets' } },
    'README.md': "# Sample\n\n<!-- snippet: check -->\n\n```ts\nimport { job } from 'dep';\njob();\n```\n",
  });
  await expectSteps(repo, 'snippets', [
    [BUILD_OUTPUT, 'cached'],
    [{ [INNER_TYPES]: 'export {};\n' }, 1],
  ]);
});

test.runIf(IS_LONG_RUN)('a build of 20,000 files makes none of them run again', async () => {
  const repo = using({ ...TYPE_AWARE, ...tsconfig({}, { include: ['**/*.ts'], exclude: ['dist', 'test'] }) });
  const only = ['--only', 'types,lint,dead'];
  await repo.cli(only);
  for (const directory of ['dist', '.next']) {
    const names = Array.from({ length: 10_001 }, (_, index) => [`${index % 100}/${index}.d.ts`, '']);
    new Project(repo.path(directory)).write(Object.fromEntries(names));
  }
  await repo.cli(only);
  expect(executed(repo)).toEqual([]);
});
