import { describe, expect, test } from 'vitest';

import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import type { Files, Variables } from '../../test/support/project.ts';
import type { Major } from '../adopt/tools.ts';
import { environment, exporting, jestProject, ran, spec } from './jest-project.ts';

/** Two test files share `spec`, so that one of them meets Jest's caches warm. A third reads nothing of theirs. */
interface Case {
  readonly spec: string;
  readonly config?: object;
  readonly files?: Files;
  readonly env?: Variables;
  /** It turns both files red. */
  readonly change: { readonly write?: Files; readonly remove?: string; readonly env?: Variables };
  /** Every test file may rest on what changes. */
  readonly isShared?: true;
}

const [ONE, TWO] = [exporting(1), exporting(2)];
const READ_VALUE = "Number(require('fs').readFileSync(__dirname + '/value.txt', 'utf8'))";
const VALUE = { files: { 'value.txt': '1' }, change: { write: { 'value.txt': '2' } } };
const withValue = (files: Files) => ({ ...VALUE, files: { ...VALUE.files, ...files } });
const snapshots = (text: string, header: string) => ({
  '__snapshots__/a.test.js.snap': `${header}\n\n${text}`,
  '__snapshots__/b.test.js.snap': `${header}\n\n${text}`,
});
const ESM = { NODE_OPTIONS: '--experimental-vm-modules' };
const ESM_MANIFEST = { 'package.json': { name: 'app', type: 'module', devDependencies: { jest: '*' } } };

const SHORT: Record<string, Case> = {
  'a new file that wins a resolution': {
    spec: spec("require('./lib')"),
    files: { 'lib/index.js': ONE },
    change: { write: { 'lib.js': TWO } },
  },
  "a variable in the sandbox's environment": {
    spec: spec('Number(process.env.VALUE ?? 1)'),
    change: { env: { VALUE: '2' } },
  },
  'a file that a transformer read once': {
    spec: spec("require('./x.tpl')"),
    config: { transform: { '\\.tpl$': './transformer.js' } },
    ...withValue({
      'x.tpl': '',
      'transformer.js': `let value;\nexports.process = () => ({ code: 'module.exports = ' + (value ??= ${READ_VALUE}) });\n`,
    }),
    isShared: true,
  },
};

