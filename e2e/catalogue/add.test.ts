import path from 'node:path';

import { expect, test } from 'vitest';

import { MISE_VERSIONS } from '../../generators/blocks/mise/versions.ts';
import { pinned } from '../../generators/blocks/ts/versions.ts';
import { library } from '../../test/support/library-project.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import type { Project } from '../../test/support/project.ts';
import { expectBaselined, expectGreen, expectRed } from '../../test/support/verdict.ts';
import { generatedProject } from '../support/generated.ts';
import { miseTools } from '../support/mise.ts';
import { npmTools } from '../support/provision.ts';

const BUNDLE = ['build', 'publint', 'attw', 'pack', 'smoke', 'snippets', 'snippets-dist'];

/** Runs the project's own installed copy, and gives the checks that ran. */
async function expectAllGreen(demo: Project, ...flags: string[]) {
  const { exitCode, stderr } = await demo.run([demo.path('node_modules/.bin/checkride'), '--strict', ...flags]);
  expect(exitCode, stderr).toBe(0);
  expect(demo.git('status', '--porcelain')).toBe('');
  const checks: { name: string; skipped?: true }[] = demo.json('.check/summary.json').checks;
  return checks.filter(({ skipped }) => !skipped).map(({ name }) => name);
}

test.runIf(IS_LONG_RUN)(
  'a new library with every opt-in slot is green, and mutation and security wait to be asked',
  async (t) => {
    const { env } = await miseTools(t, { vale: MISE_VERSIONS.vale });
    const always = ['format', 'dupes', 'health', 'prose', ...BUNDLE];
    const demo = await generatedProject('flat', { flags: ['--add', [...always, 'mutation', 'security'].join()] });
    demo.env = { ...demo.env, ...env, PATH: [demo.env.PATH, env.PATH].join(path.delimiter) };
    const ran = await expectAllGreen(demo);
    expect(ran).toEqual(expect.arrayContaining(always));
    expect(ran.filter((name) => ['mutation', 'security'].includes(name))).toEqual([]);
    expect(demo.json('checkride.config.json').checks.security).toEqual({ use: 'pnpm-audit', onRequest: true });

    await expectRed(
      demo.write({ 'docs/note.md': '# Note\n\nYou simply run the the check in order to see.\n' }),
      'prose',
      'Project.Filler',
      'Project.Repeated',
      'Project.Plain',
    );
    demo.remove('docs/note.md');

    await expectGreen(demo, 'mutation');
    expect(demo.git('status', '--porcelain')).toBe('');
    const config = demo.json('stryker.config.json');
    demo.write({
      'src/half.ts': 'export const half = (n: number): number => n / 2;\n',
      'stryker.config.json': { ...config, mutate: ['src/half.ts', 'src/duration/units.ts'] },
    });
    await expectRed(demo, 'mutation', 'src/half.ts:1:44 ArithmeticOperator no test reaches a change to `n * 2`');
  },
);

test('a new workspace is green with the library bundle', async () => {
  const slots = ['dupes', 'health', ...BUNDLE];
  const demo = await generatedProject('monorepo', { flags: ['--add', slots.join()] });
  expect(await expectAllGreen(demo, '--only', [...slots, 'dead', 'docs', 'spell'].join())).toEqual(
    expect.arrayContaining(slots),
  );
});

test('an adopted library gets the checks, and Stryker runs its own test script', async () => {
  const demo = library({
    'check.js': "import { double } from './src/index.ts';\nif (double(2) !== 4) process.exit(1);\n",
  });
  demo.write({ 'package.json': { ...demo.json('package.json'), scripts: { test: 'node check.js' } } });
  const { exitCode, stderr } = await demo.cli(['init', '--no-hook', '--add', 'pack,smoke,snippets,mutation']);
  expect(exitCode, stderr).toBe(0);
  demo.link(['typescript']).link(['@stryker-mutator/core'], await npmTools(pinned('@stryker-mutator/core')));
  for (const name of ['pack', 'smoke', 'snippets', 'mutation']) await expectGreen(demo, name);

  demo.write({ 'check.js': '', 'stryker.config.json': { testRunner: 'command', commandRunner: { command: 'true' } } });
  await expectRed(demo, 'mutation', 'src/index.ts:1:46 ArithmeticOperator no test fails');
  await expectBaselined(demo, 'mutation');
});
