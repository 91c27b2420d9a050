import { afterEach, describe, expect, test, vi } from 'vitest';

import { compareBaselines } from '../../src/baseline/compare.ts';
import type { BaselineEntry } from '../../src/baseline/entry.ts';
import { pairFindings } from '../../src/baseline/matching/match.ts';
import { withRecorded } from '../../src/baseline/record.ts';
import { convertLeftoverKeys, readVersion1Keys } from '../../src/baseline/version-1.ts';
import type { Finding } from '../../src/model/finding.ts';
import { expectExit } from '../support/exit.ts';
import { BASELINE, linted } from '../support/legacy-repo.ts';
import { entry, finding, lineOf, marked, outcomeOf } from '../support/marked-source.ts';

const lint = (...entries: BaselineEntry[]) => new Map([['lint', entries]]);

afterEach(() => void vi.restoreAllMocks());

const ONE_ERROR = "export const a: number = 'x';\n";

test.for([
  ['as printed', "Type 'string' is not assignable to type 'number'.", 'File has too many lines (2).'],
  ['without their variable parts', 'Type <type> is not assignable to type <type>.', 'File has too many lines (<n>).'],
])('version 1 keys mask findings whose messages vary, when they hold them %s', async ([, typeError, tooLong]) => {
  const slots = { types: [`a.ts:TS2322:${typeError}`], lint: [`a.ts:eslint(max-lines):${tooLong}`] };
  const files = {
    'a.ts': `${ONE_ERROR}export const b = 1;\n`,
    'tsconfig.json': { compilerOptions: { lib: ['es5'], types: [] } },
    '.oxlintrc.json': { rules: { 'max-lines': ['error', 1] } },
    [BASELINE]: { schema_version: 1, slots },
  };
  const repo = linted(files, { types: 'tsc' }).link(['typescript']);
  expectExit(await repo.cli([], { env: { CI: 'true' } }), 0);
  expect(['types', 'lint'].map((name) => repo.check(name).baselined)).toEqual([1, 1]);
  expectExit(await repo.write({ 'a.ts': `${ONE_ERROR}export const b: string = 1;\n` }).cli(), 1);
  expect([repo.check('types').ok, repo.check('lint').ok]).toEqual([false, true]);
});

const counted = finding({ message: 'Has  9 lines.', stableMessage: 'Has N lines.' });
const keysOf = (...keys: string[]) => readVersion1Keys(keys, {}) ?? [];
const version1 = (...keys: string[]) => ({ [BASELINE]: { schema_version: 1, slots: { lint: keys } } });

async function matchIn(repo: ReturnType<typeof marked>, entries: BaselineEntry[], findings: Finding[]) {
  return convertLeftoverKeys(await pairFindings(repo.context, entries, findings));
}