const longCases = (header: string): Record<string, Case> => ({
  'a file that a test reads': { spec: spec(READ_VALUE), ...VALUE },
  'a JSON import': {
    spec: spec("require('./x.json')"),
    files: { 'x.json': '1' },
    change: { write: { 'x.json': '2' } },
  },
  'a patched package': {
    spec: spec("require('dep')"),
    files: { 'node_modules/dep/index.js': ONE },
    change: { write: { 'node_modules/dep/index.js': TWO } },
    isShared: true,
  },
  "a package's new entry point": {
    spec: spec("require('dep')"),
    files: { 'node_modules/dep/index.js': ONE, 'node_modules/dep/two.js': TWO, 'node_modules/dep/package.json': {} },
    change: { write: { 'node_modules/dep/package.json': { main: 'two.js' } } },
    isShared: true,
  },
  'an optional module that appears': {
    spec: spec('value', "let value = 1;\ntry { value = require('./dist/optional'); } catch {}"),
    change: { write: { 'dist/optional.js': TWO } },
  },
  'a mocked module that goes': {
    spec: spec("require('./x')", "jest.mock('./x', () => 1);"),
    files: { 'x.js': TWO },
    change: { remove: 'x.js' },
  },
  'a module path that comes to hold the name': {
    spec: spec("require('value')"),
    config: { modulePaths: ['<rootDir>/dist', '<rootDir>/lib'] },
    files: { 'lib/value.js': ONE },
    change: { write: { 'dist/value.js': TWO } },
  },
  'an earlier target of moduleNameMapper': {
    spec: spec("require('@value')"),
    config: { moduleNameMapper: { '^@value$': ['<rootDir>/first.js', '<rootDir>/second.js'] } },
    files: { 'second.js': ONE },
    change: { write: { 'first.js': TWO } },
  },
  "a file that the user's resolver read once": {
    spec: spec("require('value')"),
    config: { resolver: './resolver.js' },
    ...withValue({
      '1.js': ONE,
      '2.js': TWO,
      'resolver.js': `let value;\nmodule.exports = (name, options) =>\n  name === 'value' ? __dirname + '/' + (value ??= ${READ_VALUE}) + '.js' : options.defaultResolver(name, options);\n`,
    }),
    isShared: true,
  },
  'a new mock of a package': {
    spec: spec("require('dep')"),
    files: { 'node_modules/dep/index.js': ONE },
    change: { write: { '__mocks__/dep.js': TWO } },
    isShared: true,
  },
  'a new mock beside a module': {
    spec: spec("require('./lib/x')", "jest.mock('./lib/x');"),
    files: { 'lib/x.js': ONE },
    change: { write: { 'lib/__mocks__/x.js': TWO } },
    isShared: true,
  },
  'the module behind an automatic mock': {
    spec: spec("require('./x')", "jest.mock('./x');"),
    files: { 'x.js': ONE },
    change: { write: { 'x.js': TWO } },
  },
  'a second package of the same name': {
    spec: spec("require('inner')"),
    files: { 'one/package.json': { name: 'inner' }, 'one/index.js': ONE, 'two/package.json': { name: 'other' } },
    change: { write: { 'two/package.json': { name: 'inner' } } },
    isShared: true,
  },
  'an edited snapshot': {
    spec: "test('it', () => expect(1).toMatchSnapshot());\n",
    files: snapshots('exports[`it 1`] = `1`;\n', header),
    change: { write: snapshots('exports[`it 1`] = `2`;\n', header) },
  },
  'a deleted snapshot': {
    spec: "test('it', () => expect(1).toMatchSnapshot());\n",
    files: snapshots('exports[`it 1`] = `1`;\n', header),
    change: { remove: '__snapshots__' },
  },
  'an obsolete snapshot': { spec: spec('1'), change: { write: snapshots('exports[`old 1`] = `1`;\n', header) } },
  'a file that globalSetup reads': {
    spec: spec('Number(process.env.VALUE)'),
    config: { globalSetup: './setup.js' },
    ...withValue({ 'setup.js': exporting(`async () => { process.env.VALUE = ${READ_VALUE}; }`) }),
    isShared: true,
  },
  'a module of a setup file': {
    spec: spec('value'),
    config: { setupFilesAfterEnv: ['./setup.js'] },
    files: { 'setup.js': "globalThis.value = require('./x');\n", 'x.js': ONE },
    change: { write: { 'x.js': TWO } },
    isShared: true,
  },
  'a file that an environment read once': {
    spec: spec('value', environment('./environment.js')),
    ...withValue({
      'environment.js': `const base = require.resolve('jest-environment-node', { paths: [require.resolve('jest')] });
let value;
module.exports = class extends require(base).TestEnvironment {
  async setup() { this.global.value = value ??= ${READ_VALUE}; }
};\n`,
    }),
    isShared: true,
  },
  "a plugin of Babel's config": {
    spec: spec("require('./x')"),
    config: { transform: undefined },
    files: {
      'x.js': exporting('VALUE'),
      'value.js': ONE,
      'babel.config.js': exporting("{ plugins: ['./plugin.js'] }"),
      'plugin.js': exporting(
        "() => ({ visitor: { Identifier(at) { if (at.node.name === 'VALUE') at.replaceWithSourceString(require('./value')); } } })",
      ),
    },
    change: { write: { 'value.js': TWO } },
    isShared: true,
  },
  'a new .babelrc': {
    spec: spec("require('./lib/x')"),
    config: { transform: undefined },
    files: { 'lib/x.js': ONE },
    change: { write: { 'lib/.babelrc': { plugins: ['./missing.js'] } } },
    isShared: true,
  },
  'a module that only the second project maps': {
    spec: spec("require('value')"),
    config: {
      projects: ['one', 'two'].map((name) => ({
        displayName: name,
        transform: {},
        moduleNameMapper: { '^value$': `<rootDir>/${name}.js` },
      })),
    },
    files: { 'one.js': ONE, 'two.js': ONE },
    change: { write: { 'two.js': TWO } },
  },
  'a module of a child process': {
    spec: spec("Number(require('child_process').execFileSync('node', [__dirname + '/cli.js']))"),
    files: { 'cli.js': "console.log(String(require('./x')));\n", 'x.js': ONE },
    change: { write: { 'x.js': TWO } },
  },
  'an ES module': {
    spec: spec('x', "import x from './x.js';"),
    config: { transform: undefined },
    env: ESM,
    files: { ...ESM_MANIFEST, 'x.js': "export { default } from './y.js';\n", 'y.js': 'export default 1;\n' },
    change: { write: { 'y.js': 'export default 2;\n' } },
  },
  'a file that an asynchronous transformer read once': {
    spec: spec("(await import('./x.ts')).default"),
    config: { transform: { '\\.ts$': './transformer.cjs' }, extensionsToTreatAsEsm: ['.ts'] },
    env: ESM,
    ...withValue({
      'x.ts': '',
      'transformer.cjs': `let value;\nexports.processAsync = async () => ({ code: 'export default ' + (await 0, value ??= ${READ_VALUE}) });\n`,
    }),
    isShared: true,
  },
});

