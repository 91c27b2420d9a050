import fs from 'node:fs';
import path from 'node:path';

import { expect, test } from 'vitest';

import { Store } from '../../src/cache/store/store.ts';
import { runPathsOf } from '../support/cache.ts';
import { project } from '../support/project.ts';

const LIMITS = { records: 400, bytes: 256 * 1024 * 1024 };

function fresh() {
  const repo = project();
  const paths = runPathsOf(repo);
  return { repo, paths, store: Store.local(paths) };
}

const namesIn = ({ directory }: Store) => fs.readdirSync(directory).toSorted();

test('a record comes back whole, to a later store of the same checkout', () => {
  const { repo, paths, store } = fresh();
  const sections = [Buffer.from('a\nb'), Buffer.alloc(0), Buffer.from([255, 0])];
  store.write('one', { text: 'é\n' }, sections);
  store.write('two', 2);
  expect(Store.local(paths).read('one')).toEqual({ header: { text: 'é\n' }, sections });
  expect(Store.local(paths, true).read('two')).toEqual({ header: 2, sections: [] });
  expect(repo.read('.check/.gitignore')).toBe('*\n');
  store.remove('two');
  store.remove('two');
  expect(store.read('two')).toBeUndefined();
});

test('a record with any byte changed, cut short, or under another name is not read', () => {
  const { store } = fresh();
  store.write('one', 1, [Buffer.from('section')]);
  const file = `${store.directory}/one`;
  const bytes = fs.readFileSync(file);
  fs.copyFileSync(file, `${store.directory}/two`);
  expect(store.read('two')).toBeUndefined();
  for (const index of [0, 31, 32, bytes.length - 1]) {
    for (const damaged of [bytes.with(index, bytes[index] ^ 1), bytes.subarray(0, index)]) {
      fs.writeFileSync(file, damaged);
      expect(store.read('one')).toBeUndefined();
    }
  }
});

test('a store belongs to one place and one anchor', () => {
  const { repo, paths, store } = fresh();
  expect(Store.local({ ...paths, stateDir: repo.path('other') }).directory).not.toBe(store.directory);
  fs.renameSync(repo.path('.check/.state'), repo.path('moved'));
  fs.cpSync(repo.path('moved'), repo.path('.check/.state'), { recursive: true });
  expect(Store.local(paths).directory).not.toBe(store.directory);
});

test('a read-only store makes nothing', () => {
  const repo = project();
  Store.local(runPathsOf(repo), true).write('one', 1);
  expect(fs.readdirSync(repo.dir)).toEqual([]);
});

test('a store that cannot be written is empty, but a mistake of ours is thrown', () => {
  const repo = project({ '.check/.state': 'a file' });
  const store = Store.local(runPathsOf(repo));
  store.write('one', 1);
  store.prune(LIMITS, () => false);
  expect([store.read('one'), store.subdirectory('tool')]).toEqual([undefined, undefined]);

  const working = fresh().store;
  working.write('one', 1);
  expect(() => working.prune(LIMITS, () => JSON.parse(''))).toThrow(SyntaxError);
});

test('pruning drops all but three other caches, and spare trees, and keeps what is needed and what is not a cache', () => {
  const { repo, store } = fresh();
  repo.write({ '.check/.state/turns/one': '' });
  for (const age of [1, 2, 3, 4])
    fs.utimesSync(
      repo.write({ [`.check/.state/cache-x${age}/one`]: '' }).path(`.check/.state/cache-x${age}`),
      9 - age,
      9 - age,
    );
  for (const name of ['tree-spare', 'tree-needed', 'result-spare']) store.write(name, 1);
  expect(store.subdirectory('tree-of/tool')).toBe(`${store.directory}/tree-of/tool`);
  store.prune(LIMITS, (name) => name === 'tree-needed');
  expect(namesIn(store)).toEqual(['result-spare', 'tree-needed', 'tree-of']);
  expect(fs.readdirSync(repo.path('.check/.state')).toSorted()).toEqual([
    'anchor',
    path.basename(store.directory),
    'cache-x1',
    'cache-x2',
    'cache-x3',
    'turns',
  ]);
});

test.each([
  ['400 records', 403, 0, 400],
  ['256 MB', 4, 128 * 1024 * 1024, 2],
])('pruning keeps the newest %s', (_, count, bytes, kept) => {
  const { store } = fresh();
  store.subdirectory('');
  // The names run against the times, and then with them.
  const names = Array.from({ length: count }, (_unused, index) => `${index % 2}-${index}`);
  for (const [index, name] of names.entries()) {
    const file = `${store.directory}/${name}`;
    fs.writeFileSync(file, '');
    fs.truncateSync(file, bytes);
    fs.utimesSync(file, index, index);
  }
  store.prune(LIMITS, (name) => name === names[0]);
  expect(namesIn(store)).toEqual([names[0], ...names.slice(-kept)].toSorted());
});
