import { describe, expect, it } from 'vitest';

import { pairFindings } from '../../../src/baseline/matching/match.ts';
import { finding, freshAfter, marked, words } from '../../support/marked-source.ts';

/** The lines that are new once the file has changed. */
async function newLines(before: string, after: string) {
  return (await freshAfter(marked({ 'a.js': before }), { 'a.js': after })).map((location) => Number(location.slice(5)));
}

/** A line with enough on either side to hold all its landmarks. More may follow on line 4. */
const around = (line: string, rest = '') => `0-79\n${line}\n90-169\n${rest}`;
const LINE = '80 81 @82 83';

describe('an edit', () => {
  it.each([
    ['three of the twelve words', '200-202 4-6 @7-12', []],
    ['four of them', '200-203 5 6 @7-12', [1]],
    ['two on each side', '200 201 3-6 @7-10 202 203', [1]],
    ['three new words in the middle', '1-6 @7 200-202 8-12', []],
    ['the order of its words', '6 5 4 3 2 1 @7-12', [1]],
    ['its wrapping, with all other lines', '200-205\n5 6 @7\n206-211', []],
    ['the first word of what is left of its line', '200-205\n212 6 @7\n206-211', [2]],
    ['the last word of it', '200-205\n5 6 @7 212\n206-211', [2]],
  ])('that changes %s', async (_, after, lines) => {
    expect(await newLines('1-6 @7-12', after)).toEqual(lines);
  });

  it.each([
    ['the two words before', '200 5 6\n@7\n201-206', []],
    ['the two words after', '200-205\n@7\n8 9 206', []],
    ['one word on each side', '200 6\n@7\n8 201', [2]],
  ])('around a one-word line that keeps %s', async (_, after, lines) => {
    expect(await newLines('1-6\n@7\n8-12', after)).toEqual(lines);
  });

  it('keeps a two-word line whatever is around it, and however long it was', async () => {
    expect(await newLines('1-6\n7@\n8-12', '200-205\n7@\n206-211')).toEqual([2]);
    expect(await newLines('1-6\n7 @8\n9-13', '200-205\n7 @8\n206-211')).toEqual([]);
    expect(await newLines('1-7 @8-14', '200\n1-7 @8-14 201 202\n203')).toEqual([]);
  });

  it.each([
    ['a comment above', around(`200-210\n${LINE}`)],
    ['lines on both sides', around(`200-210\n${LINE}\n211-220`)],
    ['two words on both sides', around(`200 201\n${LINE}\n202 203`)],
    ['a move of the line', around('', LINE)],
    ['a move of the lines around it', `0-69\n100-169\n70-79\n${LINE}\n90-99`],
    ['a mended copy elsewhere', around(`200\n${LINE}`, '70-79\n80-83\n90-99')],
    ['a line elsewhere that shares two of its words', `0-79\n80 200 82 201\n202-220\n${LINE}\n221-230`],
  ])('is forgiven: %s', async (_, after) => {
    expect(await newLines(around(LINE), after)).toEqual([]);
  });

  it('gives the entry to the most alike, and the other is new', async () => {
    expect(await newLines('1-6 @7-12', '200 201 3-6 @7-12\n202 2-6 @7-12')).toEqual([1]);
    expect(await newLines(around(LINE), `70-79\n${LINE}\n90-99\n${around(`${LINE}\n90-95 200`)}`)).toEqual([2]);
    expect(await newLines('1-6 @7-12\n200 2-6 @7-12', '201 2-6 @7-12')).toEqual([]);
  });

  it('does not pair one rule with another', async () => {
    expect(await newLines('1-6 @7 #8-12', '1-6 #7 @8-12 200')).toEqual([]);
    const repo = marked({ 'a.js': '1-6 @7-12' });
    const { newFindings, unmatchedEntries } = await pairFindings(repo.context, await repo.entries(), [
      { ...repo.findings()[0], rule: 'other' },
    ]);
    expect([newFindings.length, unmatchedEntries.length]).toEqual([1, 1]);
  });

  it('counts findings in the very same place', async () => {
    expect(await newLines('1 @@2 @3', '1 @@2 @3')).toEqual([]);
    const repo = marked({ 'a.js': '1 @2 @3' });
    const [first] = repo.findings();
    const [entries, twice] = [await repo.entries([first, finding({ line: null, rule: 'other' })]), [first, first]];
    expect((await pairFindings(repo.context, entries, twice)).newFindings).toHaveLength(1);
  });
});

