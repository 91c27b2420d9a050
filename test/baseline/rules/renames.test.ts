import fs from 'node:fs';

import { describe, expect, it } from 'vitest';

import { pairFindings } from '../../../src/baseline/matching/match.ts';
import { entry, finding, freshAfter, marked } from '../../support/marked-source.ts';

const [ONE, TWO, THREE] = ['1-6 @7-12\n', '21-26 @27-32\n', '41-46 @47-52\n'];

describe('a file that is gone, without git', () => {
  it.each<[string, string, Record<string, string>, string[]]>([
    ['was moved', ONE + TWO, { 'lib/a.js': ONE + TWO }, []],
    ['was moved and gained a finding', ONE, { 'lib/a.js': `${ONE}100-200\n${TWO}` }, ['lib/a.js:3']],
    ['keeps half of its findings', ONE + TWO, { 'b.js': ONE }, []],
    ['keeps less than half', ONE + TWO + THREE, { 'b.js': ONE }, ['b.js:1']],
    [
      'is the one with most of them',
      ONE + TWO + THREE,
      { 'b.js': ONE + TWO, 'c.js': THREE + ONE + TWO },
      ['b.js:1', 'b.js:2'],
    ],
    ['is the first of two equals', ONE + TWO, { 'b.js': ONE, 'c.js': ONE }, ['c.js:1']],
    ['is the file with its base name', ONE, { 'b.js': ONE, 'lib/a.js': ONE }, ['b.js:1']],
    ['is the edited file with its base name', ONE + TWO, { 'b.js': ONE, 'lib/a.js': ONE }, ['b.js:1']],
    ['is only one of two files with its base name', ONE, { 'lib/a.js': ONE, 'out/a.js': ONE }, ['out/a.js:1']],
    ['is not a file with its base name and other code', ONE, { 'lib/a.js': TWO }, ['lib/a.js:1']],
  ])('%s', async (_, before, after, fresh) => {
    expect(await freshAfter(marked({ 'a.js': before }), { 'a.js': null, ...after })).toEqual(fresh);
  });

  it('is not one that is still there', async () => {
    expect(await freshAfter(marked({ 'a.js': ONE }), { 'a.js': '1', 'lib/a.js': ONE })).toEqual(['lib/a.js:1']);
  });

  it('may have left a link behind', async () => {
    const repo = marked({ 'a.js': ONE });
    const entries = await repo.entries();
    fs.symlinkSync('b.js', repo.put({ 'a.js': null, 'b.js': ONE }).path('a.js'));
    expect((await pairFindings(repo.context, entries, repo.findings().slice(1))).newFindings).toEqual([]);
  });

  it('is found among many equal files, each of which is taken once', async () => {
    const named = (stem: string, text: string | null) =>
      Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`${stem}${index}.js`, text]));
    const repo = marked().put(named('old', ONE));
    const [entries, findings] = [
      await repo.entries(),
      repo.put({ ...named('old', null), ...named('new', ONE) }).findings(),
    ];
    const { matched, unmatchedEntries } = await pairFindings(repo.context, entries, findings);
    expect([new Set(matched.map(([, now]) => now.file)).size, unmatchedEntries]).toEqual([20, []]);
  });

  it('is found by its rarest finding', async () => {
    const repo = marked({ 'a.js': ONE + TWO + THREE });
    const others = Object.fromEntries(Array.from({ length: 9 }, (_, index) => [`b${index}.js`, ONE]));
    expect(await freshAfter(repo, { 'a.js': null, ...others, 'z.js': ONE + TWO })).toEqual(
      Object.keys(others).map((file) => `${file}:1`),
    );
  });

  it('is known by its content when the finding is about all of it', async () => {
    const repo = marked({ 'a.js': '1' });
    const entries = await repo.entries([finding({ line: null })]);
    repo.put({ 'a.js': null, 'b.js': '2', 'c.js': '1' });
    const { matched, unmatchedEntries } = await pairFindings(
      repo.context,
      entries,
      ['b.js', 'c.js'].map((file) => finding({ file, line: null })),
    );
    expect([matched.map(([, now]) => now.file), unmatchedEntries]).toEqual([['c.js'], []]);
  });

  it('is not known by its name alone, and "no file" is never gone', async () => {
    const repo = marked({ 'b.js': '1' });
    const nameless = (await repo.entries([finding({ file: 'b.js' })])).map((one) => ({ ...one, file: '' }));
    const findings = [finding({ file: 'lib/a.js' }), finding({ file: 'b.js' })];
    expect((await pairFindings(repo.context, [entry('a.js', '0'), ...nameless], findings)).matched).toEqual([]);
  });
});

describe('a file whose findings all changed their surroundings', () => {
  const [before, after] = ['100-160\n7 @8\n161-200', '100-160 210\n7 @8\n161-200'];
  const edit = { 'a.js': null, 'b.js': '1-6\n7 @8\n9-12', 'c.js': after };

  it('is known by what the index, the last commit or an earlier one has', async () => {
    const repo = marked({ 'a.js': before });
    const entries = repo.entries();
    await entries;
    repo.git('init', '--quiet');
    repo.git('add', '--all');
    expect(await freshAfter(repo, edit, entries)).toEqual(['b.js:2']);
    repo.git('commit', '--quiet', '--message', 'Add');
    repo.git('add', '--all');
    expect(await freshAfter(repo, {}, entries)).toEqual(['b.js:2']);
    repo.git('commit', '--quiet', '--message', 'Rename');
    expect(await freshAfter(repo, {}, entries)).toEqual(['b.js:2']);
    expect(await freshAfter(repo.remove('.git'), {}, entries)).toEqual(['b.js:2', 'c.js:2']);
  });

  it.each([
    ['its line', 'z.js', after],
    ['its name', 'z/a.js', '100-160\n7 @210\n161-200'],
  ])('is found among many by %s', async (_clue, file, text) => {
    const others = Object.fromEntries(Array.from({ length: 9 }, (_, index) => [`b${index}.js`, ONE]));
    const fresh = await freshAfter(marked({ 'a.js': before }).commit(), { 'a.js': null, ...others, [file]: text });
    expect(fresh).toEqual(Object.keys(others).map((other) => `${other}:1`));
  });
});
