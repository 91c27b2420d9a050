import * as fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';

import { compareBaselines } from '../../../src/baseline/compare.ts';
import { type BaselineEntry, NO_BASELINE } from '../../../src/baseline/entry.ts';
import type { Extent } from '../../../src/baseline/extent.ts';
import { formatBaseline, parseBaseline } from '../../../src/baseline/format.ts';
import { mergeSides, unionOf } from '../../../src/baseline/recover/conflict.ts';
import { findLosses } from '../../../src/baseline/recover/lost.ts';
import { withRecorded } from '../../../src/baseline/record.ts';
import type { Finding } from '../../../src/model/finding.ts';
import { builtIn } from '../../../src/tools/shared/built-in.ts';
import { BASELINE } from '../../support/legacy-repo.ts';
import { IS_LONG_RUN } from '../../support/long-run.ts';
import { entry, filesOf, finding, type Marked, marked, outcomeOf } from '../../support/marked-source.ts';

const [ONE, TWO, NEW] = ['1-6 @7-12\n', '21-26 @27-32\n', '41-46 @47-52\n'];
const lint = (...entries: BaselineEntry[]) => new Map([['lint', entries]]);
const sized = (...sizes: number[]): Extent => ({ sizes });

/** The project's findings, each with the fields in its place in the list. */
const findingsWith = (repo: Marked, fields: Partial<Finding>[]) =>
  repo.findings().map((one, index) => Object.assign(one, fields[index]));
const record = async (repo: Marked, findings: Finding[]) => repo.save(lint(...(await repo.entries(findings))));
const recordWith = (repo: Marked, ...fields: Partial<Finding>[]) => record(repo, findingsWith(repo, fields));
const freshWith = async (repo: Marked, ...fields: Partial<Finding>[]) =>
  (await repo.lint(outcomeOf(findingsWith(repo, fields)))).fresh;
const storedSizes = async (repo: Marked) => (await repo.baseline()).get('lint')?.flatMap(({ sizes }) => sizes ?? []);

afterEach(() => void vi.restoreAllMocks());