const SNAPSHOT_HEADERS = {
  current: '// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing',
  previous: '// Jest Snapshot v1, https://goo.gl/fbAQLP',
};

describe.each<Major>(IS_LONG_RUN ? ['current', 'previous'] : ['current'])('Jest in its %s major version', (major) => {
  const cases = { ...SHORT, ...(IS_LONG_RUN ? longCases(SNAPSHOT_HEADERS[major]) : {}) };

  test.each(Object.entries(cases))('notices %s', async (_, { config, files, env, change, isShared, ...rest }) => {
    const tests = { 'a.test.js': rest.spec, 'b.test.js': rest.spec, 'c.test.js': spec('1') };
    const repo = await jestProject(major, { config, files: { ...tests, ...files } });
    repo.env = { ...env };
    await ran(repo);
    // The result of one file must hold its inputs even when the other was the first to meet them.
    expect(new Set(await ran(repo.write({ 'c.test.js': spec('2 - 1') })))).toEqual(new Set(['c']));

    repo.write(change.write ?? {});
    if (change.remove) repo.remove(change.remove);
    const rerun = new Set(await ran(repo, 1, [], change.env));
    if (isShared) rerun.delete('c');
    expect(rerun).toEqual(new Set(['a', 'b']));
  });

  test.runIf(IS_LONG_RUN)('stays red while a snapshot is obsolete', async () => {
    const files = { 'a.test.js': spec('1'), 'b.test.js': spec('1') };
    const repo = await jestProject(major, { files });
    await ran(repo);
    const obsolete = `${SNAPSHOT_HEADERS[major]}\n\nexports[\`old 1\`] = \`1\`;\n`;
    expect(await ran(repo.write({ '__snapshots__/gone.test.js.snap': obsolete }), 1)).toEqual([]);
    repo.remove('__snapshots__').write({ '__snapshots__/a.test.js.snap': obsolete });
    expect([await ran(repo, 1), await ran(repo, 1)]).toEqual([['a'], ['a']]);
  });

  test.runIf(IS_LONG_RUN)("bypasses Jest's own cache under --no-cache", async () => {
    const { spec: text, config, files, change } = SHORT['a file that a transformer read once'];
    const repo = await jestProject(major, { config, files: { 'a.test.js': text, ...files } });
    await ran(repo, 0, ['--no-cache']);
    expect(await ran(repo.write(change.write ?? {}), 1, ['--no-cache'])).toEqual(['a']);
  });
});
