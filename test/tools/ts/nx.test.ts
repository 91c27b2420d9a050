import { expect, test } from 'vitest';

import type { Files } from '../../support/project.ts';
import { graphOf, idsOf, uses, workspaceOf } from '../../support/workspace.ts';

const scripts = { build: 'tsc', lint: 'eslint', 'test:unit': 'vitest' };
const PACKAGES = {
  'packages/lib': { scripts, nx: { tags: ['shared'] } },
  'packages/transit': uses('lib'),
  'apps/web': { scripts, ...uses('transit') },
};
const targetDefaults = { build: { dependsOn: ['^build'] }, lint: { dependsOn: ['^build'] } };
const graphWith = (files: Files = {}, top: object = {}) =>
  graphOf('nx', workspaceOf(PACKAGES, { 'nx.json': { targetDefaults }, ...files }, top));

test('a workspace without its config has no graph', () => {
  expect(graphOf('nx', workspaceOf(PACKAGES))).toBeUndefined();
});

test.each([
  ['run-many -t lint e2e --parallel 3', ['web:lint', 'lib:lint']],
  ['affected --targets=lint,build --base=main --exclude web', ['lib:lint', 'lib:build']],
  ['run-many --target lint -p tag:shared', ['lib:lint']],
  ['run-many --skip-nx-cache -t lint --projects=apps/*', ['web:lint']],
  ['affected:lint', ['web:lint', 'lib:lint']],
  ['run @acme/lib:test:unit', ['lib:test:unit']],
  ['lint @acme/web', ['web:lint']],
  ['run @acme/web:lint:ci', undefined],
  ['run-many -t lint -c ci', undefined],
  ['run-many -t lint --fix', undefined],
  ['run-many -t nothing', undefined],
  ['graph', undefined],
  ['format:check', undefined],
])('"nx %s" selects %j', (line, ids) => {
  const selected = graphWith()?.select(line.split(' '));
  expect(selected && idsOf(selected.tasks)).toEqual(ids);
});

test('format:check is prettier, where the workspace has it', () => {
  const graph = graphWith({}, { devDependencies: { prettier: '3' } });
  expect(graph?.tasks).toMatchObject([{ commands: [{ text: 'prettier --check .', directory: '.' }] }]);
  expect(idsOf(graph?.select(['format:check', '--base', 'main'])?.tasks)).toEqual(idsOf(graph?.tasks));
});

test.each([
  ['./tools/plugin.js', 'test:unit', false],
  ['@nx/playwright/plugin', 'e2e', false],
  ['@nx/rollup/plugin', 'lint', false],
  ['@nx/eslint/plugin', 'lint', true],
  ['@nx/react/router-plugin', 'build', true],
])('with %s, whether "%s" is known is %s', (plugin, target, isKnown) => {
  const graph = graphWith({ 'nx.json': { targetDefaults, plugins: [plugin] } });
  expect(graph?.select(['run-many', '-t', 'test:unit', target]) !== undefined).toBe(isKnown);
});

test.each<[object, [text: string, directory: string][]]>([
  [{ command: 'ruff check {projectRoot}' }, [['ruff check apps/api', '.']]],
  [
    {
      executor: 'nx:run-commands',
      options: {
        commands: ['a', { command: 'b', forwardAllArgs: false }],
        cwd: '{projectRoot}',
        max: 2,
        env: { A: 'b c' },
      },
    },
    [
      ["A='b c' a --max=2", 'apps/api'],
      ["A='b c' b", 'apps/api'],
    ],
  ],
  [{ command: 'echo {args.name}' }, []],
  [{ executor: '@nx/eslint:lint', options: { maxWarnings: 0 } }, [['eslint . --max-warnings=0', 'apps/api']]],
  [{ executor: '@nx/eslint:lint', options: { force: true } }, []],
  [
    { executor: '@nx/jest:jest', options: { jestConfig: '{projectRoot}/jest.config.js' } },
    [['jest --config apps/api/jest.config.js', '.']],
  ],
  [
    { executor: '@nx/vite:test', options: { configFile: 'apps/api/unit.config.ts' } },
    [['vitest run --config unit.config.ts', 'apps/api']],
  ],
  [{ executor: '@acme/plugin:check' }, []],
])('the target %j starts %j', (check, commands) => {
  expect(graphWith({ 'apps/api/project.json': { targets: { check } } })?.tasks).toEqual([
    {
      directory: 'apps/api',
      name: 'check',
      file: 'apps/api/project.json',
      commands: commands.map(([text, directory]) => ({ text, directory })),
      start: ['nx', 'run', 'api:check'],
    },
  ]);
});

test.each([
  ['nx.json', '{ "plugins": '],
  ['nx.json', '[]'],
  ['nx.json', '{ "extends": "@acme/nx/preset.json" }'],
  ['apps/web/project.json', '{,'],
])('%s holding %s is named as unread', (file, text) => {
  const graph = graphWith({ [file]: text });
  expect(graph?.unread).toEqual([{ file, reason: expect.any(String) }]);
  expect(graph?.select(['run-many', '-t', 'build'])).toBeUndefined();
});

test('the arguments that build 200 packages are short', () => {
  const names = Array.from({ length: 200 }, (_, index) => `p${index}`);
  const libraries = Object.fromEntries(names.map((name) => [`packages/${name}`, { scripts }]));
  const packages = {
    ...libraries,
    'apps/web': { scripts, ...uses(...names) },
    'apps/docs': { scripts, ...uses(...names.slice(1)) },
  };
  const graph = graphOf('nx', workspaceOf(packages, { 'nx.json': { targetDefaults } }));
  const argsFor = (directory: string) => graph?.argsToRun(graph.dependenciesOf({ directory, name: 'lint' }));
  expect(argsFor('apps/web')).toEqual(['--targets=build', '--projects=directory:packages/*']);
  expect(argsFor('apps/docs')).toEqual(['--targets=build', '--exclude=@acme/docs,@acme/web,@acme/p0']);
});
