import path from 'node:path';

import { expect, it } from 'vitest';

import { expectExit } from '../../test/support/exit.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { Project, project, tempDir } from '../../test/support/project.ts';
import { managerEnv } from '../support/managers.ts';
import { mustRun, npmTools, packedProduct } from '../support/provision.ts';

const GENERATORS = { 'create-vite': '9.4.2', 'create-next-app': '16.4.3', 'create-vue': '3.24.0', sv: '0.17.1' };
const SLOTS = ['types', 'format', 'lint', 'struct', 'dead', 'test', 'docs', 'links', 'spell'];
const CHECKRIDE = 'node_modules/.bin/checkride';

/** `unformatted` are the starter's true findings. */
const STARTERS = [
  { command: 'create-vite shop --template react-ts --no-interactive', page: 'src/App.tsx', unformatted: [] },
  {
    command: 'create-next-app shop --yes --skip-install --disable-git --use-pnpm',
    page: 'app/page.tsx',
    unformatted: [],
  },
  {
    command: 'create-vue shop --ts --router',
    page: 'src/App.vue',
    unformatted: ['index.html', 'src/assets/base.css', 'vite.config.ts'],
  },
  {
    command: 'sv create shop --template minimal --types ts --no-add-ons --no-install',
    page: 'src/routes/+page.svelte',
    unformatted: [],
  },
];

async function expectAllGreen(repo: Project) {
  expectExit(await repo.run([CHECKRIDE, '--strict']), 0);
  for (const slot of SLOTS) expect(repo.check(slot), slot).toMatchObject({ ok: true, exit_code: expect.any(Number) });
  expect(repo.git('status', '--porcelain')).toBe('');
}

it.each(IS_LONG_RUN ? STARTERS : STARTERS.slice(0, 1))('--add recommended completes $command', async (starter) => {
  const [{ checkride }, tools, env] = await Promise.all([packedProduct(), npmTools(GENERATORS), managerEnv('pnpm')]);
  const parent = Object.assign(project(), { env: { ...env, NEXT_TELEMETRY_DISABLED: '1' } });
  const [generator, ...args] = starter.command.split(' ');
  await mustRun(parent, [path.join(tools, '.bin', generator), ...args]);
  const repo = Object.assign(new Project(parent.path('shop')), { env: parent.env }).commit();
  expect((await mustRun(repo, [checkride, 'init', '--dry-run'])).stderr).toMatch(
    /No tool fills format, .*--add recommended/,
  );

  const first = await repo.run([checkride, 'init', '--add', 'recommended', '--install', '--pm', 'pnpm']);
  const stderr = expectExit(first, starter.unformatted.length > 0 ? 1 : 0);
  expect(stderr.match(/\S+(?= format not formatted)/g) ?? []).toEqual(starter.unformatted);
  if (first.exitCode !== 0) await mustRun(repo, [checkride, 'init', '--baseline']);
  await expectAllGreen(repo.commit());
  expect((await mustRun(repo, [checkride, 'init', '--add', 'recommended'])).stderr).toContain('Nothing to change');

  const clone = Object.assign(new Project(tempDir('clone')), { env: { ...repo.env, CI: 'true' } });
  clone.git('clone', '--quiet', repo.dir, '.');
  await mustRun(clone, ['pnpm', 'install', '--frozen-lockfile']);
  await expectAllGreen(clone);

  const blank = starter.page.endsWith('.tsx')
    ? 'export default () => null;\n'
    : '<script>throw new Error();</script>\n';
  clone.write({ [starter.page]: blank });
  expect(expectExit(await clone.run([CHECKRIDE, '--only', 'test']), 1)).toContain('.test.ts');
  for (const each of [repo, clone]) each.remove('node_modules');
});
