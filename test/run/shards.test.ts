import fs from 'node:fs';
import path from 'node:path';

import * as fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';

import { keepShard } from '../../src/plan/shard.ts';
import { sh } from '../support/checks.ts';
import { cloneOf, findingsIn, OXLINT_CONFIG, statusesIn, summaryIn, toolsOnPath } from '../support/ci.ts';
import { Project, project, tempDir } from '../support/project.ts';
import { validSarif } from '../support/sarif.ts';

const checks = {
  generate: sh('touch generated.out', { order: 'first' }),
  lint: 'oxlint',
  types: 'tsc',
  needy: sh('test -f generated.out', { order: 'any' }),
  red: sh('echo broken; exit 1', { order: 'any' }),
  absent: sh('exit 7', { order: 'any', skipExitCode: 7 }),
  compile: sh('touch built.out', { order: 10 }),
  inspect: sh('test -f built.out'),
  spell: false,
};

describe('three shards in three clones', () => {
  const shards = tempDir('shards');
  let whole: Project;
  let origin: Project;

  /** Merges a copy of the shards, after `change` has been made to it. */
  async function merge(change: (copy: Project) => unknown = () => {}, flags: string[] = []) {
    const copy = new Project(tempDir('shards'));
    fs.cpSync(shards, copy.dir, { recursive: true });
    change(copy);
    const place = project({ '.check/summary.json': summaryIn(whole.path('.check')) });
    const env = { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: place.path('job.md') };
    return { place, ...(await place.cli(['merge', copy.dir, ...flags], { env })) };
  }
  const edit = (from: string | RegExp, to: string) => (copy: Project) =>
    copy.write({ '2/summary.json': copy.read('2/summary.json').replace(from, to) });

  beforeAll(async () => {
    origin = project({
      'checkride.config.json': { checks },
      '.gitignore': '*.out\n',
      '.oxlintrc.json': OXLINT_CONFIG,
      'tsconfig.json': { compilerOptions: { strict: true, lib: ['es5'], types: [] } },
      'old.ts': 'debugger;\n',
    });
    origin.env = { PATH: toolsOnPath('oxlint', 'tsc') };
    await origin.commit().cli(['baseline']);
    origin.write({ 'new.ts': 'debugger;\nexport const a: string = 1;\n', 'README.md': '[gone](gone.md)\n' }).commit();
    whole = cloneOf(origin);
    await whole.cli(['--sarif', '.check/log.sarif']);
    for (const index of [1, 2, 3]) {
      const clone = cloneOf(origin);
      await clone.cli(['--shard', `${index}/3`, '--strict']);
      fs.renameSync(clone.path('.check'), path.join(shards, String(index)));
      clone.remove('.');
    }
  });

  test('merged, they equal one whole run in checks, findings and verdict', async () => {
    const { place, exitCode, stdout, stderr } = await merge(undefined, ['--json', '--digest', '--sarif', 'log.sarif']);
    const comparable = (text: string) =>
      JSON.parse(text, (key, value) => (/^(timestamp|root|argv|.*duration_ms)$/.test(key) ? undefined : value));
    expect(exitCode).toBe(1);
    expect(comparable(stdout)).toEqual(comparable(whole.read('.check/summary.json')));
    expect(statusesIn(place.path('.check'))).toMatchObject({
      types: 'failed',
      lint: 'failed',
      needy: 'passed',
      inspect: 'passed',
    });
    expect(findingsIn(place.path('.check'), place.dir)).toEqual(findingsIn(whole.path('.check'), whole.dir));
    expect(validSarif(place.read('log.sarif'))).toEqual(whole.json('.check/log.sarif'));
    expect(stderr).toMatch(/new\.ts:1:1 .*no-debugger[^]*broken/);
    expect(stderr + place.read('.check/digest.md')).not.toContain('old.ts');
    expect(place.read('job.md')).toContain('4 of 8 checks failed');
  });

  test('each has a share of the work, and is a partial run', () => {
    const summaries = [1, 2, 3].map((index) => summaryIn(path.join(shards, String(index))));
    expect(summaries.map(({ run }) => run)).toEqual([1, 2, 3].map((index) => ({ partial: true, shard: `${index}/3` })));
    expect(summaries.map(({ checks_run: ran }) => ran)).toEqual(
      [3, 3, 4].map(() => expect.toSatisfy((ran) => ran > 1 && ran < 6)),
    );
  });

  test.for([
    ['Shard 2/3 is missing', (copy: Project) => copy.remove('2')],
    ['has another commit', edit(/"head": "\w+"/, '"head": "0000"')],
    ['names no commit', edit(/"head": "\w+"/, '"head": null')],
    ['has another number of shards', edit('"2/3"', '"2/4"')],
    ['are both shard 1/3', edit('"2/3"', '"1/3"')],
    ['has another set of flags', edit('"partial": true', '"partial": true, "all": true')],
    ['has another list of checks', edit('"oxlint"', '"biome"')],
    ['not the result of a run with --shard', edit(/,\s*"shard": "2\/3"/, '')],
    ['newer checkride', edit('"schema_version": 1', '"schema_version": 2')],
    ['invalid JSON', edit(/\}\s*$/, '')],
    ['shard.json is missing or is from another run', edit(/"timestamp": "\d/, '"timestamp": "1')],
    [
      'another version',
      (copy: Project) => copy.write({ '1/shard.json': { ...copy.json('1/shard.json'), version: '0' } }),
    ],
    ['lint.json is missing', (copy: Project) => ['1', '2', '3'].map((name) => copy.remove(`${name}/lint.json`))],
  ])('merge fails, and leaves no verdict: %s', async ([message, change]) => {
    const { place, exitCode, stderr } = await merge(change);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(place.has('.check/summary.json')).toBe(false);
  });

  test('a check that every shard left to another fails the merge', async () => {
    const disown = (copy: Project) => {
      for (const index of [1, 2, 3]) {
        const summary = copy.json(`${index}/summary.json`);
        Object.assign(
          summary.checks.find(({ name }) => name === 'red'),
          { ok: true, skipped: true, reason_code: 'other-shard', reason: `in shard ${(index % 3) + 1}/3` },
        );
        copy.write({ [`${index}/summary.json`]: summary });
      }
    };
    expect((await merge(disown)).stderr).toContain('No shard ran red');
  });
});

test('a shard with no work passes --strict, and a merge in which nothing ran does not', async () => {
  const repo = project({ 'checkride.config.json': { checks: { a: sh('exit 7', { skipExitCode: 7 }) } } }).commit();
  const out = tempDir();
  await repo.cli(['--shard', '1/2', '--out', `${out}/1`]);
  expect(await repo.cli(['--shard', '2/2', '--strict', '--out', `${out}/2`])).toMatchObject({
    exitCode: 0,
    stderr: 'Shard 2/2 has no check to run.\n',
  });
  expect((await repo.cli(['merge', `${out}/1`, `${out}/2`])).exitCode).toBe(0);
  for (const args of [[out, '--strict'], [], ['nowhere'], [out, '--out', `${out}/1`]])
    expect((await repo.cli(['merge', ...args])).exitCode).toBe(2);
  expect(summaryIn(`${out}/1`).run.shard).toBe('1/2');
  for (const shard of ['0/2', '3/2', '1', '1/2/3', ''])
    expect((await repo.cli([`--shard=${shard}`])).stderr).toContain('--shard takes <i>/<n>');
  expect((await repo.cli(['--list', '--shard', '2/2'])).stderr).toContain('in shard 1/2');
});

test('any plan splits into shards that cover it once, with ordered checks together', async () => {
  const check = fc.record({
    order: fc.constantFrom('any', 'any', 'first', -1, 'middle', 10, 20, 'single', 'last'),
    slot: fc.constantFrom('test', 'lint', undefined),
    exclusive: fc.constantFrom(undefined, undefined, 'a', 'b'),
  });
  await fc.assert(
    fc.property(fc.array(check), fc.integer({ min: 1, max: 5 }), (plan, count) => {
      const split = Array.from({ length: count }, (_, index) => keepShard(plan, { index: index + 1, count }));
      const homes = plan.map((_, at) => split.flatMap((shard, index) => (shard[at].skip ? [] : [index])));
      const isEarly = (at: number) => ['first', -1].includes(plan[at].order);
      expect(homes.map(({ length }) => length)).toEqual(plan.map((_, at) => (isEarly(at) ? count : 1)));
      for (const isGrouped of [({ order }) => order !== 'any', ({ exclusive }) => exclusive === 'a']) {
        expect(new Set(homes.filter((_, at) => !isEarly(at) && isGrouped(plan[at])).flat()).size).toBeLessThan(2);
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a check that splits runs in every shard with its needs, unless something asks for all of it', () => {
  const sharesOf = (plan: object[], isChanged = false) =>
    [1, 2].map((index) =>
      keepShard(plan, { index, count: 2 }, isChanged).flatMap(({ name, skip, shard }) =>
        skip ? [] : `${name}${shard?.index ?? ''}`,
      ),
    );
  const suite = { name: 'test', slot: 'test', order: 'any', splits: true };
  const other = { name: 'other', order: 'any' };
  expect(sharesOf([other, { ...suite, needs: ['other'] }])).toEqual([
    ['other', 'test1'],
    ['other', 'test2'],
  ]);
  expect(sharesOf([suite], true)).toEqual([['test'], []]);
  expect(sharesOf([{ ...suite, order: 'middle' }])).toEqual([['test'], []]);
  expect(sharesOf([suite, { ...other, needs: ['test'] }])).toEqual([['test'], ['test', 'other']]);
});
