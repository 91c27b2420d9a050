import fs from 'node:fs';
import path from 'node:path';

import { afterEach, describe, expect, it, vi } from 'vitest';

import { NO_BASELINE } from '../../../src/baseline/entry.ts';
import { withRecorded } from '../../../src/baseline/record.ts';
import { BASELINE } from '../../support/legacy-repo.ts';
import { entry, filesOf, finding, type Marked, marked, outcomeOf } from '../../support/marked-source.ts';

const [ONE, TWO, NEW] = ['1-6 @7-12\n', '21-26 @27-32\n', '41-46 @47-52\n'];
const UPDATED = `baseline: updated ${BASELINE}. Commit it with your change.`;
const recorded = (repo: Marked = marked({ 'a.js': ONE + TWO, 'b.js': ONE })) => repo.record();
const mask = async (repo: Marked, outcome = outcomeOf(repo.findings())) => (await repo.open()).mask(outcome);

afterEach(() => void vi.restoreAllMocks());

describe('masking', () => {
  it('moves old findings aside, drops its own files, and leaves warnings', async () => {
    const repo = await recorded();
    const [old, warning] = [repo.findings(), finding({ gates: false })];
    const own = [BASELINE, '.checkride/a', '.check/a'].map((file) => finding({ file }));
    expect(await mask(repo, outcomeOf([...old, warning, ...own]))).toMatchObject({
      status: 'passed',
      findings: [warning],
      baselined: old,
    });
    const others = ['.checks', '.checkride-old', null].map((file) => finding({ file }));
    expect(await mask(repo, outcomeOf([...old, ...others]))).toMatchObject({
      status: 'failed',
      findings: others,
      baselined: old,
    });
  });

  it('does not pass a failure that no finding explains, or one without entries', async () => {
    const repo = await recorded();
    for (const outcome of [outcomeOf([finding({ gates: false })]), outcomeOf(repo.findings(), {}, { name: 'other' })]) {
      expect(await mask(repo, outcome)).toEqual(outcome);
    }
  });

  it.each([
    [{ reason: 'It crashed.' }, {}],
    [{ status: 'skipped' }, {}],
    [{}, { baselinable: false }],
  ])('leaves alone %j of %j', async (fields, check) => {
    const repo = await recorded();
    const outcome = outcomeOf(repo.findings().slice(1), fields, check);
    expect(await repo.lint(outcome)).toEqual({ fresh: ['a.js:2', 'b.js:1'], lines: [] });
  });

  it('masks nothing without a valid file, and refuses a newer one at once', async () => {
    const repo: Marked = marked({ 'a.js': ONE });
    expect(await repo.lint()).toEqual({ fresh: ['a.js:1'], lines: [] });
    expect(await repo.write({ [BASELINE]: '{' }).lint()).toEqual({
      fresh: ['a.js:1'],
      lines: [expect.stringMatching(/^warning: \S+ is not valid JSON\. It masks nothing\. Run "checkride recover"/)],
    });
    await expect(repo.write({ [BASELINE]: { schema_version: 4 } }).open()).rejects.toThrow('newer');
  });
});

