import { expect, test } from 'vitest';

import { graphOf, idsOf, uses, workspaceOf } from '../../support/workspace.ts';

const scripts = { build: 'tsc', lint: 'eslint' };
const PACKAGES = {
  'packages/lib': { scripts },
  'packages/transit': uses('lib'),
  'apps/web': { scripts, ...uses('transit') },
};
const tasks = { build: { dependsOn: ['^build'] }, lint: { dependsOn: ['^build'] }, check: { dependsOn: ['lint'] } };
const graphWith = (files = {}) => graphOf('turbo', workspaceOf(PACKAGES, { 'turbo.json': { tasks }, ...files }));

test('a workspace without its config has no graph', () => {
  expect(graphOf('turbo', workspaceOf(PACKAGES))).toBeUndefined();
});

test('a task without a script gives way to those that it runs', () => {
  const graph = graphWith();
  expect(idsOf(graph?.select(['check'])?.tasks)).toEqual(['web:lint', 'lib:lint', 'lib:build']);
  expect(idsOf(graph?.dependenciesOf({ directory: 'apps/web', name: 'lint' }))).toEqual(['lib:build']);
});

test.each([['--affected'], ['--filter=...[origin/main]'], ['--filter', '[HEAD^1]...'], ['--filter=![HEAD^]']])(
  '%s selects every package',
  (...flags) => {
    const selected = graphWith()?.select(['run', 'build', ...flags, '--', '--quiet']);
    expect([idsOf(selected?.tasks), selected?.args]).toEqual([['web:build', 'lib:build'], ['--quiet']]);
  },
);

test.each([
  'watch build',
  'prune web',
  'gen',
  'run',
  'nothing',
  'build --dry=json',
  'build --cwd other',
  'build -F tag:ci',
  'build -F nobody',
])('"turbo %s" is unknown', (line) => {
  expect(graphWith()?.select(line.split(' '))).toBeUndefined();
});

test.each([
  ['turbo.json', '{ "tasks": '],
  ['turbo.json', '[]'],
  ['turbo.json', '{ "tasks": { "build": { "dependsOn": "^build" } } }'],
  ['turbo.json', '{ "tasks": { "build": {} }, "futureFlags": { "experimentalCargoWorkspaces": true } }'],
  ['apps/web/turbo.json', '{ "extends": ["//", "nobody"] }'],
])('%s holding %s is named as unread', (file, text) => {
  const graph = graphWith({ [file]: text });
  expect(graph?.unread).toEqual([{ file, reason: expect.any(String) }]);
  expect(graph?.select(['build'])).toBeUndefined();
});

test('comments, a BOM and CRLF read like a clean file, and a cycle ends', () => {
  const text =
    '\uFEFF{\r\n\t// Each needs the other.\r\n"tasks": { "build": { "dependsOn": ["lint"] }, "lint": { "dependsOn": ["build"] }, } }';
  const graph = graphOf('turbo', workspaceOf(PACKAGES, { 'turbo.jsonc': text }));
  expect(idsOf(graph?.dependenciesOf({ directory: 'apps/web', name: 'lint' }))).toEqual(['web:build']);
});

test('the arguments that build 200 packages are short', () => {
  const names = Array.from({ length: 200 }, (_, index) => `p${index}`);
  const chain = names.map((name, index) => [
    `packages/${name}`,
    { scripts, ...uses(...names.slice(0, index).slice(-9)) },
  ]);
  const packages = { ...Object.fromEntries(chain), 'apps/web': { scripts, ...uses('p199') } };
  const graph = graphOf('turbo', workspaceOf(packages, { 'turbo.json': { tasks } }));
  const before = (directory: string) => graph?.dependenciesOf({ directory, name: 'lint' }) ?? [];
  expect(idsOf(before('apps/web'))).toEqual(names.map((name) => `${name}:build`));
  expect(graph?.argsToRun(before('apps/web'))).toEqual(['build', '--filter=*^...']);
  expect(graph?.argsToRun(before('packages/p100'))).toEqual(['build', '--filter=@acme/p99']);
});
