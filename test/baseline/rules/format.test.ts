import { describe, expect, it } from 'vitest';

import { describeChanges, describeSize } from '../../../src/baseline/describe.ts';
import { newEntries, NO_BASELINE, ruleOf, sizeOf, textOf } from '../../../src/baseline/entry.ts';
import { formatBaseline, parseBaseline } from '../../../src/baseline/format.ts';
import { baselineCreation } from '../../../src/baseline/save.ts';
import { parseIfValid, parseOrThrow } from '../../../src/baseline/store.ts';
import { SKIP_SPELLING } from '../../../src/model/names.ts';
import { BASELINE } from '../../support/legacy-repo.ts';
import { entry, finding, marked } from '../../support/marked-source.ts';

const MARKS = `0123abcd ${'e'.repeat(24)} ${'f'.repeat(24)}`;
const SAMPLE = new Map([
  ['dead', [entry('', '00000005')]],
  [
    'lint',
    [
      entry('a%:.js', '00000004', 'at:"Say" no.', '0123abcd'),
      entry('b.js', '00000003', 'a:b'),
      entry('b.js', '00000001', 'at:No.', MARKS),
      entry('b.js', '00000002'),
    ],
  ],
]);
const HEAD = `{\n  "$comment": "${SKIP_SPELLING}",\n  "schema_version": 2,\n  "checks": {`;
const TEXT = `${HEAD}
    "dead": {
      ":at:No. #00000005": ""
    },
    "lint": {
      "a%25%3A.js:at:\\"Say\\" no. #00000004": "0123abcd",

      "b.js:a:b #00000003": "",
      "b.js:at:No. #00000001": "${MARKS}",
      "b.js:at:No. #00000002": ""
    }
  }
}
`;

const version2 = (lint: unknown) => JSON.stringify({ schema_version: 2, checks: { lint } });
const version1 = (lint: unknown, counts = {}) =>
  JSON.stringify({ schema_version: 1, slots: { lint }, counts: { lint: counts } });

describe('the text', () => {
  it('is sorted, and reads back', async () => {
    const reversed = [...SAMPLE].map(([check, entries]) => [check, entries.toReversed()] as const).toReversed();
    expect(formatBaseline(new Map([...reversed, ['empty', []]]), '  ')).toBe(TEXT);
    expect(formatBaseline(NO_BASELINE, '  ')).toBe(`${HEAD}}\n}\n`);
    expect(await parseBaseline(TEXT)).toEqual(SAMPLE);
    expect(await parseBaseline(`// <<<<<<< is no marker here\n/*\n<<<<<<<< nor here */${TEXT}`)).toEqual(SAMPLE);
  });

  const malformed = 'has a malformed entry under "lint"';
  it.each([
    ['{\n<<<<<<< ours', 'holds merge-conflict markers'],
    ['{\r\n>>>>>>>\r\n', 'holds merge-conflict markers'],
    ['{\n>>>>>>>\n', 'holds merge-conflict markers'],
    ['{\0}\0', 'is not UTF-8'],
    ['{', 'is not valid JSON'],
    ['{ "schema_version": "3", "checks": {} }', 'is not in the form of a baseline'],
    ['{ "schema_version": 2, "slots": {} }', 'is not in the form of a baseline'],
    [version2([]), malformed],
    [version2({ 'a:b:c #00000000': [] }), malformed],
    [version2({ 'a:b:c #0000000g': '' }), malformed],
    [version2({ 'a:b:c': '' }), malformed],
    ...['x', '0123abc', `x${MARKS}`, `${MARKS}0`, MARKS.slice(0, 33)].map((marks) => [
      version2({ 'a:b:c #00000000': marks }),
      malformed,
    ]),
    [version1({}), malformed],
    [version1([1]), malformed],
    ...['2', 1.5, 1_000_000].map((count) => [version1(['x', 'a'], { a: count }), malformed]),
  ])('%j is damaged', async (text, cause) => {
    const advice = 'Run "checkride recover" to mend it without adding debt.';
    await expect(parseOrThrow(text)).rejects.toMatchObject({ message: `${BASELINE} ${cause}. ${advice}` });
    expect(await parseIfValid(text)).toBeUndefined();
  });

  it('is refused when newer, and empty when missing', async () => {
    const message = `${BASELINE} has schema_version 4, which a newer checkride wrote. Use that build.`;
    for (const read of [parseOrThrow, parseIfValid]) {
      await expect(read('{ "schema_version": 4 }')).rejects.toMatchObject({ message });
    }
    expect([await parseOrThrow(undefined), await parseIfValid(undefined)]).toEqual([NO_BASELINE, undefined]);
  });

  it('has keys without marks, and counts in version 1', async () => {
    const keys = ['a.js:clippy::all: Two\n lines: here', 'b%3A.js:rule', 'b%3A.js:rule', 'none'];
    const entries = (await parseBaseline(version1(keys, { [keys[0]]: 2 }))).get('lint') ?? [];
    expect(entries.map(({ file, text, marks }) => [file, text, marks])).toEqual([
      ['a.js', 'clippy::all:Two lines: here', ''],
      ['a.js', 'clippy::all:Two lines: here', ''],
      ['b:.js', 'rule:', ''],
      ['', 'none:', ''],
    ]);
  });
});