describe('a run', () => {
  it.each<[Extent, Extent, string]>([
    [sized(12), sized(61), 'No. (up from 12 in the baseline)'],
    [sized(12, 5), sized(3, 5.5), 'No. (up from 12, 5 in the baseline)'],
    [sized(12), {}, 'No. (no size, where it was 12 in the baseline)'],
    [sized(12), sized(Number.NaN), 'No. (no size, where it was 12 in the baseline)'],
    [{ detail: '$& "a"' }, { detail: 'b' }, 'No. (the baseline had "$& "a"")'],
    [{ detail: '' }, { detail: 'b' }, 'No. (the baseline had "")'],
  ])('is red when %j becomes %j, says so, and leaves the file alone', async (before, after, message) => {
    const repo = await recordWith(marked({ 'a.js': ONE }), before);
    const text = repo.read(BASELINE);
    const session = await repo.open();
    const masked = await session.mask(outcomeOf(findingsWith(repo, [after])));
    expect(masked).toMatchObject({ status: 'failed', findings: [{ message }] });
    expect([await session.close([masked], true), repo.read(BASELINE)]).toEqual([[], text]);

    // Recording accepts the growth, under the same key.
    const [[old], recorded] = [(await repo.baseline()).get('lint') ?? [], await repo.baseline()];
    const next = await withRecorded(repo.context, recorded, [masked]);
    expect(next.get('lint')).toMatchObject([{ id: old.id, text: old.text }]);
    expect(await freshWith(repo.save(next), after)).toEqual([]);
  });

  it('ratchets a fall, unless the file has a new finding', async () => {
    const repo = await recordWith(marked({ 'a.js': ONE }), sized(12));
    expect(await freshWith(repo.put({ 'a.js': `200 2-6 @7-12\n${NEW}` }), sized(11))).toEqual(['a.js:2']);
    expect(await freshWith(repo.put({ 'a.js': ONE }), sized(12))).toEqual([]);
    expect([await freshWith(repo, sized(11)), await freshWith(repo, sized(12))]).toEqual([[], ['a.js:1']]);
  });

  it('keeps a grown entry as it is while its file is renamed and its neighbour refreshed', async () => {
    const repo = await recordWith(marked({ 'a.js': ONE + TWO }), sized(12), sized(20));
    expect(await freshWith(repo.put({ 'a.js': null, 'b.js': ONE + TWO }), sized(13), sized(20))).toEqual(['b.js:1']);
    expect([filesOf(await repo.baseline()), await storedSizes(repo)]).toEqual([
      ['a.js', 'b.js'],
      [12, 20],
    ]);
    expect(await freshWith(repo, sized(12), sized(20))).toEqual([]);
    expect(filesOf(await repo.baseline())).toEqual(['b.js', 'b.js']);
  });

  it.each([1, null])('does not mix up findings that share line %s', async (line) => {
    const repo = marked({ 'a.js': ONE });
    const at = (...extents: Extent[]) => extents.map((extent) => finding({ line, ...extent }));
    const fresh = async (...extents: Extent[]) => (await repo.lint(outcomeOf(at(...extents)), false)).fresh.length;
    await record(repo, at(sized(10), sized(30), sized(20)));
    expect([await fresh(sized(29), sized(9), sized(19)), await fresh(sized(30), sized(20), sized(20))]).toEqual([0, 1]);
    await record(repo, at({ detail: 'a' }, { detail: 'b' }));
    repo.put({ 'a.js': `${ONE}200` });
    expect([await fresh({ detail: 'b' }, { detail: 'a' }), await fresh({ detail: 'b' }, { detail: 'b' })]).toEqual([
      0, 1,
    ]);
  });

  it.each([1, 2])('gives an entry of version %i what it lacks', async (version) => {
    const repo = await marked({ 'a.js': ONE }).record();
    if (version === 1) repo.write({ [BASELINE]: { schema_version: 1, slots: { lint: ['a.js:at:No.'] } } });
    const before = await repo.baseline();
    expect(repo.json(BASELINE).schema_version).toBe(version);
    expect(await freshWith(repo, { sizes: [12], detail: 'a' })).toEqual([]);
    expect(repo.read(BASELINE)).toMatch(/"schema_version": 3,[^]* size=12 detail=a"\n/);
    expect(await compareBaselines(repo.context, before, await repo.baseline())).toEqual({ added: [], removed: [] });
  });

  it.each([sized(13), { detail: 'b' }])('sees %j in a file that the memo has settled', async (change) => {
    const extent = { sizes: [12], detail: 'a' };
    const repo = await recordWith(marked({ 'a.js': ONE }), extent);
    vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
    expect(await freshWith(repo, extent)).toEqual([]);
    for (const _ of [1, 2]) expect(await freshWith(repo, { ...extent, ...change })).toEqual(['a.js:1']);
  });

  it('prunes nothing of a custom check that has a new finding', async () => {
    const repo = (await marked({ 'a.js': ONE, 'b.js': TWO }).record()).put({ 'b.js': '', 'c.js': NEW });
    const run = () => repo.lint(outcomeOf(repo.findings(), {}, { adapter: null }));
    expect(await run()).toEqual({ fresh: ['c.js:1'], lines: ['baseline: lint has 1 old finding.'] });
    expect(filesOf(await repo.baseline())).toEqual(['a.js', 'b.js']);
    repo.put({ 'c.js': null });
    await run();
    expect(filesOf(await repo.baseline())).toEqual(['a.js']);
  });
});

it('a size never rises unnoticed, whatever else is edited', async () => {
  const LINES = [ONE, TWO, NEW, '61-66 @67-72\n'];
  const step = fc.record({
    changes: fc.array(fc.constantFrom(0, 0, 0, -2, -1, 1), { minLength: 4, maxLength: 4 }),
    order: fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }),
    file: fc.constantFrom('a.js', 'b.js'),
    mayRatchet: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 6 }), async (steps) => {
    let allowed = [20, 30, 30, 40];
    const repo = await recordWith(marked({ 'a.js': LINES.join('') }), ...allowed.map((size) => sized(size)));
    const first = await repo.baseline();
    for (const { changes, order, file, mayRatchet } of steps) {
      const sizes = allowed.map((size, index) => size + changes[index]);
      repo
        .put({ 'a.js': null, 'b.js': null })
        .put({ [file]: order.map((index) => `101-106 ${LINES[index]}`).join('') });
      const findings = findingsWith(
        repo,
        order.map((index) => sized(sizes[index])),
      );
      const { fresh } = await repo.lint(outcomeOf(findings), mayRatchet);
      expect(fresh).toEqual(order.flatMap((index, line) => (changes[index] > 0 ? [`${file}:${line + 1}`] : [])));
      if (mayRatchet && fresh.length === 0) allowed = sizes;
      expect((await storedSizes(repo))?.toSorted((a, b) => a - b)).toEqual(allowed.toSorted((a, b) => a - b));
    }
    expect((await compareBaselines(repo.context, first, await repo.baseline())).added).toEqual([]);
  });
  await fc.assert(property, { seed: 15, numRuns: IS_LONG_RUN ? 200 : 12 });
});

it("a built-in check's report keeps what the baseline needs", () => {
  const findings = [finding({ stableMessage: 'No.', sizes: [12], detail: 'a', isSensitive: true })];
  const input = { text: JSON.stringify({ findings }), stderr: '', exitCode: 1, args: [], cwd: '/project' };
  expect(builtIn(async () => findings).parse?.(input)).toEqual({ findings });
});

