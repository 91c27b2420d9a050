import { describe, expect, it } from 'vitest';

import { compareBaselines } from '../../../src/baseline/compare.ts';
import { type BaselineEntry, NO_BASELINE } from '../../../src/baseline/entry.ts';
import { formatBaseline } from '../../../src/baseline/format.ts';
import { mergeSides, sidesInIndex, sidesInText, unionOf } from '../../../src/baseline/recover/conflict.ts';
import { lastValidVersion, revisionsContaining, revisionsOf } from '../../../src/baseline/recover/history.ts';
import { describeLoss, findLosses } from '../../../src/baseline/recover/lost.ts';
import { baselineAtCommit, baselineAtRef } from '../../../src/baseline/store.ts';
import { expectExit } from '../../support/exit.ts';
import { BASELINE } from '../../support/legacy-repo.ts';
import { entry, filesOf, finding, type Marked, marked, outcomeOf, words } from '../../support/marked-source.ts';

const lint = (...entries: BaselineEntry[]) => new Map([['lint', entries]]);
const [A, B, C, D, E] = ['a', 'b', 'c', 'd', 'e'].map((name) => entry(`${name}.js`, name.repeat(8), `${name}:No.`));
const textOf = (...entries: BaselineEntry[]) => formatBaseline(lint(...entries), '  ');
const [ONE, TWO] = ['1-6 @7-12\n', '21-26 @27-32\n'];

describe('two versions', () => {
  it('differ by sorted items', async () => {
    const after = new Map([...lint(C, A, entry('', '0', 'a::b:Say: no')), ['dead', [D]]]);
    const { added, removed } = await compareBaselines(marked().context, lint(B, A), after);
    expect(added.map(({ check, key }) => `${check} ${key}`)).toEqual([
      'dead d.js:d:No.',
      'lint :a::b:Say: no',
      'lint c.js:c:No.',
    ]);
    expect(added[1]).toMatchObject({ file: null, rule: 'a::b', message: 'Say: no' });
    expect(removed).toEqual([{ check: 'lint', key: 'b.js:b:No.', file: 'b.js', rule: 'b', message: 'No.' }]);
  });

  it('share an entry that kept its id, unless that now stands for another message', async () => {
    const old = { ...A, marks: '00000000' };
    const added = async (before: BaselineEntry, after: BaselineEntry) =>
      (await compareBaselines(marked().context, lint(before), lint(after))).added.length;
    expect([
      await added(old, { ...old, file: 'b.js', marks: '11111111' }),
      await added(old, { ...old, text: 'b:No.' }),
      await added(A, { ...old, text: 'a:Reworded.' }),
    ]).toEqual([0, 1, 0]);
  });

  it.each<[string, Record<string, string | null>, number]>([
    ['an edit', { 'a.js': '0-79\n200\n80 @81\n82-160' }, 0],
    ['a rename', { 'a.js': null, 'b.js': '0-79\n80 @81\n82-160' }, 0],
    ['a move to another file', { 'a.js': '', 'b.js': '0-79\n80 @81\n82-160' }, 1],
    ['a twin', { 'a.js': '0-79\n80 200\n82-160\n80 @81' }, 1],
    ['a twin and a finding of another rule', { 'a.js': '0-79\n80 200\n82-160\n80 @81\n#210' }, 2],
  ])('that were recorded afresh around %s add %i', async (_, edit, count) => {
    const repo = marked({ 'a.js': '0-79\n80 @81\n82-160' });
    const [before, after] = [await repo.entries(), await repo.put(edit).entries()];
    expect((await compareBaselines(repo.context, lint(...before), lint(...after))).added).toHaveLength(count);
  });

  it('have a union', async () => {
    const second = new Map([...lint(B, C), ['dead', [D]]]);
    expect(await unionOf(marked().context, lint(A, B), second)).toEqual(new Map([['dead', [D]], ...lint(A, B, C)]));
  });
});

