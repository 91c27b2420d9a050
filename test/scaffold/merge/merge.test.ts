import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';

import { JSON_STYLE, serialize } from '../../../generators/serialize.ts';
import { mergeFile } from '../../../src/scaffold/merge/file.ts';
import { valueIn } from '../../../src/scaffold/merge/syntaxes.ts';

const merge = (name: string, base: string, yours: string, next: string) =>
  mergeFile(name, { base, yours, next }, JSON_STYLE);

function side(marked: string, wanted: 1 | 2) {
  return marked.replaceAll(
    /^<{7} yours\r?\n([^]*?)^={7}\r?\n([^]*?)^>{7} upgrade\r?\n/gm,
    (...groups) => groups[wanted],
  );
}

describe('a merge by key', () => {
  it.each([
    [
      'a.json',
      '{\n  "a": "1"\n}\n',
      '{\n\t"a": "1", // why\n\t"b": "mine"\n}',
      '{\n  "a": "2"\n}\n',
      '{\n\t"a": "2", // why\n\t"b": "mine"\n}',
    ],
    [
      'a.toml',
      '[t]\na = "1"\n',
      '\uFEFF[t]\r\na = "1" # why\r\nb = 1\r\n',
      '[t]\na = "2"\n',
      '\uFEFF[t]\r\na = "2" # why\r\nb = 1\r\n',
    ],
    ['a.yml', 'a: 1\n', '# mine\na: 1 # why\nb: [x]\n', 'a: 2\n', '# mine\na: 2 # why\nb: [x]\n'],
    [
      'a.json',
      '{ "w": ["a", "d"] }\n',
      '{ "w": ["a", /* me */ "c", "d"] }\n',
      '{ "w": ["a", "b", "d"] }\n',
      '{ "w": ["a", /* me */ "b", "c", "d"] }\n',
    ],
    ['a.yml', 'a: 1\nb: 1\nc: 1\n', 'a: 2\nb: 1\nc: 1\n', 'a: 1\nb: 1\n# ours\nc: 1\n', 'a: 2\nb: 1\n# ours\nc: 1\n'],
    ['.gitignore', 'a\nb\n', 'a\nb\nmine\n', 'a\nc\n', 'a\nmine\nc\n'],
    ['a.md', 'a\nb\nc\n', 'mine\r\na\r\nb\r\nc', 'a\nb\nC\n', 'mine\r\na\r\nb\r\nC'],
  ])('keeps both edits and the way %s was saved', (name, base, yours, next, text) => {
    expect(merge(name, base, yours, next)).toEqual({ text });
  });

  const steps = (...list: object[]) => ({ steps: list });
  it.each([
    ['a key that the user deleted', { a: 1, b: 1 }, { b: 2 }, { a: 2, b: 1 }, { b: 2 }],
    ['a dropped table with a key of the user', { t: { a: 1 } }, { t: { a: 1, b: 1 } }, {}, { t: { b: 1 } }],
    [
      'a step added beside a bumped one',
      steps({ uses: 'a@1' }),
      steps({ uses: 'a@1' }, { run: 'x' }),
      steps({ uses: 'a@2' }),
      steps({ uses: 'a@2' }, { run: 'x' }),
    ],
    [
      'two keys of one step',
      steps({ uses: 'a@1' }),
      steps({ uses: 'a@1', if: 'x' }),
      steps({ uses: 'a@2' }),
      steps({ uses: 'a@2', if: 'x' }),
    ],
  ])('handles %s', (_, base, yours, next, wanted) => {
    for (const name of ['a.json', 'a.yml', 'a.toml']) {
      const { text, marked } = merge(name, serialize(name, base), serialize(name, yours), serialize(name, next));
      expect([valueIn(name, text), marked]).toEqual([wanted, undefined]);
    }
  });

  it.each([
    [{ pin: '1' }, { pin: '2' }, { pin: '3' }],
    [{ args: ['-p', 'a'] }, { args: ['-p', 'a', '-x'] }, { args: ['-b'] }],
    [{ rule: ['error', { max: 1 }] }, { rule: ['error', { max: 2 }] }, { rule: ['error', { max: 3 }] }],
  ])('marks a conflict over %j, and applies the rest', (base, yours, next) => {
    for (const name of ['a.json', 'a.yml', 'a.toml']) {
      const [a, b, c] = [
        { ...base, z: 1 },
        { ...yours, z: 1 },
        { ...next, z: 2 },
      ].map((data) => serialize(name, data));
      const { marked = '' } = merge(name, a, b, c);
      expect([valueIn(name, side(marked, 1)), valueIn(name, side(marked, 2))]).toEqual([
        { ...yours, z: 2 },
        { ...next, z: 2 },
      ]);
    }
  });

  it('loses no change of either side', async () => {
    const value = fc.oneof(fc.nat(2), fc.constantFrom('x', 'y: "z"', true), fc.constant(undefined));
    const table = fc.record({ a: value, 'b.c': value, d: value });
    const tables = fc.record({ one: table, two: table }).map((data) => JSON.parse(JSON.stringify(data)));
    const property = fc.property(
      fc.constantFrom('a.json', 'a.yml', 'a.toml'),
      tables,
      tables,
      tables,
      (name, base, yours, next) => {
        const { text, marked = text } = merge(
          name,
          serialize(name, base),
          serialize(name, yours),
          serialize(name, next),
        );
        const [left, right] = [Object(valueIn(name, side(marked, 1))), Object(valueIn(name, side(marked, 2)))];
        for (const [group, key] of ['one', 'two'].flatMap((one) => ['a', 'b.c', 'd'].map((other) => [one, other]))) {
          const [was, mine, ours] = [base, yours, next].map((data) => data[group][key]);
          const expected = mine === was ? ours : mine;
          const isConflict = mine !== was && ours !== was && mine !== undefined && ours !== undefined;
          expect([left[group][key], right[group][key]]).toEqual([expected, isConflict ? ours : expected]);
        }
      },
    );
    await fc.assert(property, { seed: 9, numRuns: 300 });
  });
});

it('merges by line when a file does not parse, and marks a conflict in its line ends', () => {
  expect(merge('a.json', '{\n1\n', '{\r\n2\r\n', '{\n3\n').marked).toBe(
    '{\r\n<<<<<<< yours\r\n2\r\n=======\r\n3\r\n>>>>>>> upgrade\r\n',
  );
});