describe('the twin of a fixed finding is new', () => {
  it.each([
    ['punctuation', '80-83'],
    ['a word', '80 81 200 83'],
    ['a word for two', '80 81 200 201 83'],
    ['a word away', '80 81 83'],
    ['three words', '200-202 83'],
  ])('when the fix changed %s', async (_, fixed) => {
    expect(await newLines(around(LINE), around(fixed, `210-220 \n${LINE}\n221-230`))).toEqual([5]);
    expect(await newLines(around(LINE), around(fixed, `70-79\n${LINE}\n90-99`))).toEqual([5]);
  });

  it.each([
    ['above', '200-210\n80 81 211 83', 6],
    ['below', '80 81 211 83\n200-210', 6],
  ])('when the fix came with a comment %s', async (_, fixed, line) => {
    expect(await newLines(around(LINE), around(fixed, `220-230\n${LINE}\n231-240`))).toEqual([line]);
  });

  it('when the fixed line has two words of three left', async () => {
    const line = '@80 81 82';
    expect(await newLines(around(line), around('200-210\n211 81 82', `220-230\n${line}\n231-240`))).toEqual([6]);
  });

  it('when all the landmarks have gone', async () => {
    const after = `200-210 76-79\n80-83\n90-93 211-220\n${LINE}\n221-230`;
    expect(await newLines(around(LINE), after)).toEqual([4]);
  });

  it('when the two were alike all along', async () => {
    const pair = (first: string, second: string) => around(first, `70-79\n${second}\n90-99`);
    expect(await newLines(pair(LINE, '80-83'), pair('80-83', LINE))).toEqual([5]);
    expect(await newLines(pair('80-83', LINE), pair(LINE, '80-83'))).toEqual([2]);
  });

  it('when the old line was deleted, and the new one looks like an edit of it', async () => {
    expect(await newLines(around('@80-85'), around('', '74-79 @80-82 200-202'))).toEqual([4]);
  });

  it('when it took the place of a line that was moved and mended', async () => {
    expect(await newLines(around(LINE), around('80 200 @201 202', '210-220\n80-83'))).toEqual([2]);
    expect(await newLines(around(LINE), around('80 200 @201 202', '210-220\n80-82'))).toEqual([]);
  });

  it('when it is a one-word line between other neighbours', async () => {
    expect(await newLines('1-6\n@7\n8-12', '1-5 200\n@7\n201 9-12')).toEqual([2]);
    expect(await newLines('1-6\n@7\n8-12', '1-6\n@200\n8-12')).toEqual([]);
  });

  it('in a file that repeats itself more often than the search looks', async () => {
    const filler = '76-80 200\n'.repeat(300);
    expect(await newLines(filler + around(LINE), filler + around('80 81 201 83', `210-220\n${LINE}`))).toEqual([305]);
  });
});

describe('an old spot counts as fixed', () => {
  const moved = (oldSpot: string, before = '220-230', after = '231-240') =>
    `0-79\n${oldSpot}\n${before}\n${LINE}\n${after}`;

  it.each([
    ['with nine words and nine landmarks', '200-202 83 90-110', [4]],
    ['not with eight landmarks', '200-202 83 90-104', []],
    ['not with eight words', '200-203 90-169', []],
    ['with most of its line and five landmarks', '200-210 80 81 211 83 90-140', [4]],
    ['not with four', '200-210 80 81 211 83 90-120', []],
  ])('%s', async (_, oldSpot, lines) => {
    expect(await newLines(around(LINE), moved(oldSpot))).toEqual(lines);
  });

  it('unless the finding kept three more words of the sketch than it', async () => {
    const oldSpot = '200-210 80 81 211 83 90-169';
    expect(await newLines(around(LINE), moved(oldSpot, '220-230 76-79', '90 231-240'))).toEqual([4]);
    expect(await newLines(around(LINE), moved(oldSpot, '220-230 76-79', '90 91 231-240'))).toEqual([]);
  });

  it('for an edited line only with half of the sketch', async () => {
    expect(await newLines(around('@80-85'), '0-78 210\n90-169\n74-79 @80-82 200-202')).toEqual([]);
  });
});

describe('a very large group of equal findings', () => {
  const freshOf = async (count: number, [before, after]: string[]) => {
    const repo = marked({ 'a.js': before });
    const entries = await repo.entries(Array(count).fill(repo.findings()[0]));
    const findings = Array(count).fill(repo.put({ 'a.js': after }).findings()[0]);
    return (await pairFindings(repo.context, entries, findings)).newFindings.length;
  };

  it('still pair by their line, but not by similarity', async () => {
    expect(await freshOf(501, ['1-5\n6 @7\n8-12', '200\n6 @7'])).toBe(0);
    expect(await freshOf(501, ['1-6 @7-12', '200 2-6 @7-12'])).toBe(501);
    expect(await freshOf(30, ['1-6 @7-12', '200 2-6 @7-12'])).toBe(0);
  });
});

describe('findings without a line', () => {
  it('pair by count, and never with an entry that has one', async () => {
    const repo = marked({ 'a.js': '@1' });
    const whole = finding({ line: null });
    const [entries, lined] = [await repo.entries([whole, whole]), await repo.entries()];
    repo.put({ 'a.js': '2' });
    const { matched, newFindings } = await pairFindings(repo.context, entries, [whole, whole, whole]);
    expect([matched.length, newFindings.length]).toEqual([2, 1]);
    expect((await pairFindings(repo.context, lined, [whole])).matched).toEqual([]);
  });
});

it('an entry keeps its id, and changes only when its line or its sketch does', async () => {
  const repo = marked({ 'a.js': around(LINE) });
  const [old] = await repo.entries();
  const now = async (text: string) =>
    (await pairFindings(repo.context, [old], repo.write({ 'a.js': words(text) }).findings())).matched[0][1];
  expect(await now(around(`${LINE}\n90-93 200`))).toBe(old);
  expect(await now(around(`200\n${LINE}`))).toEqual({ ...(await repo.entries())[0], id: old.id });
});