describe('an entry', () => {
  it.each([
    [{ message: ' No. ' }, 'No.'],
    [{ message: 'Two  spaces' }, 'Two spaces'],
    [{ message: 'A\ttab' }, 'A tab'],
    [{ message: 'x'.repeat(301) }, `${'x'.repeat(299)}…`],
    [{ message: '/root/a.js imports /root/b.js' }, '<file> imports b.js'],
    [{ file: 'a', message: 'a name' }, 'a name'],
    [{ file: null, stableMessage: 'Stable.' }, 'Stable.'],
  ])('has a portable message for %j', (fields, message) => {
    expect(textOf(finding(fields), '/root')).toBe(`at:${message}`);
  });

  it('has a rule that may hold "::"', () => {
    expect(ruleOf(entry('', '', 'clippy::all:Say: no'))).toBe('clippy::all');
  });

  it('has an id of its own, which depends only on the finding', () => {
    const one = entry('a.js', '');
    const [{ id }] = newEntries([one]);
    const next = (step: number) => (Number.parseInt(id, 16) + step).toString(16).padStart(8, '0');
    expect(newEntries([one, one, one], [entry('b.js', next(1))]).map((made) => made.id)).toEqual([
      id,
      next(2),
      next(3),
    ]);
    for (const change of [{ file: 'b.js' }, { text: 'a:b' }, { marks: MARKS }]) {
      expect(newEntries([{ ...one, ...change }])[0].id).not.toBe(id);
    }
  });
});

describe('saving', () => {
  it("takes the formatter's indentation at first, and then keeps the file's own and its line ends", () => {
    const repo = marked().write({ '.editorconfig': '[*]\nindent_style = tab\n' });
    expect(baselineCreation(repo.dir, SAMPLE, undefined).files).toMatchObject([
      { path: BASELINE, action: 'create', contents: TEXT.replaceAll('  ', '\t') },
    ]);
    const old = '{ "a": 1,\r\n \r\n    "b": 2 }';
    expect(baselineCreation(repo.write({ [BASELINE]: `\uFEFF${old}` }).dir, SAMPLE, old).files).toMatchObject([
      { action: 'update', contents: TEXT.replaceAll('  ', '    ').replaceAll('\n', '\r\n') },
    ]);
  });

  it('refuses to overwrite a file that changed, unless to the same text', () => {
    const changed = `${BASELINE} changed while checkride was working. Run the command again.`;
    const repo = marked();
    expect(() => baselineCreation(repo.dir, SAMPLE, '{}')).toThrow(changed);
    expect(() => baselineCreation(repo.write({ [BASELINE]: '{}' }).dir, SAMPLE, undefined)).toThrow(changed);
    expect(baselineCreation(repo.write({ [BASELINE]: TEXT }).dir, SAMPLE, '{}').files).toMatchObject([
      { action: 'keep' },
    ]);
  });

  it('refuses a file that could not be read back', () => {
    const huge = new Map([['lint', Array(64).fill(entry('a.js', '00000000', 'x'.repeat(1 << 20)))]]);
    expect(() => baselineCreation(marked().dir, huge, undefined)).toThrow(
      `64 findings would make ${BASELINE} larger than the limit of 64 MB. Have the tools`,
    );
  });
});

it('is described by its size and by its first changes', () => {
  expect(sizeOf(SAMPLE)).toBe(5);
  expect(describeSize(new Map([...SAMPLE, ['empty', []]]))).toBe('The baseline holds 5 findings: dead 1, lint 4.\n');
  expect(describeSize(NO_BASELINE)).toBe('The baseline holds 0 findings.\n');
  const items = (...keys: string[]) => keys.map((key) => ({ check: 'lint', key, file: null, rule: '', message: '' }));
  expect(describeChanges({ added: items('a', 'b', 'c'), removed: items('d\ne', 'f') }, 2)).toBe(
    '+ lint a\n+ lint b\n+ and 1 more\n- lint d e\n- lint f\n3 entries added, 2 removed.\n',
  );
  expect(describeChanges({ added: items('a'), removed: [] }, 2)).toBe('+ lint a\n1 entry added, 0 removed.\n');
});
