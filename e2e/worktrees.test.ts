import fs from 'node:fs';

import { expect, test } from 'vitest';

import { readTree } from '../src/cache/file-index/tree.ts';
import { digestFiles } from '../src/cache/fingerprint/files.ts';
import type { Reads } from '../src/model/plan.ts';
import { ioOf, runPathsOf } from '../test/support/cache.ts';
import { Project, project, tempDir } from '../test/support/project.ts';
import { managerEnv } from './support/managers.ts';
import { mustRun } from './support/provision.ts';

const READERS: Reads[] = [
  { kind: 'analyser', only: ['**/*.md'] },
  { kind: 'analyser', loadsCode: true },
  { kind: 'code', inputs: ['lib'] },
];

const PATCH = `diff --git a/added.js b/added.js\nnew file mode 100644\n--- /dev/null\n+++ b/added.js\n@@ -0,0 +1 @@\n+1;\n`;

async function digestsOf(place: Project) {
  const tree = await readTree(runPathsOf(place), { env: { ...ioOf(place).env, ...place.env } }, undefined);
  return READERS.map((reads) => digestFiles(tree, reads).digest);
}

test.for(['npm', 'pnpm'] as const)('worktrees that %s installed have the same digests', async (manager) => {
  const linked = project({ 'index.js': '' });
  const main = project({
    '.gitignore': 'node_modules\n.claude/worktrees\nlocal\n',
    'package.json': { workspaces: ['lib'], dependencies: { ms: '2.1.3', '@types/ms': '2.1.0' } },
    'pnpm-workspace.yaml': 'packages: [lib]\n',
    'lib/package.json': { name: 'lib', version: '1.0.0' },
  });
  main.env = { ...(await managerEnv(manager)), HOME: process.env.HOME };
  await mustRun(main, [manager, 'install']);
  main.commit();
  const worktrees = [tempDir('beside'), main.path('.claude/worktrees/w')].map((directory) => {
    main.git('worktree', 'add', '--quiet', '--detach', directory);
    return Object.assign(new Project(directory), { env: main.env });
  });
  for (const place of worktrees) await mustRun(place, manager === 'npm' ? ['npm', 'ci'] : ['pnpm', 'install']);
  for (const place of [main, ...worktrees]) {
    place.write({ 'local/large.json': ' '.repeat(100_000) });
    fs.symlinkSync(place.path('lib/package.json'), place.path('local/inside'));
    fs.symlinkSync(linked.dir, place.path('local/outside'));
  }
  const digests = await digestsOf(main);
  for (const place of worktrees) expect(await digestsOf(place)).toEqual(digests);

  const [beside, nested] = worktrees;
  /** Installs something else, then puts the project's own files back. */
  const expectOthersAfter = async (place: Project, command: string[]) => {
    await mustRun(place, command);
    place.git('checkout', '.');
    place.git('clean', '--force');
    expect((await digestsOf(place)).filter((digest) => digests.includes(digest))).toEqual([]);
  };
  await expectOthersAfter(beside, [manager, 'add', ...(manager === 'pnpm' ? ['--workspace-root'] : []), 'ms@2.1.2']);
  main.write({ 'node_modules/@types/only-above/index.d.ts': '' });
  expect(await digestsOf(nested)).not.toEqual(digests);
  main.remove('node_modules/@types/only-above');
  if (manager === 'npm') return;
  nested.write({
    'ms.patch': PATCH,
    'pnpm-workspace.yaml': 'packages: [lib]\npatchedDependencies: { ms: ms.patch }\n',
  });
  await expectOthersAfter(nested, ['pnpm', 'install', '--no-frozen-lockfile']);
});