describe('versions of an entry', () => {
  const of = (extent: Extent) => lint({ ...entry('a.js', '0000000a'), ...extent });

  it('are read as they were written, and not when the extent is mangled', async () => {
    const baseline = of({ sizes: [1.5, -2, 1e21], detail: 'a "b" size=3 \\' });
    expect(await parseBaseline(formatBaseline(baseline, '  '))).toEqual(baseline);
    for (const mangled of ['size=', 'size=Infinity', 'size=1,', 'width=1', 'abc size=1']) {
      const text = formatBaseline(of(sized(1)), '  ').replace('size=1', mangled);
      await expect(parseBaseline(text)).rejects.toThrow('malformed');
    }
  });

  it.each<[Extent, Extent, string[]]>([
    [sized(12), sized(13), ['up from 12 in the baseline']],
    [sized(12), {}, ['no size, where it was 12 in the baseline']],
    [{ detail: 'a' }, { detail: 'b' }, ['the baseline had "a"']],
    [{ detail: 'a' }, {}, ['the baseline had "a"']],
    [sized(12), sized(11), []],
    [{}, { sizes: [12], detail: 'a' }, []],
  ])('from %j to %j add %j', async (before, after, growths) => {
    const { added, removed } = await compareBaselines(marked().context, of(before), of(after));
    expect([added.map(({ growth }) => growth), removed]).toEqual([growths, []]);
  });

  it.each<[Extent | undefined, Extent, Extent, Extent]>([
    [sized(12), sized(12), sized(9), sized(9)],
    [sized(12), sized(12), sized(20), sized(20)],
    [sized(12, 12), sized(20, 8), sized(9, 10), sized(9, 8)],
    [sized(12), {}, sized(12), sized(12)],
    [{}, {}, { detail: 'a' }, { detail: 'a' }],
    [undefined, sized(20), sized(9), sized(9)],
    [undefined, {}, sized(9), sized(9)],
  ])('that were %j merge %j and %j into %j', async (base, one, other, merged) => {
    for (const [ours, theirs] of [
      [one, other],
      [other, one],
    ]) {
      const sides = { base: base && of(base), ours: of(ours), theirs: of(theirs) };
      expect(await mergeSides(marked().context, sides)).toEqual(of(merged));
    }
  });

  it('are never restored from a time when they were larger', async () => {
    const repo = marked({ 'a.js': ONE });
    (await recordWith(repo, sized(20))).commit();
    const larger = await repo.baseline();
    (await recordWith(repo, sized(12))).commit();
    const current = await repo.baseline();
    const losses = (baseline: typeof current, size: number) =>
      findLosses(repo.context, baseline, [outcomeOf(findingsWith(repo, [sized(size)]))]);
    expect([await losses(current, 15), await losses(NO_BASELINE, 15)]).toEqual([[], []]);
    expect((await losses(NO_BASELINE, 12)).map(({ entries }) => entries)).toEqual([current]);
    expect(await unionOf(repo.context, current, larger)).toEqual(current);
  });
});

describe('a sensitive finding', () => {
  const SECRET = { message: ':hunter2 leaked', isSensitive: true } as const;

  it('leaves nothing of its message in the file, and still tells one from another', async () => {
    const fields = { ...SECRET, detail: 'hunter2', sizes: [987_654_321] };
    const repo = await recordWith(marked({ 'a.js': ONE }), fields);
    expect(repo.read(BASELINE)).toMatch(/"a\.js:at:<hidden \w{8}> #\w{8}": "\w+ \w+ \w+ detail=<hidden \w{8}>"/);
    expect(await freshWith(repo, fields)).toEqual([]);
    for (const change of [{ message: ':hunter3 leaked' }, { detail: 'hunter3' }, sized(987_654_322)])
      expect(await freshWith(repo, { ...fields, ...change })).toEqual(['a.js:1']);
  });

  it('is the same in another checkout, and in a renamed file', async () => {
    const inFile = (repo: Marked, file: string) => ({ ...SECRET, message: `hunter2 in ${repo.path(file)}` });
    const [here, there] = [marked({ 'a.js': ONE }), marked({ 'b.js': ONE })];
    there.write({ [BASELINE]: (await recordWith(here, inFile(here, 'a.js'))).read(BASELINE) });
    expect(await freshWith(there, inFile(there, 'b.js'))).toEqual([]);
  });

  it.each([1, 2])('is masked by a clear entry of version %i, which is then rewritten', async (version) => {
    const [clear, plain] = [{ message: 'hunter2 leaked' }, { message: 'Plain.' }];
    const repo = await recordWith(marked({ 'a.js': ONE + TWO }), clear, plain);
    const slots = { lint: ['a.js:at:hunter2 leaked', 'a.js:at:Plain.'] };
    if (version === 1) repo.write({ [BASELINE]: { schema_version: 1, slots } });
    const before = await repo.baseline();
    expect(await freshWith(repo, { ...clear, isSensitive: true }, plain)).toEqual([]);
    const after = await repo.baseline();
    expect(repo.read(BASELINE)).toMatch(/"schema_version": 3,[^]*at:<hidden [^]*at:Plain/);
    expect(repo.read(BASELINE)).not.toContain('hunter2');
    expect(await compareBaselines(repo.context, before, after)).toEqual({ added: [], removed: [] });
    const merged = await mergeSides(repo.context, { base: before, ours: before, theirs: after });
    expect(formatBaseline(merged, '  ')).toBe(repo.read(BASELINE));
  });
});