describe('the ratchet', () => {
  const FIXED = 'baseline: lint has 2 old findings, and 1 fixed.';

  it.each<[string, Record<string, string | null>, string[], string[]]>([
    ['nothing', {}, [], ['a.js', 'a.js', 'b.js']],
    ['an edit beside a line', { 'b.js': `${ONE}200` }, [], ['a.js', 'a.js', 'b.js']],
    ['an edit of its punctuation', { 'b.js': `{${ONE}` }, [], ['a.js', 'a.js', 'b.js']],
    ['an edit of its words', { 'b.js': '200 2-6 @7-12' }, [UPDATED], ['a.js', 'a.js', 'b.js']],
    ['a rename', { 'b.js': null, 'c.js': ONE }, [UPDATED], ['a.js', 'a.js', 'c.js']],
    ['a fix', { 'a.js': ONE }, [FIXED, UPDATED], ['a.js', 'b.js']],
    ['a new finding', { 'c.js': NEW }, ['baseline: lint has 3 old findings.'], ['a.js', 'a.js', 'b.js']],
    ['a fix beside a new finding', { 'a.js': ONE + NEW }, [FIXED], ['a.js', 'a.js', 'b.js']],
    ['those and an edit', { 'a.js': `200 2-6 @7-12\n${NEW}` }, [FIXED, UPDATED], ['a.js', 'a.js', 'b.js']],
    [
      'those and a fix elsewhere',
      { 'a.js': ONE + NEW, 'b.js': '' },
      ['baseline: lint has 1 old finding, and 2 fixed.', UPDATED],
      ['a.js', 'a.js'],
    ],
  ])('after %s', async (_, edit, lines, files) => {
    const repo = (await recorded()).put(edit);
    expect((await repo.lint()).lines).toEqual(lines);
    expect(filesOf(await repo.baseline())).toEqual(files);
  });

  it("updates the entries beside a fix, and no other file's or check's", async () => {
    const repo = marked({ 'a.js': `1-6\n7 @8\n${TWO}`, 'b.js': '1-6\n7 @8' });
    const [old, other] = [await repo.entries(), [entry('a.js', '00000000')]];
    await repo
      .save(
        new Map([
          ['lint', old],
          ['other', other],
        ]),
      )
      .put({ 'a.js': '200\n7 @8', 'b.js': '200\n7 @8' })
      .lint();
    const lint = [{ ...(await repo.entries())[0], id: old[0].id }, old[2]];
    expect(await repo.baseline()).toEqual(
      new Map([
        ['lint', lint],
        ['other', other],
      ]),
    );
  });

  it('gives marks to entries that have none only when it writes anyway', async () => {
    const repo = marked({ 'a.js': ONE, 'b.js': ONE }).save(
      new Map([['lint', [entry('a.js', '0000000a'), entry('b.js', '0000000b')]]]),
    );
    expect((await repo.lint()).lines).toEqual([]);
    await repo.put({ 'b.js': '' }).lint();
    expect((await repo.baseline()).get('lint')).toEqual([{ ...(await repo.entries())[0], id: '0000000a' }]);
  });

  it('writes when one check of two has a fix', async () => {
    const repo = marked({ 'a.js': ONE });
    repo.save(
      new Map([
        ['lint', await repo.entries()],
        ['other', [entry('', '00000000')]],
      ]),
    );
    const session = await repo.open();
    const outcomes = [
      await session.mask(outcomeOf(repo.findings())),
      await session.mask(outcomeOf([], { durationMs: 60_000 }, { name: 'other' })),
    ];
    expect(await session.close(outcomes, true)).toEqual(['baseline: other has 0 old findings, and 1 fixed.', UPDATED]);
    const red = outcomeOf([], { status: 'failed', reason: 'It crashed.' }, { name: 'test' });
    expect(await session.close([outcomes[0], red], false)).toEqual(['baseline: lint has 1 old finding.']);
  });

  it('does not write when it may not, when narrowed, or when a file was saved while the tool ran', async () => {
    const repo = (await recorded()).put({ 'a.js': ONE, 'b.js': null });
    const lint = async (fields: object, mayRatchet = true) =>
      (await repo.lint(outcomeOf(repo.findings(), fields), mayRatchet)).lines;
    const fixed = 'baseline: lint has 1 old finding, and 2 fixed.';
    expect([await lint({}, false), await lint({ narrowed: true }), await lint({ durationMs: 60_000 })]).toEqual([
      [fixed],
      [],
      [],
    ]);
    vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 100);
    expect(await lint({ durationMs: 60_000, cached: true })).toEqual([fixed, UPDATED]);
  });

  it('warns, and overwrites nothing, when the file changed meanwhile', async () => {
    const repo = (await recorded()).put({ 'a.js': ONE });
    const session = await repo.open();
    const outcome = await session.mask(outcomeOf(repo.write({ [BASELINE]: 'Mine' }).findings()));
    expect(await session.close([outcome], true)).toEqual([
      FIXED,
      expect.stringMatching(/^warning: could not update \S+ .*changed while/),
    ]);
    expect(repo.read(BASELINE)).toBe('Mine');
  });
});

