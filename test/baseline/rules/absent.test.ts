import fs from 'node:fs';

import { expect, it } from 'vitest';

import { absencesOf } from '../../../src/baseline/absent.ts';
import { filesOf, marked } from '../../support/marked-source.ts';

const [ONE, TWO] = ['1-6 @7-12\n', '21-26 @27-32\n'];

/** A project whose `lib` is a submodule, with a submodule of its own. */
async function withSubmodules() {
  const repo = marked({ 'a.js': TWO, 'lib/b.js': ONE, 'lib/deep/c.js': '41-46 @47-52' });
  for (const directory of ['lib/deep', 'lib']) {
    repo.git('-C', directory, 'init', '--quiet');
    repo.git('-C', directory, 'add', '--no-warn-embedded-repo', '.');
    repo.git('-C', directory, 'commit', '--quiet', '--message=Start');
  }
  return (await repo.record()).commit();
}

it('a submodule that is not checked out keeps its entries, which no other file inherits', async () => {
  const repo = await withSubmodules();
  fs.mkdirSync(repo.remove('lib').path('lib'));
  expect((await repo.put({ 'b.js': ONE }).lint()).fresh).toEqual(['b.js:1']);
  const { lines } = await repo.put({ 'a.js': '', 'b.js': null }).lint();
  expect(lines[0]).toBe('baseline: lint has 0 old findings, and 1 fixed.');
  await repo.record(await repo.baseline());
  expect(filesOf(await repo.baseline())).toEqual(['lib/b.js', 'lib/deep/c.js']);

  repo.git('rm', '--quiet', '--cached', 'lib');
  await repo.lint();
  expect(filesOf(await repo.baseline())).toEqual([]);
});

it('in a submodule that is checked out, a deleted file is gone, and a nested submodule may be absent', async () => {
  const repo = await withSubmodules();
  await repo.remove('lib/b.js').remove('lib/deep').lint();
  expect(filesOf(await repo.baseline())).toEqual(['a.js', 'lib/deep/c.js']);
});

it('a sparse checkout keeps the entries of what it leaves out', async () => {
  const repo = (await marked({ 'in/a.js': ONE, 'out/b.js': TWO }).record()).commit();
  repo.git('sparse-checkout', 'set', '--sparse-index', 'in');
  await repo.remove('in/a.js').lint();
  await repo.record(await repo.baseline());
  expect([repo.has('out'), filesOf(await repo.baseline())]).toEqual([false, ['out/b.js']]);
  const below = await absencesOf({ ...repo.context, cwd: repo.path('in') }, ['../out/b.js', '../../x.js', 'a.js']);
  expect([...below]).toEqual([['../out/b.js', 'left-out']]);
});

it('an ignored file that is not generated yet keeps its entries, until the baseline is recorded again', async () => {
  const repo = marked({ 'a.js': ONE, 'gen/b.js': TWO }).write({ '.gitignore': 'gen/\n' });
  await (await repo.record()).commit().remove('gen').remove('a.js').lint();
  expect(filesOf(await repo.baseline())).toEqual(['gen/b.js']);
  await repo.record(await repo.baseline());
  expect(filesOf(await repo.baseline())).toEqual([]);
});
