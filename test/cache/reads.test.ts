import { describe, expect, test } from 'vitest';

import { Kind } from '../../src/cache/file-index/entry.ts';
import { Tree } from '../../src/cache/file-index/tree.ts';
import { digestFiles, relevantTo } from '../../src/cache/fingerprint/files.ts';
import type { Reads } from '../../src/model/plan.ts';

type Entry = [name: string, kind: string, id: string];

const treeOf = (...entries: Entry[]) =>
  new Tree(
    { id: '', kinds: entries.map(([, kind]) => kind).join(''), cacheIgnore: [], memo: {} },
    entries.map(([name]) => name),
    new Float64Array(),
    entries.map(([, , id]) => id),
  );

/** How much of a path is in the key. The key and the list of changes must agree on it. */
function sensitivityOf(reads: Reads, name: string, kind: string) {
  const [absent, before, after] = [treeOf(), treeOf([name, kind, 'one']), treeOf([name, kind, 'two'])];
  const counts = (earlier: Tree, later: Tree) => {
    const differs = digestFiles(earlier, reads).digest !== digestFiles(later, reads).digest;
    expect(relevantTo(reads, later.differencesFrom(earlier)).length > 0).toBe(differs);
    return differs;
  };
  expect(digestFiles(before, reads).unwatched).toBe(kind === Kind.opaque && counts(absent, before) ? name : undefined);
  if (counts(before, after)) return 'content';
  return counts(before, absent) ? 'name' : 'nothing';
}

const READERS: Record<string, Reads> = {
  types: { kind: 'analyser', never: ['**/*.md'], ignored: ['**/*.ts'] },
  markdown: { kind: 'analyser', only: ['**/*.md'] },
  generated: { kind: 'analyser', ignored: ['other/**', 'out/types/**'] },
  names: { kind: 'analyser', namesOfIgnored: true },
  config: { kind: 'analyser', loadsCode: true },
  tests: { kind: 'code' },
  promised: { kind: 'code', inputs: ['src', 'out/types', '!src/*.md'] },
};

describe.each<[string, string, Record<string, string>]>([
  ['src/a.ts', Kind.visible, { markdown: 'name' }],
  ['src/a.md', Kind.visible, { types: 'name', promised: 'nothing' }],
  ['docs/.gitignore', Kind.visible, { promised: 'nothing' }],
  ['src/a.ts', Kind.ignored, { markdown: 'nothing', generated: 'nothing', names: 'name' }],
  [
    '../../out/types/a.log',
    Kind.ignored,
    { types: 'nothing', markdown: 'nothing', names: 'name', promised: 'nothing' },
  ],
  ['out/.gitignore', Kind.ignored, { promised: 'nothing' }],
  ['../a.ts', Kind.outside, {}],
  ['../../a.md', Kind.outside, { types: 'name' }],
  ['node_modules', Kind.store, {}],
  ['.git/info/exclude', Kind.rule, {}],
  ['out', Kind.opaque, { markdown: 'nothing' }],
  ['out/types/deep', Kind.opaque, { markdown: 'nothing' }],
  ['out/type', Kind.opaque, { markdown: 'nothing', generated: 'nothing', promised: 'nothing' }],
  ['out/types2', Kind.opaque, { markdown: 'nothing', generated: 'nothing', promised: 'nothing' }],
  ['../linked', Kind.opaque, {}],
  ['a\uFFFD', Kind.opaque, { promised: 'nothing' }],
])('%s (%s)', (name, kind, exceptions) => {
  test.each(Object.keys(READERS))('for %s', (reader) => {
    expect(sensitivityOf(READERS[reader], name, kind)).toBe(exceptions[reader] ?? 'content');
  });
});

test.each([
  [Kind.directory, 'name'],
  [Kind.head, 'content'],
  [Kind.git, 'nothing'],
])('only tests depend on a path of kind %s', (kind, sensitivity) => {
  const sensitivities = Object.entries(READERS).map(([reader, reads]) => [reader, sensitivityOf(reads, 'src', kind)]);
  expect(sensitivities).toEqual(
    Object.keys(READERS).map((reader) => [reader, reader === 'tests' ? sensitivity : 'nothing']),
  );
});

test.each([
  ['a.ts', Kind.ignored, 'content'],
  ['distant/a.ts', Kind.ignored, 'content'],
  ['dist/a.ts', Kind.ignored, 'nothing'],
  ['out/types/a.json', Kind.ignored, 'content'],
  ['distant', Kind.opaque, 'content'],
  ['dist', Kind.opaque, 'nothing'],
  ['.next', Kind.opaque, 'nothing'],
  ['out', Kind.opaque, 'content'],
  ['out/other', Kind.opaque, 'nothing'],
])('globs that leave directories out: %s (%s)', (name, kind, sensitivity) => {
  const ignored = ['*.ts', '[^.]*/**/*.ts', '!dist', '!out', 'out/types/*.json'];
  expect(sensitivityOf({ kind: 'analyser', ignored }, name, kind)).toBe(sensitivity);
});

test('an input that matches no path is named', () => {
  const tree = treeOf(['src/a.ts', Kind.visible, ''], ['other', Kind.visible, '']);
  const unmatched = (...inputs: string[]) => digestFiles(tree, { kind: 'code', inputs }).unmatched;
  expect([unmatched('src', '!none'), unmatched('src', 'none')]).toEqual([undefined, 'none']);
});

test('only an input that starts with ! leaves anything out', () => {
  expect(sensitivityOf({ kind: 'code', inputs: ['src', '_src'] }, 'src/a.ts', Kind.visible)).toBe('content');
});