describe('the memo', () => {
  /** Files count as settled only when they are a little old. */
  const age = () => vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);

  async function readBy(repo: Marked, findings = repo.findings(), fields: object = {}) {
    const reads = vi.spyOn(fs, 'readFileSync');
    const session = await repo.open();
    const masked = await session.mask(outcomeOf(findings, fields));
    await session.close([], false);
    const files = reads.mock.calls.map(([file]) => path.relative(repo.dir, String(file)));
    reads.mockRestore();
    return [masked.status, ...files.filter((file) => !file.startsWith('.'))];
  }
  const ALL = ['passed', BASELINE, 'a.js', 'b.js'];

  it('skips the files that have not changed', async () => {
    const repo = await recorded();
    age();
    expect(await readBy(repo, repo.findings(), { narrowed: true })).toEqual(ALL);
    expect(await readBy(repo)).toEqual(ALL);
    const { ino } = fs.statSync(repo.path('.state/baseline.json'));
    expect(await readBy(repo)).toEqual(['passed']);
    expect(fs.statSync(repo.path('.state/baseline.json')).ino).toBe(ino);
    expect(await readBy(repo.put({ 'b.js': `${ONE}\n` }))).toEqual(['passed', BASELINE, 'b.js']);
    expect(await readBy(repo)).toEqual(['passed']);
    expect((await repo.put({ 'b.js': '' }).lint()).lines).toEqual([
      'baseline: lint has 2 old findings, and 1 fixed.',
      UPDATED,
    ]);
  });

  it('never settles a new finding, and sees a change in the findings or in the baseline', async () => {
    const repo = await recorded();
    age();
    const [first, ...rest] = repo.findings();
    for (const change of [
      { rule: 'other' },
      { message: 'Other.' },
      { stableMessage: 'Other.' },
      { line: 2, column: 1 },
    ]) {
      await readBy(repo);
      for (const _ of [1, 2])
        expect(await readBy(repo, [{ ...first, ...change }, ...rest])).toEqual(['failed', BASELINE, 'a.js']);
    }
    await readBy(repo);
    expect(await readBy(repo.save(new Map([['lint', (await repo.entries()).slice(1)]])))).toEqual([
      'failed',
      ...ALL.slice(1),
    ]);
  });

  it('settles findings that name no file, and knows a check without entries', async () => {
    const repo = marked({ 'a.js': ONE });
    const nameless = [finding({ file: null, line: null })];
    repo.save(new Map([['lint', await repo.entries([...nameless, ...repo.findings()])]]));
    age();
    await (await repo.open()).close([], false);
    expect(await readBy(repo, repo.findings(), { check: { name: 'other', baselinable: true } })).toEqual(['failed']);
    await readBy(repo, [...nameless, ...repo.findings()]);
    expect(await readBy(repo, [...nameless, ...repo.findings()])).toEqual(['passed']);
    expect(await readBy(repo, [...nameless, ...repo.put({ 'a.js': `${ONE}\n` }).findings()])).toEqual([
      'passed',
      BASELINE,
      'a.js',
    ]);
  });

  it('trusts no file that is too young for its times to tell', async () => {
    const repo = await recorded();
    const changedAt = (file: string) => fs.statSync(repo.path(file)).ctimeMs;
    const now = vi.spyOn(Date, 'now').mockReturnValue(changedAt(BASELINE) + 1999);
    expect([await readBy(repo), await readBy(repo), repo.has('.state')]).toEqual([ALL, ALL, false]);
    while (changedAt('b.js') < changedAt(BASELINE) + 2) repo.put({ 'b.js': ONE });
    now.mockReturnValue(changedAt(BASELINE) + 2001);
    expect([await readBy(repo), await readBy(repo)]).toEqual([ALL, ['passed', BASELINE, 'b.js']]);
  });

  it('costs only time when it is broken or cannot be written, and never hides damage', async () => {
    const repo = await recorded();
    age();
    await readBy(repo);
    for (const memo of [{ ...repo.json('.state/baseline.json'), checks: [] }, '{']) {
      expect(await readBy(repo.write({ '.state/baseline.json': memo }))).toEqual(ALL);
    }
    expect(await readBy(repo.remove('.state').write({ '.state': '' }))).toEqual(ALL);
    repo.remove('.state').write({ [BASELINE]: '{' });
    for (const _ of [1, 2]) expect((await repo.lint(outcomeOf([]))).lines).toHaveLength(1);
  });
});

describe('recording', () => {
  const textsAfter = async (repo: Marked, rules?: string[], outcomes = [outcomeOf(repo.findings())]) => {
    const baseline = await withRecorded(repo.context, await repo.baseline(), outcomes, rules);
    return baseline.get('lint')?.map(({ file, text }) => `${file} ${text}`);
  };
  const changed = async () => (await recorded(marked({ 'a.js': '1 @2 #3' }))).put({ 'a.js': '', 'b.js': '4 @5 #6' });

  it('takes every rule, or those that are named in full or in short', async () => {
    const repo = await changed();
    expect(await textsAfter(repo)).toEqual(['b.js at:No.', 'b.js style/hash:No.']);
    for (const rule of ['hash', 'style/hash'])
      expect(await textsAfter(repo, [rule])).toEqual(['a.js at:No.', 'b.js style/hash:No.']);
    expect(await textsAfter(repo, ['at'], [outcomeOf([])])).toEqual(['a.js style/hash:No.']);
    const wrapped = [outcomeOf([], { baselined: [finding({ rule: 'eslint(no-var)' })] })];
    expect(await textsAfter(marked(), ['no-var'], wrapped)).toEqual(['a.js eslint(no-var):No.']);
  });

  it('refuses an unknown rule, unless a check that broke might have it', async () => {
    const repo = await changed();
    const unknown = (rule: string) => `No finding and no entry has the rule "${rule}".`;
    await expect(textsAfter(repo, ['at', 'hush'])).rejects.toThrow(`${unknown('hush')} Did you mean "hash"?`);
    const skipped = outcomeOf([], { status: 'skipped', reason: 'Off.' });
    await expect(textsAfter(marked(), ['unheard'], [skipped, outcomeOf([])])).rejects.toThrow(
      `${unknown('unheard')} Name a rule as a failed run prints it.`,
    );
    const broken = outcomeOf(repo.findings(), { reason: 'It crashed.' });
    expect(await textsAfter(repo, ['unheard'], [skipped, broken])).toHaveLength(2);
  });

  it('keeps ids, and the entries of a check that did not see everything', async () => {
    const repo = await recorded();
    const before = await repo.baseline();
    const partial = [{ narrowed: true }, { reason: 'It crashed.' }].map((fields) => outcomeOf([], fields));
    expect(await withRecorded(repo.context, before, partial)).toEqual(before);
    await repo.put({ 'b.js': `{${ONE}` }).record(before);
    expect((await repo.baseline()).get('lint')?.map(({ id }) => id)).toEqual(before.get('lint')?.map(({ id }) => id));
    expect(await withRecorded(repo.context, NO_BASELINE, [outcomeOf([])])).toEqual(new Map([['lint', []]]));
  });
});
