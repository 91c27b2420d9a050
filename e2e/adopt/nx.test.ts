import fs from 'node:fs';

import { describe, expect, test } from 'vitest';

import { expectExit } from '../../test/support/exit.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import type { Project } from '../../test/support/project.ts';
import { builtWorkspace, graphOf, idsOf, tsconfig, uses, workspaceOf } from '../../test/support/workspace.ts';
import { npmTools } from '../support/provision.ts';
import { expectBuildsFirst, expectOldErrorsAreHeld, remoteCache } from '../support/task-runners.ts';

const PLUGINS = ['@nx/eslint', '@nx/jest', '@nx/js', '@nx/vite', '@nx/vitest'];
const QUIET = { NX_DAEMON: 'false', NX_NO_CLOUD: 'true', CI: 'true' };
const targetDefaults = { build: { dependsOn: ['^build'], cache: true, outputs: ['{projectRoot}/dist'] } };

interface RealGraph {
  graph: {
    nodes: Record<string, { data: { targets: Record<string, { options: { command?: string; cwd?: string } }> } }>;
  };
  tasks: { tasks: Record<string, { projectRoot: string; target: { project: string; target: string } }> };
}

async function realTasks(repo: Project, args: readonly string[]) {
  const result = await repo.run(['node_modules/.bin/nx', ...args, '--graph=stdout'], { env: QUIET });
  expect(result.exitCode, result.stdout + result.stderr).toBe(0);
  const { graph, tasks }: RealGraph = JSON.parse(result.stdout);
  return Object.values(tasks.tasks).map(({ projectRoot, target }) => {
    const { command, cwd = '.' } = graph.nodes[target.project].data.targets[target.target].options;
    return { directory: projectRoot, name: target.target, command, cwd };
  });
}

describe.runIf(IS_LONG_RUN).each(['24.0.6', '22.7.5'])('Nx %s', (version) => {
  const installed = () =>
    npmTools({
      ...Object.fromEntries(['nx', ...PLUGINS].map((name) => [name, version])),
      eslint: '9.39.5',
      jest: '30.5.2',
      typescript: '5.9.3',
      vitest: '4.0.18',
    });
  const workspace = async (args: string[]) =>
    builtWorkspace({ use: 'nx', args }, { 'nx.json': { targetDefaults } }, { devDependencies: { nx: version } }).link(
      ['nx'],
      await installed(),
    );

  test('builds the libraries before an app is checked, and uses no remote cache or daemon', async () => {
    const [repo, { url, requests }] = [
      await workspace(['--targets=build', '--projects=directory:packages/*']),
      await remoteCache(),
    ];
    repo.env = { NX_SELF_HOSTED_REMOTE_CACHE_SERVER: url, NX_DAEMON: 'true' };
    await expectBuildsFirst(repo);
    expect(requests).toEqual([]);
    expect(repo.has('.nx/workspace-data/d/server-process.json')).toBe(false);
  });

  test("a library's old type errors are grandfathered, and no other failure is", async () => {
    await expectOldErrorsAreHeld(await workspace(['@acme/mid:build']));
  });

  test('a call that finds no task fails', async () => {
    const repo = await workspace(['--targets=compile']);
    expect(expectExit(await repo.cli(['--only', 'prepare']), 1)).toContain('found no task');
  });

  test('the graph and the commands are those that it would run', async () => {
    const library = (name: string) => ({
      [`packages/${name}/tsconfig.json`]: { files: [], references: [{ path: './tsconfig.lib.json' }] },
      [`packages/${name}/tsconfig.lib.json`]: { extends: '../../tsconfig.base.json', ...tsconfig() },
      [`packages/${name}/src/index.ts`]: 'export const one = 1;\n',
    });
    const repo = workspaceOf(
      {
        'packages/lib': { exports: { '.': { types: './dist/index.d.ts', default: './dist/index.js' } } },
        'packages/source': { exports: './src/index.ts', ...uses('lib') },
        'packages/old': {
          scripts: { lint: 'x', gen: 'x', hidden: 'x' },
          nx: { includedScripts: ['lint', 'gen'], tags: ['old'] },
        },
        'apps/web': {
          nx: { targets: { test: { dependsOn: ['@acme/old:gen', { target: 'build', dependencies: true }] } } },
        },
      },
      {
        'nx.json': {
          plugins: [
            { plugin: '@nx/js/typescript', options: { build: { targetName: 'build' } } },
            { plugin: '@nx/eslint/plugin', exclude: ['tools/**'] },
            '@nx/jest/plugin',
            '@nx/vite/plugin',
            { plugin: '@nx/vitest', options: { testTargetName: 'test' } },
          ],
          targetDefaults: {
            test: { dependsOn: ['^build'] },
            'nx:run-script': { dependsOn: ['hidden'] },
            check: { options: { cwd: '{projectRoot}' } },
          },
        },
        'tsconfig.json': { extends: './tsconfig.base.json', files: [] },
        'tsconfig.base.json': { compilerOptions: { composite: true, paths: { '~/tool': ['./tools/tool/index.ts'] } } },
        'eslint.config.mjs': "export default [{ files: ['**/*.ts'] }];\n",
        ...library('lib'),
        ...library('source'),
        'packages/lib/jest.config.cjs': 'module.exports = {};\n',
        'packages/source/vitest.config.mjs': 'export default {};\n',
        'apps/web/vite.config.mjs': 'export default { test: {} };\n',
        'apps/web/index.html': '<p></p>\n',
        'apps/web/main.ts': "import '@acme/source';\nimport '~/tool';\n",
        'tools/tool/index.ts': 'export {};\n',
        'tools/tool/project.json': {
          name: 'tool',
          implicitDependencies: ['tag:old'],
          targets: {
            build: { command: 'make {projectName}', dependsOn: ['^gen'] },
            check: { command: 'x', dependsOn: [{ projects: ['@acme/l*'], target: 'lint' }] },
          },
        },
      },
      { devDependencies: { nx: version, '@nx/js': version } },
    ).commit();
    const modules = await installed();
    fs.symlinkSync(modules, repo.path('node_modules'));
    // Nx looks up the tools of its plugins there.
    fs.copyFileSync(`${modules}/../package-lock.json`, repo.path('package-lock.json'));
    const graph = graphOf('nx', repo);
    for (const call of [
      'run-many -t lint typecheck build test check',
      'test @acme/web',
      'run-many -t check gen --exclude tag:old',
    ]) {
      const real = await realTasks(repo, call.split(' '));
      const ours = graph?.select(call.split(' '))?.tasks.flatMap((task) => [task, ...graph.dependenciesOf(task)]);
      expect([...new Set(idsOf(ours))].toSorted(), call).toEqual(idsOf(real).toSorted());
      for (const { directory, name, command, cwd } of real) {
        const task = graph?.tasks.find((each) => each.directory === directory && each.name === name);
        expect(task?.commands, `${directory} ${name}`).toEqual(command && [{ text: command, directory: cwd }]);
      }
    }
  });
});
