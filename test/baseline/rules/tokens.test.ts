import fs from 'node:fs';

import { describe, expect, it } from 'vitest';

import { hashOf } from '../../../src/baseline/entry.ts';
import { hashIn, hex, landmarksIn, sketchIn } from '../../../src/baseline/marks.ts';
import { fingerprintsOf, locateFindingsIn } from '../../../src/baseline/matching/located-findings.ts';
import { readSource, TokenizedFile } from '../../../src/baseline/matching/source.ts';
import { MAX_FILE_BYTES } from '../../../src/lib/fs/files.ts';
import { finding, marked, words } from '../../support/marked-source.ts';

const bytesOf = (text: string) => new TokenizedFile(text).bytes.subarray(6, -6).toString('hex');
const lineHash = (text: string) => hashIn(new TokenizedFile(text).positionOf(1));

describe('a file as words', () => {
  it('hashes as stored baselines expect', () => {
    expect(['', 'a', 'foobar'].map((text) => hex(hashOf(text)))).toEqual(['811c9dc5', 'e40c292c', 'bf9cf968']);
    expect(new TokenizedFile('export const same = (a, b) => a == b;\n').positionOf(1, 33)).toEqual({
      marks: '55d218b2 2213fd413641360000000000 000000000000000000000000',
      word: 6,
      before: 6,
      after: 1,
    });
  });

  it('has no case, punctuation or spacing, in any script', () => {
    expect(bytesOf('Naïve(ÉTÉ,\r\n\tx_1) — 名前')).toBe(bytesOf('naïve été x_1 名前'));
    expect(
      ['naïve', 'e\u0301e', 'x_1', 'x٣x', 'a—b', 'a\u0080b', 'a b c', ''].map((text) => bytesOf(text).length / 2),
    ).toEqual([1, 1, 1, 1, 2, 2, 3, 0]);
  });

  it("leaves out of a line's hash what formatters change, and nothing else", () => {
    expect(lineHash(`\t a = ("b", 'c');\r\nd`)).toBe(hex(hashOf('a=bc')));
    expect(lineHash('A—!')).toBe(hex(hashOf('A—!')));
    expect(new TokenizedFile('a\nb;\n').lineHashes()).toEqual(new Set(['a', 'b', ''].map((text) => hex(hashOf(text)))));
    expect(new TokenizedFile('a\r\nb\r\n').contentHash()).toBe(hex(hashOf('a\nb\n')));
  });

  it.each([
    [2, undefined, 1, 0, 2],
    [2, 3, 1, 0, 2],
    [2, 4, 2, 1, 1],
    [2, 7, 2, 1, 1],
    [2, 8, 3, 2, 0],
    [0, 1, 0, 0, 1],
    [9, 1, 3, 0, 1],
  ])('locates line %i, column %s at word %i', (line, column, word, before, after) => {
    expect(new TokenizedFile('one\ntwo six;\nten').positionOf(line, column)).toMatchObject({ word, before, after });
  });

  it('takes the sketch and the landmarks from either side', () => {
    const position = new TokenizedFile(words('0-99\n100-200')).positionOf(2);
    expect(sketchIn(position)).toBe(bytesOf(words('94-105')));
    expect(landmarksIn(position)).toBe(bytesOf(words('28 56 72 82 88 92 108 112 118 128 144 172')));
  });

  it('lists the positions on some lines', () => {
    const source = new TokenizedFile('one\ntwo six;\nten');
    expect(source.positionsOn(new Set([lineHash('two six')]))).toEqual(
      [1, 5, 8].map((column) => source.positionOf(2, column)),
    );
  });

  it.each([
    ['0-18', '0-10 100-107', true],
    ['0-18', '0-9 100-108', false],
    ['0-18', '0-60', false],
    ['0-60', '0-18', false],
  ])('%s resembles %s: %s', (one, other, isAlike) => {
    expect(new TokenizedFile(words(one)).resembles(new TokenizedFile(words(other)))).toBe(isAlike);
  });

  it('is not read from a directory, a missing file or one over the limit', () => {
    const repo = marked({ 'src/a.js': '' });
    fs.truncateSync(repo.path('src/a.js'), MAX_FILE_BYTES + 1);
    expect(['src', 'b.js', 'src/a.js'].map((file) => readSource(repo.dir, file))).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });
});

describe('located findings', () => {
  it('come in the order of the file, each with its own rule and message', () => {
    const repo = marked({ 'a.js': '1 2\n3' });
    const findings = [
      finding({ line: null, message: 'Whole.' }),
      finding({ rule: 'other' }),
      finding({ column: 2 }),
      finding({ column: 5, stableMessage: 'Stable.' }),
      finding({ line: 2, column: 1 }),
    ];
    const located = locateFindingsIn(repo.dir, 'a.js', findings.toReversed());
    expect(located.map(({ text }) => text)).toEqual(['at:Whole.', 'other:No.', 'at:No.', 'at:Stable.', 'at:No.']);
    expect(located[0].marks).toBe(new TokenizedFile(words('1 2\n3')).contentHash());
    expect(locateFindingsIn(repo.dir, 'gone.js', findings).map(({ marks }) => marks)).toEqual(['', '', '', '', '']);
  });

  it('have fingerprints that tell equal lines apart by their order', () => {
    const repo = marked({ 'a.js': 'x\ny\nx' });
    const findings = [...[1, 2, 3, null].map((line) => finding({ line })), finding({ file: null, line: null })];
    const [stem, fingerprints] = [hex(hashOf('a.js:at:No.')), fingerprintsOf(repo.dir, findings)];
    expect(findings.map((one) => fingerprints.get(one))).toEqual([
      `${stem}${lineHash('x')}:1`,
      `${stem}${lineHash('y')}:1`,
      `${stem}${lineHash('x')}:2`,
      `${stem}:1`,
      `${hex(hashOf(':at:No.'))}:1`,
    ]);
  });
});
