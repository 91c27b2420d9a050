import { globbySync } from 'globby';
import { expect, test } from 'vitest';

import { replaceIn } from '../support/aged-project.ts';
import { expectExit } from '../support/exit.ts';
import { guardLines } from '../support/guard.ts';
import { project } from '../support/project.ts';

async function created(flags: string, ...generated: string[]) {
  const repo = project();
  expectExit(await repo.cli(['init', '--runtime', '@acme/checkride@1.2.3', ...flags.split(' ')]), 0);
  for (const words of generated) expectExit(await repo.cli(['generate', ...words.split(' ')]), 0);
  return repo.commit();
}

test.each([
  ['--shape flat', 'module users'],
  ['--shape monorepo', 'lib users', 'app tool', 'app api --kind api', 'app web --kind web'],
  ['--shape module', 'package users'],
  ['--shape crate', 'module users'],
])('all the example code of %s may go, with its tests', async (flags, ...generated) => {
  const repo = await created(flags, ...generated);
  const sources = globbySync(['**/*.{ts,tsx,go,rs}', '!**/*.config.ts'], { cwd: repo.dir });
  expect(sources.length).toBeGreaterThan(3);
  for (const file of sources) repo.remove(file);
  expect(await guardLines(repo)).toEqual([]);
});

test('a test of example code may not go while that code stays, even if it is edited', async () => {
  const repo = await created('--shape flat', 'module users', 'module orders');
  replaceIn(repo.remove('src/duration/__tests__'), 'src/duration/parse.ts', /$/, '// Edited.\n');
  repo.remove('src/users').remove('src/orders/__tests__');
  const lines = await guardLines(repo);
  expect(lines.filter((line) => line.includes('src/duration/__tests__'))).toHaveLength(4);
  expect(lines.filter((line) => line.includes('"gives its name" was deleted'))).toHaveLength(1);
});

test("the user's own test of example code is still counted", async () => {
  const repo = await created('--shape flat');
  replaceIn(
    repo,
    'src/duration/__tests__/duration.test.ts',
    /$/,
    "it('reads days', () => expect(parseDuration('1d')).toBe(86_400));\n",
  );
  repo.commit().remove('src/duration');
  expect(await guardLines(repo)).toEqual([expect.stringContaining('"reads days" was deleted')]);
});

test('a generated app weakens nothing, and an app that leaves its rule does', async () => {
  const repo = await created('--shape monorepo');
  expectExit(await repo.cli(['generate', 'app', 'shop', '--kind', 'web']), 0);
  expect(await guardLines(repo)).toEqual([]);
  replaceIn(repo, 'rules/ts/libs-never-import-apps.yml', /.*\/cli\(.*\n/, '');
  expect(await guardLines(repo)).toEqual([expect.stringContaining('may match less')]);
});