describe('a conflict', () => {
  it('is merged without what either side fixed, and with what either recorded', async () => {
    const [both, theirs] = [entry('f.js', '1'), entry('g.js', '2')];
    const sides = { base: lint(A, B, C), ours: lint(A, B, D, both), theirs: lint(A, C, both, theirs) };
    expect(await mergeSides(marked().context, sides)).toEqual(lint(A, D, both, theirs));
  });

  it("keeps one side's rename and the other's edit", async () => {
    const [moved, edited] = [lint({ ...A, file: 'b.js' }), lint({ ...A, marks: '11111111' })];
    for (const [ours, theirs] of [
      [moved, edited],
      [edited, moved],
    ]) {
      expect(await mergeSides(marked().context, { base: lint(A), ours, theirs })).toEqual(
        lint({ ...A, file: 'b.js', marks: '11111111' }),
      );
    }
  });

  it('has its sides read from the markers', () => {
    const odd = { ...E, text: 'e:======= ' };
    const [a, b, c, d, e] = [A, B, C, D, odd].map((one) => textOf(one).split('\n')[5]);
    const middle = [`${a},`, '<<<<<<< ours', `${b},`, '||||||| base', `${c},`, '=======', `${d},`, '>>>>>>> theirs', e];
    const text = textOf(A).replace(a, middle.join('\n'));
    expect(sidesInText(text)).toEqual({ base: undefined, ours: lint(A, B, odd), theirs: lint(A, D, odd) });
    expect([sidesInText(textOf(A)), sidesInText('<<<<<<< ours\n')]).toEqual([undefined, undefined]);
    expect(() => sidesInText(text.replace(': 2', ': 4'))).toThrow('newer');
  });

  it('has its sides read from the index, where a missing one counts as unchanged', async () => {
    const repo = marked().write({ 1: textOf(A), 2: textOf(B), 3: textOf(C) });
    repo.git('init', '--quiet');
    const blobs = repo.git('hash-object', '-w', '1', '2', '3').split('\n');
    const staged = async (...stages: number[]) => {
      const input = stages.map((stage) => `100644 ${blobs[stage - 1]} ${stage}\t${BASELINE}\n`).join('');
      expectExit(await repo.remove('.git/index').run(['git', 'update-index', '--index-info'], { input }), 0);
      return sidesInIndex(repo.context);
    };
    expect(await staged(1, 2)).toEqual({ base: lint(A), ours: lint(B), theirs: lint(A) });
    expect(await staged(3)).toEqual({ base: NO_BASELINE, ours: NO_BASELINE, theirs: lint(C) });
    expect(await staged(1)).toBeUndefined();
  });
});