describe('a version 1 key', () => {
  test.each([
    ['at:No.', finding(), true],
    ['at:Other.', finding(), false],
    ['at:Has 9 lines.', counted, true],
    ['at:Has 8 lines.', counted, true],
    ['other:Has 9 lines.', counted, false],
  ])('%s pairs by its message, or by its rule where messages vary', async (text, one, isMatched) => {
    const { matched } = await matchIn(marked({ 'a.js': '1' }), keysOf(`a.js:${text}`), [one]);
    expect(matched).toHaveLength(Number(isMatched));
  });

  test('prefers its own message, and takes the stable one', async () => {
    const [key] = keysOf('a.js:at:Has 9 lines.');
    const findings = [
      { ...counted, message: 'Has 8 lines.' },
      { ...counted, line: 2 },
    ];
    const { matched, newFindings } = await matchIn(marked(), [key], findings);
    expect(matched.map(([, now]) => now)).toEqual([entry('a.js', key.id, 'at:Has N lines.')]);
    expect(newFindings.map((one) => lineOf(one.finding))).toEqual(['a.js:1']);
  });

  test('is the only kind that pairs so loosely', async () => {
    const repo = marked({ 'a.js': '1' });
    const entries = await repo.entries([finding({ message: 'Has 9 lines.' })]);
    expect((await matchIn(repo, entries, [counted])).matched).toEqual([]);
  });

  test('follows a rename of its file, and stays out of other files', async () => {
    const repo = marked({ 'a.js': '1-20', 'c.js': '30' }).commit().put({ 'a.js': null, 'b.js': '1-20' });
    const findings = [{ ...counted, file: 'c.js' }, { ...counted, file: 'b.js' }, finding({ file: 'b.js' })];
    const { newFindings } = await matchIn(repo, keysOf('a.js:at:No.', 'a.js:at:Has 8 lines.'), findings);
    expect(newFindings.map(({ file }) => file)).toEqual(['c.js']);
  });

  test('is converted by the ratchet even when the run skipped its unchanged file', async () => {
    const repo = marked({ 'a.js': '1', 'b.js': '2' }).write(version1('a.js:at:Has 8 lines.', 'b.js:at:No.'));
    vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
    const before = await repo.baseline();
    expect(await repo.lint(outcomeOf([counted, finding({ file: 'b.js' })]))).toEqual({ fresh: [], lines: [] });
    await repo.lint(outcomeOf([counted]));
    expect(repo.json(BASELINE).schema_version).toBe(2);
    expect((await repo.lint(outcomeOf([counted]))).fresh).toEqual([]);
    expect((await compareBaselines(repo.context, before, await repo.baseline())).added).toEqual([]);
  });

  test('is converted when another rule is recorded', async () => {
    const repo = marked({ 'a.js': '1' });
    const outcomes = [outcomeOf([counted, finding({ rule: 'other' })])];
    repo.save(await withRecorded(repo.context, lint(...keysOf('a.js:at:Has 8 lines.')), outcomes, ['other']));
    expect((await repo.lint(outcomes[0])).fresh).toEqual([]);
  });

  test('is converted by recover, which also works when no check can run', async () => {
    const repo = linted({
      'a.js': 'export const a = 1;\nexport const b = 2;\n',
      '.oxlintrc.json': { rules: { 'max-lines': ['error', 1] } },
      ...version1('a.js:eslint(max-lines):File has too many lines (7).'),
    }).commit();
    expectExit(await repo.write({ [BASELINE]: '{' }).cli(['recover']), 0);
    expectExit(await repo.cli(), 0);
    expectExit(await repo.cli(['baseline', 'diff', '--fail-on-added']), 0);
    expectExit(await repo.write({ [BASELINE]: '{', 'checkride.config.json': '{' }).cli(['recover']), 0);
    expect(Object.keys(repo.json(BASELINE).checks.lint)).toHaveLength(1);
  });
});

describe('a version 2 entry without marks', () => {
  test.for(['a.js', null])(
    'in the file %s masks the finding whose raw message it holds, and no other',
    async (file) => {
      const repo = marked({ 'a.js': '1' });
      const before = lint(entry(file ?? '', '0000000a', 'at:Has 9 lines.'));
      const [other, same] = [
        { ...counted, file, message: 'Has 8 lines.' },
        { ...counted, file },
      ];
      const session = await repo.save(before).open();
      expect((await session.mask(outcomeOf([other, same]))).findings).toEqual([other]);
      expect((await session.mask(outcomeOf([other]))).findings).toEqual([other]);
      const after = await withRecorded(repo.context, before, [outcomeOf([same])]);
      expect(await compareBaselines(repo.context, before, after)).toEqual({ added: [], removed: [] });
    },
  );

  const advisory = (name: string, file: string | null) =>
    finding({ file, line: null, message: `${name} 1.0 is vulnerable.`, stableMessage: name });

  test.for([null, 'unreadable.js'])('in the file %s does not mask another finding of its rule', async (file) => {
    const repo = marked();
    repo.save(lint(...(await repo.entries([advisory('left-pad', file)]))));
    expect((await repo.lint(outcomeOf([advisory('left-pad', file)]))).fresh).toEqual([]);
    expect((await repo.lint(outcomeOf([advisory('lodash', file)]))).fresh).toHaveLength(1);
  });

  test.for(['', 'unreadable.js'])(
    'in the file "%s" is new debt when its id is given to another message',
    async (file) => {
      const [before, after] = ['at:left-pad', 'at:lodash'].map((text) => lint(entry(file, '0000000a', text)));
      expect((await compareBaselines(marked().context, before, after)).added).toHaveLength(1);
    },
  );
});
