import { expect, test } from 'vitest';

import { adopt, repoWith } from '../../support/adopt.ts';
import { expectExit } from '../../support/exit.ts';

const PNPM = { 'pnpm-lock.yaml': "lockfileVersion: '9.0'\n" };

test('--add recommended keeps each tool that the repository has, and each slot that it turned off', async () => {
  const repo = repoWith(
    { lint: 'eslint .', test: 'jest' },
    { 'checkride.config.json': { checks: { spell: false } } },
    { devDependencies: { eslint: '9.0.0', jest: '30.0.0', prettier: '3.0.0' } },
  );
  await adopt(repo, '--add', 'recommended');
  expect(repo.json('.checkride/manifest.json').answers.add).toEqual(['types', 'struct', 'dead', 'docs']);
  expect(repo.json('checkride.config.json').checks).toMatchObject({ lint: 'eslint', spell: false });
});

test.each([
  ['no settings', {}, {}, "packages: []\nallowBuilds:\n  '@ast-grep/cli': true\n"],
  [
    'settings of its own',
    { 'pnpm-workspace.yaml': '# Ours\nallowBuilds:\n  sharp: false\n' },
    {},
    "# Ours\nallowBuilds:\n  sharp: false\n  '@ast-grep/cli': true\n",
  ],
  ["pnpm 10's list", {}, { pnpm: { onlyBuiltDependencies: ['sharp'] } }, undefined],
  ['pnpm 9', {}, { packageManager: 'pnpm@9.15.0' }, undefined],
])(
  "--add struct allows ast-grep's install script where pnpm needs it, with %s",
  async (_, files, manifest, settings) => {
    const repo = repoWith({}, { ...PNPM, ...files }, manifest);
    await adopt(repo, '--add', 'struct');
    expect(repo.has('pnpm-workspace.yaml') ? repo.read('pnpm-workspace.yaml') : undefined).toBe(settings);
  },
);

test("--add git-hook leaves an adopted repository's hooks alone", async () => {
  expect(expectExit(await repoWith({}).cli(['init', '--add', 'git-hook']), 2)).toContain('hooks add pre-commit');
});