/** Commits each set of files in turn, in one process, and gives the short names. */
async function commitAll(repo: Marked, commits: Record<string, string>[]) {
  const change = ([file, text]: string[]) => `M 644 inline ${file}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
  const commit = (files: Record<string, string>, index: number) =>
    `commit refs/heads/main\ncommitter Test <test@example.com> ${2_000_000_000 + index} +0000\ndata 0\n${Object.entries(files).map(change).join('')}`;
  repo.git('init', '--quiet', '--initial-branch=main');
  expectExit(await repo.run(['git', 'fast-import', '--quiet'], { input: commits.map(commit).join('') }), 0);
  return repo.git('log', '--reverse', '--format=%h').trim().split('\n');
}

const shortOf = (revisions: { short: string }[]) => revisions.map(({ short }) => short);

describe('history', () => {
  it('lists the commits that changed the file, and those of them that hold a string', async () => {
    const repo = marked();
    expect(await revisionsOf(repo.context)).toEqual([]);
    const [a, b, , c] = await commitAll(repo, [
      { [BASELINE]: textOf(A) },
      { [BASELINE]: textOf(B) },
      { other: 'c.js' },
      { [BASELINE]: textOf(C) },
    ]);
    const all = await revisionsOf(repo.context);
    expect(shortOf(all)).toEqual([c, b, a]);
    expect(shortOf(await revisionsContaining(repo.context, all, ['a.js', 'c.js', 'b.j.']))).toEqual([c, a]);
  });

  it('includes a branch that is being merged, and one whose changes the merge dropped', async () => {
    const repo = marked().save(lint(A)).commit();
    repo.git('switch', '--quiet', '--create', 'other');
    const dropped = repo.save(lint(B)).commit().git('rev-parse', '--short', 'HEAD').trim();
    repo.git('switch', '--quiet', 'main');
    repo.git('merge', '--no-commit', '--no-ff', '--strategy=ours', 'other');
    expect(shortOf(await revisionsOf(repo.context))).toContain(dropped);
    expect(shortOf(await revisionsOf(repo.commit().context))).toContain(dropped);
  });

  it('gives the last valid version, and the one at a ref', async () => {
    const repo = marked();
    expect(await lastValidVersion(repo.context)).toBeUndefined();
    const [none, sound] = await commitAll(repo, [{}, { [BASELINE]: textOf(A) }, { [BASELINE]: '{' }]);
    expect(await lastValidVersion(repo.context)).toEqual({ baseline: lint(A), source: sound });
    repo.save(lint(B)).git('add', BASELINE);
    expect(await lastValidVersion(repo.context)).toEqual({ baseline: lint(B), source: 'the index' });

    expect(await baselineAtRef(repo.context, 'HEAD~')).toEqual({
      sha: expect.stringContaining(sound),
      baseline: lint(A),
    });
    expect((await baselineAtRef(repo.context, none)).baseline).toBeUndefined();
    await expect(baselineAtRef(repo.context, 'HEAD')).rejects.toThrow(
      `${BASELINE} at HEAD is not valid JSON. Name another commit.`,
    );
    await expect(baselineAtRef(repo.context, 'nowhere')).rejects.toThrow('Cannot find the commit "nowhere".');
    expect(await baselineAtCommit(repo.context, 'HEAD')).toEqual(NO_BASELINE);
  });
});

describe('lost entries', () => {
  it('are described with the commits that held and dropped them', async () => {
    const repo = marked({ 'a.js': ONE, 'b.js': ONE + TWO, 'c.js': TWO });
    const [a, ...b] = await repo.entries();
    const commits = await commitAll(repo, [
      { [BASELINE]: textOf(a, ...b) },
      { [BASELINE]: textOf(...b, E) },
      { [BASELINE]: textOf(...b) },
    ]);
    const session = await repo.save(lint(b[2])).open();
    const outcomes = [await session.mask(outcomeOf(repo.findings())), outcomeOf([], {}, { name: 'other' })];
    expect(await session.close(outcomes, true)).toEqual(['baseline: lint has 1 old finding.']);
    expect((await findLosses(repo.context, lint(b[2]), outcomes)).map(describeLoss)).toEqual([
      `2 findings grandfathered at ${commits[2]}, until an edit that is not committed`,
      `1 finding grandfathered at ${commits[0]}, until commit ${commits[1]}`,
    ]);
  });

  it('leave out what was fixed when it was dropped, what is still held, and what fails nothing', async () => {
    const names = ['edited', 'fixed', 'held', 'warned', 'whole', 'whole-edited'].map((name) => `${name}.js`);
    const repo = marked(Object.fromEntries(names.map((name) => [name, ONE])));
    const findings = repo.findings().map((one) => (one.file?.startsWith('whole') ? { ...one, line: null } : one));
    findings.push(finding({ file: null, line: null }));
    const entries = await repo.entries(findings);
    const edits = { 'edited.js': words(`${ONE}200`), 'fixed.js': '', 'whole-edited.js': '' };
    const sources = Object.fromEntries(names.map((name) => [name, words(ONE)]));
    await commitAll(repo, [
      { ...sources, [BASELINE]: textOf(...entries) },
      { ...edits, [BASELINE]: textOf() },
    ]);

    const now = findings.map((one) => ({ ...one, gates: one.file !== 'warned.js' }));
    const outcomes = [outcomeOf(now), outcomeOf(findings, { reason: 'It crashed.' })];
    const losses = await findLosses(repo.context, lint(entries[2]), outcomes);
    expect(losses.map((loss) => filesOf(loss.entries).toSorted())).toEqual([['', 'edited.js', 'whole.js']]);
    expect(await findLosses(repo.context, NO_BASELINE, [outcomeOf([now[1]])])).toEqual([]);
  });
});
