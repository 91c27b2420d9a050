import { describe, expect, test } from 'vitest';

import { expectExit } from '../../test/support/exit.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { builtWorkspace, graphOf, idsOf, tsconfig, uses, workspaceOf } from '../../test/support/workspace.ts';
import { npmTools } from '../support/provision.ts';
import { expectBuildsFirst, expectOldErrorsAreHeld, remoteCache } from '../support/task-runners.ts';
import { alternates } from './tools.ts';

const CURRENT = '2.11.18';
const TASKS = { build: { dependsOn: ['^build'], outputs: ['dist/**'] }, typecheck: { dependsOn: ['^build'] } };
const QUIET = { TURBO_TELEMETRY_DISABLED: '1', TURBO_NO_UPDATE_NOTIFIER: '1' };

describe.each(IS_LONG_RUN ? [CURRENT, '2.0.14', '1.13.4'] : [CURRENT])('turbo %s', (version) => {
  const configOf = (tasks: object) => ({ [version.startsWith('1.') ? 'pipeline' : 'tasks']: tasks });
  const turborepo = async () =>
    builtWorkspace(
      { use: 'turbo', args: ['build', '--filter=*^...'] },
      { 'turbo.json': configOf(TASKS) },
      { devDependencies: { turbo: version } },
    ).link(['turbo'], await npmTools({ turbo: version }));

  test('builds the libraries before an app is checked, and uses no remote cache', async () => {
    const [repo, { url, requests }] = [await turborepo(), await remoteCache()];
    repo.env = { TURBO_API: url, TURBO_TOKEN: 'dummy', TURBO_TEAM: 'team' };
    await expectBuildsFirst(repo);
    expect(requests).toEqual([]);
  });

  test.runIf(IS_LONG_RUN)("a library's old type errors are grandfathered, and no other failure is", async () => {
    await expectOldErrorsAreHeld(await turborepo());
  });

  test.runIf(IS_LONG_RUN)('the same holds in a single package', async () => {
    const manifest = { name: 'one', packageManager: 'npm@11.0.0', scripts: { build: 'tsc' } };
    const repo = (await turborepo()).write({
      'package.json': { ...manifest, devDependencies: { turbo: version } },
      'checkride.config.json': { checks: { prepare: 'turbo' } },
      'tsconfig.json': tsconfig(),
      'src/index.ts': 'export const old: number = "old";\n',
    });
    expect(idsOf(graphOf('turbo', repo)?.select(['build'])?.tasks)).toEqual(['.:build']);
    expect(expectExit(await repo.cli(['--only', 'prepare']), 1)).toContain('src/index.ts:1:14 TS2322');
  });

  test.runIf(IS_LONG_RUN)("ESLint is cached until a library's build changes", async () => {
    const repo = (await turborepo()).link(['eslint'], await alternates('current'));
    const checks = { ...repo.json('checkride.config.json').checks, lint: 'eslint' };
    repo.write({
      'checkride.config.json': { checks },
      'eslint.config.mjs': "export default [{ ignores: ['**/dist'] }];\n",
    });
    for (const isCached of [undefined, true]) {
      expectExit(await repo.cli(['--only', 'prepare,lint']), 0);
      expect(repo.check('lint').cached).toBe(isCached);
    }
    await repo.write({ 'packages/lib/dist/index.d.ts': 'export {};\n' }).cli(['--only', 'lint']);
    expect(repo.check('lint').cached).toBeUndefined();
  });

  test('the graph is the one that it would run', async () => {
    const scripts = { build: 'x', lint: 'x', gen: 'x', test: 'x' };
    const own = (tasks: object, ...parents: string[]) => ({ extends: ['//', ...parents], ...configOf(tasks) });
    const newer = {
      'apps/web/turbo.json': own({ lint: { dependsOn: ['$TURBO_EXTENDS$', 'gen'] }, test: { extends: false } }),
      'apps/docs/turbo.json': own({}, '@acme/web'),
    };
    const repo = workspaceOf(
      {
        'packages/lib': { scripts },
        'packages/old': { scripts },
        'packages/transit': uses('lib'),
        'packages/ui': { scripts, ...uses('transit') },
        'apps/web': { scripts, devDependencies: { '@acme/ui': '^1.0.0', '@acme/old': '^2.0.0' } },
        'apps/docs': { scripts, ...uses('lib') },
      },
      {
        'turbo.json': configOf({
          ...TASKS,
          gen: {},
          lint: { dependsOn: ['^build'] },
          test: { dependsOn: ['build', '@acme/old#gen'] },
          check: { dependsOn: ['lint', 'test'] },
          '//#lint': {},
          '//#gen': {},
          '@acme/lib#build': { dependsOn: ['//#gen'] },
        }),
        'packages/ui/turbo.json': own({ build: { dependsOn: ['gen', '^build'] } }),
        ...(version === CURRENT && newer),
      },
      { scripts },
    ).commit();
    repo.link(['turbo'], await npmTools({ turbo: version }));
    const graph = graphOf('turbo', repo);
    const ours = (args: readonly string[]) => {
      const tasks = graph?.select(args)?.tasks ?? [];
      return [...new Set(idsOf(tasks.flatMap((task) => [task, ...(graph?.dependenciesOf(task) ?? [])])))].toSorted();
    };
    const theirs = async (args: readonly string[]) => {
      const result = await repo.run(['node_modules/.bin/turbo', ...args, '--dry=json', '--no-daemon'], { env: QUIET });
      expectExit(result, 0);
      const tasks: { command: string; directory: string; task: string }[] = JSON.parse(result.stdout).tasks;
      const real = tasks.filter(({ command }) => command === 'x');
      return idsOf(real.map(({ directory, task }) => ({ directory: directory || '.', name: task }))).toSorted();
    };
    const calls = ['run check', 'lint -F @acme/web', 'run gen --filter=*^...'];
    const filters = [
      '@acme/web...',
      '...^@acme/lib',
      '...@acme/ui...',
      // Early releases of version 2 leave out the top when every filter excludes. The graph keeps it, which is safe.
      ...(version === '2.0.14' ? [] : ['!@acme/ui']),
      './apps/*',
      '{packages/u*}^...',
      '//',
      '*',
    ];
    if (IS_LONG_RUN) calls.push('build test --concurrency 2', ...filters.map((filter) => `run gen --filter=${filter}`));
    for (const args of calls.map((call) => call.split(' ')))
      expect(ours(args), args.join(' ')).toEqual(await theirs(args));

    const needed = graph?.dependenciesOf({ directory: 'packages/ui', name: 'test' }) ?? [];
    const built = await theirs(['run', ...(graph?.argsToRun(needed) ?? [])]);
    // Older versions cannot always be asked for just these.
    const compared = version === CURRENT ? built : built.filter((id) => idsOf(needed).includes(id));
    expect(compared).toEqual(idsOf(needed).toSorted());
  });
});
