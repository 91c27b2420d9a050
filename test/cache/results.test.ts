import fs from 'node:fs';

import { afterEach, describe, expect, test, vi } from 'vitest';

import { planFor } from '../../src/cache/plans.ts';
import { ResultCache } from '../../src/cache/results.ts';
import { CURRENT_TREE, Snapshot } from '../../src/cache/snapshot.ts';
import type { Finding } from '../../src/model/finding.ts';
import type { Outcome, PlannedCheck } from '../../src/model/plan.ts';
import { ioOf, plannedCheck, runPathsOf, symlink, travel } from '../support/cache.ts';
import { type Files, type Project, project } from '../support/project.ts';

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

const finding = (file: string | null): Finding => ({ file, line: 1, rule: 'rule', message: 'message', gates: true });

interface Run {
  outcome?: Partial<Outcome>;
  during?: () => unknown;
  afresh?: boolean;
}

/** A project with one check, which goes through the cache as in a run. No tool starts. */
function cached(more: Partial<PlannedCheck> = {}, files: Files = {}) {
  const repo = project({ '.gitignore': '*.log\nlogs\n', 'a.ts': '1', 'src/b.ts': '1', 'src/dev.log': '', ...files });
  repo.write({ '.check/.gitignore': '*\n' }).git('init', '--quiet');
  const check = plannedCheck({ reads: { kind: 'analyser', loadsCode: true }, ...more });
  const variables: Record<string, string> = {};
  const paths = runPathsOf(repo);
  async function run({ outcome, during, afresh }: Run = {}) {
    const cache = new ResultCache(await Snapshot.take(paths, ioOf(repo)), paths, () => ({ ...variables }));
    const { hit, miss } = await cache.lookUp(check, () => afresh === true);
    if (miss) {
      during?.();
      const ran: Outcome = { check, status: 'passed', exitCode: 0, durationMs: 7, findings: [], outputFile: null };
      await cache.record([{ outcome: { ...ran, ...outcome } }], afresh);
    }
    return { hit, miss, cache, reason: miss?.reason ?? 'hit', hints: cache.close([check.name]) };
  }
  return { repo, check, variables, run, reason: async () => (await run()).reason };
}

describe('a result', () => {
  test('comes back with its artifacts, and its duration is remembered', async () => {
    const { repo, check, run } = cached();
    const outcome = { status: 'failed', findings: [finding('a.ts'), finding(null)], artifacts: ['a', 'b'] } as const;
    await run({ outcome, during: () => repo.write({ '.check/a': 'first', '.check/b': 'second' }) });
    const { hit, cache } = await run();
    expect(hit?.restore(repo.path('.check/to'))).toMatchObject({ ...outcome, check, durationMs: 0, cached: true });
    expect([repo.read('.check/to/a'), repo.read('.check/to/b')]).toEqual(['first', 'second']);
    expect(cache.durationOf(check)).toBe(7);
  });

  test.each<[string, Partial<Outcome>]>([
    ['was skipped', { status: 'skipped' }],
    ['has a reason', { status: 'failed', reason: 'crashed' }],
    ['was narrowed', { narrowed: true }],
    ['names a file that is gone', { findings: [finding('a.ts'), finding('gone.ts')] }],
    ['lost an artifact', { artifacts: ['gone'] }],
    ['has artifacts past the bound', { artifacts: ['large', 'large'] }],
  ])('is not stored when it %s', async (_, outcome) => {
    const { repo, run, reason } = cached({}, { '.check/large': '' });
    fs.truncateSync(repo.path('.check/large'), 81 * 1024 * 1024);
    await run({ outcome });
    expect(await reason()).toBe('no result is stored');
  });

  test('is not stored when an input changed during the run, even if it changed back', async () => {
    const { repo, variables, run } = cached();
    await run({ during: () => (variables.A = '1') });
    delete variables.A;
    expect((await run({ during: () => fs.utimesSync(repo.path('a.ts'), 1, 1) })).hit).toBeUndefined();
    expect([(await run()).reason, (await run()).reason]).toEqual(['a.ts changed while it ran', 'hit']);
  });

  test('of a test is stored only for a pass, and for an hour', async () => {
    const { run, reason } = cached({ slot: 'test' });
    await run({ outcome: { status: 'failed' } });
    travel(0);
    expect([await reason(), await reason()]).toEqual(['no result is stored', expect.stringContaining('flaky')]);
    vi.advanceTimersByTime(3_601_000);
    await run();
    vi.advanceTimersByTime(3_600_000);
    expect(await reason()).toBe('hit');
    vi.advanceTimersByTime(1);
    expect(await reason()).toBe('its last pass is over an hour old');
    vi.setSystemTime(Date.now() - 1);
    expect(await reason()).toBe('its last pass is over an hour old');
  });

  test('of an analyser does not expire', async () => {
    const { run, reason } = cached();
    await run();
    travel(9_000_000);
    expect(await reason()).toBe('hit');
  });

  test('goes when a fresh run gives other findings, though as many', async () => {
    const { run, reason } = cached();
    await run({ outcome: { status: 'failed', findings: [finding('a.ts')] } });
    await run({ outcome: { status: 'failed', findings: [finding('src/b.ts')] }, afresh: true });
    expect(await reason()).toBe('no result is stored');
  });

  test.each<[Partial<Outcome>, string]>([
    [{}, 'hit'],
    [{ status: 'failed' }, 'no result is stored'],
    [{ findings: [finding('a.ts')] }, 'no result is stored'],
    [{ status: 'skipped' }, 'hit'],
    [{ status: 'failed', narrowed: true }, 'hit'],
  ])('after a fresh run of %j gives: %s', async (outcome, expected) => {
    const { run, reason } = cached();
    await run();
    await run({ outcome, afresh: true });
    expect(await reason()).toBe(expected);
  });

  test.each([
    ['passed', ['a.ts']],
    ['failed', undefined],
  ] as const)('is built on, or not, after a fresh run that %s', async (status, changed) => {
    const { repo, run } = cached({ perFile: true });
    await run();
    repo.write({ 'a.ts': '2' });
    await run({ outcome: { status }, afresh: true });
    expect((await run()).miss?.since?.changed).toEqual(changed);
  });
});

test.each<[Partial<Outcome>, number | undefined]>([
  [{ status: 'failed', reason: 'crashed' }, 7],
  [{ status: 'skipped' }, undefined],
  [{ cached: true }, undefined],
])('the duration of %j is remembered as %s', async (outcome, duration) => {
  const { check, run } = cached();
  expect((await run({ outcome })).cache.durationOf(check)).toBe(duration);
});

describe('a miss', () => {
  test.runIf(process.platform === 'linux')('is certain beside a path that cannot be watched', async () => {
    const { repo, run } = cached({}, { 'logs/a': '' });
    fs.writeFileSync(Buffer.concat([Buffer.from(repo.path('logs/')), Buffer.from([255])]), '');
    await run();
    expect((await run()).miss).toEqual({ reason: 'logs/\uFFFD is too large to watch', ignoredPath: 'logs/\uFFFD' });
  });

  test.each<[Partial<PlannedCheck>, string]>([
    [{ reads: { kind: 'code' } }, 'the cache cannot see what it reads, and it has no "inputs"'],
    [{ reads: undefined, adapter: 'tool' }, 'it is never cached'],
    [{ reads: undefined, uncached: 'its own reason' }, 'its own reason'],
    [{ reads: { kind: 'code', inputs: ['none'] } }, 'its input none matches no file that the cache watches'],
  ])('of %j always says: %s', async (more, expected) => {
    const { reason } = cached(more);
    expect([await reason(), await reason()]).toEqual([expected, expected]);
  });

  type Change = (repo: Project, variables: Record<string, string>) => unknown;

  test.each<[string, object, Change]>([
    ['a.ts changed', { changed: ['a.ts'] }, (repo) => repo.write({ 'a.ts': '2' })],
    ['a.ts changed, and 1 more', { changed: ['a.ts', 'z.ts'] }, (repo) => repo.write({ 'a.ts': '2', 'z.ts': '' })],
    ['new/c.ts was added', { changed: ['new/c.ts'] }, (repo) => repo.write({ 'new/c.ts': '' })],
    ['a.ts was removed', {}, (repo) => repo.remove('a.ts')],
    ['src/dev.log changed', { ignoredPath: 'src/dev.log' }, (repo) => repo.write({ 'src/dev.log': '2' })],
    ['logs/a/b was added', { ignoredPath: 'logs' }, (repo) => repo.write({ 'logs/a/b': '' })],
    ['a.ts changed, and 1 more', {}, (repo) => repo.write({ 'a.ts': '2', 'src/dev.log': '2' })],
    ['the installed dependencies changed', {}, (repo) => repo.write({ 'node_modules/.yarn-integrity': '' })],
    ['the variable A changed', {}, (_, variables) => (variables.A = 'other')],
    ['a.ts changed, and 1 more', {}, (repo, variables) => repo.write({ 'a.ts': '2' }) && delete variables.A],
  ])('says: %s (%#)', async (reason, more, change) => {
    const { repo, variables, run } = cached({ perFile: true });
    Object.assign(variables, { A: 'secret', B: 'secret' });
    await run();
    change(repo, variables);
    const { miss } = await run();
    expect({ ...miss, since: undefined, changed: miss?.since?.changed }).toEqual({ reason, ...more });
  });

  test.each([
    [false, 'a.ts', undefined],
    [true, 'a.ts', ['a.ts']],
    [true, 'src/b.ts', undefined],
  ])('with perFile %s narrows an edit of %s to %j, beside a link to src', async (perFile, file, changed) => {
    const { repo, run } = cached({ perFile: perFile || undefined }, { 'other/c': '' });
    symlink(symlink(symlink(repo, 'src', 'link'), 'other', 'second'), 'other/c', 'third');
    await run();
    repo.write({ [file]: '2', 'z.ts': '' });
    expect((await run()).miss?.since?.changed).toEqual(changed && [...changed, 'z.ts']);
  });

  test('gets a hint on the third in a row for one ignored path, whether it changes between runs or during them', async () => {
    const { repo, run } = cached();
    const hints: string[][] = [(await run()).hints];
    for (const [index, file] of ['a.log', 'b.log', 'b.log', 'b.log', 'a.ts', 'b.log'].entries()) {
      repo.write({ [file]: `edit ${index}` });
      hints.push((await run()).hints);
    }
    repo.write({ 'a.ts': 'last' });
    for (const text of ['1', '2']) hints.push((await run({ during: () => repo.write({ 'b.log': text }) })).hints);
    const hint =
      'hint: b.log keeps making probe run again. If no check reads it, add this to checkride.config.json: "cacheIgnore": ["b.log"]';
    expect(hints).toEqual([[], [], [], [], [hint], [], [], [], [hint]]);
  });
});

test('a run keeps the one tree that a result is compared with, and forgets checks that are gone', async () => {
  const { repo, check, run } = cached();
  await run();
  repo.write({ 'a.ts': '2' });
  const { cache } = await run();
  const records = () => fs.readdirSync(cache.snapshot.store.directory).map((name) => name.replace(/-[\da-f]{32}$/, ''));
  expect(records().toSorted()).toEqual(['current-tree', 'history', 'tree']);
  cache.close([]);
  expect(records()).not.toContain('tree');
  expect((await run()).cache.durationOf(check)).toBeUndefined();
});

test('newer spare records never push out what the next run needs', async () => {
  const { repo, check, run } = cached({ perFile: true });
  const { cache } = await run();
  const spares = Array.from({ length: 400 }, (_, index) => `${cache.snapshot.store.directory}/spare-${index}`);
  for (const file of spares) {
    fs.writeFileSync(file, '');
    fs.utimesSync(file, 2 ** 31, 2 ** 31);
  }
  cache.close([check.name]);
  expect(cache.snapshot.store.read(CURRENT_TREE)).toBeDefined();
  repo.write({ 'a.ts': '2' });
  expect((await run()).miss?.since?.changed).toEqual(['a.ts']);
});

test('a snapshot answers a question once for each state of the tree, from one run to the next', async () => {
  const { repo } = cached();
  let count = 0;
  const ask = async (readOnly?: boolean) => {
    const snapshot = await Snapshot.take(runPathsOf(repo), ioOf(repo), readOnly);
    snapshot.save();
    const answer = await snapshot.memo('question', async () => (count += 1));
    snapshot.save();
    return [answer, snapshot.fingerprints()] as const;
  };
  const [[first], [second, before], [third]] = [await ask(true), await ask(), await ask()];
  repo.write({ 'a.ts': '2' });
  const [fourth, after] = await ask();
  expect([first, second, third, fourth]).toEqual([1, 2, 2, 3]);
  expect([...after].map(([name, id]) => [name, id === before.get(name)])).toEqual([
    ['.gitignore', true],
    ['a.ts', false],
    ['src/b.ts', true],
  ]);
});

describe('a plan', () => {
  /** A project, and a way to tell whether a run would make its plan afresh. */
  async function planned(config: object = {}, files: Files = {}) {
    const { repo } = cached({}, { 'checkride.config.json': config, '../bin/.keep': '', ...files });
    repo.env.PATH = `${repo.path('../bin')}:/usr/bin:/bin`;
    const isMade = async (isUsable = true) => {
      const snapshot = await Snapshot.take(runPathsOf(repo), ioOf(repo));
      // Only a plan that is made afresh looks at the tree again.
      const log = vi.spyOn(snapshot, 'refresh');
      await planFor(snapshot, runPathsOf(repo), { ...process, ...ioOf(repo) }, () => isUsable);
      snapshot.save();
      return log.mock.calls.length > 0;
    };
    expect(await isMade()).toBe(true);
    return { repo, isMade };
  }

  test('is made afresh after any change but an edit of a source', async () => {
    const config = { extends: '../base.json', checks: { probe: { command: '../tool' } } };
    const { repo, isMade } = await planned(config, {
      '../base.json': {},
      '../tool': '#!/bin/sh\n',
      'a.config.ts': '',
    });
    repo.write({ '.gitignore': 'local.toml\n.local\nsrc/*config*\nlocal.json\n*.log\n' });
    await isMade();
    const files = ['a.config.ts', 'z.ts', 'local.toml', '.local', 'src/a-config', 'local.json', '../tool', '../bin/a'];
    const made = [];
    for (const file of ['a.ts', 'src/dev.log', ...files]) {
      repo.write({ [file]: '2' });
      if (await isMade()) made.push(file);
    }
    expect(made).toEqual(files);
    repo.write({ '../base.json': { timeout: 1 } });
    expect([await isMade(), await isMade(), await isMade(false)]).toEqual([true, false, true]);
    repo.env.MISE_ENV = 'other';
    expect(await isMade()).toBe(true);
  });

  test.each([
    [1, 1, true],
    [9, 1, false],
  ])('whose config is edited under it %i times has the timeout %i', async (edits, timeout, isStored) => {
    const configWith = (seconds: number) => ({ timeout: seconds, checks: { probe: { command: 'true' } } });
    const { repo } = cached({}, { 'checkride.config.json': configWith(0) });
    const snapshot = await Snapshot.take(runPathsOf(repo), ioOf(repo));
    const refresh = snapshot.refresh.bind(snapshot);
    let count = 0;
    vi.spyOn(snapshot, 'refresh').mockImplementation((cacheIgnore) => {
      if (count < edits) repo.write({ 'checkride.config.json': configWith((count += 1)) });
      return refresh(cacheIgnore);
    });
    const { checks } = await planFor(snapshot, runPathsOf(repo), { ...process, ...ioOf(repo) }, () => true);
    expect(checks.find(({ name }) => name === 'probe')?.timeout).toBe(timeout);
    expect(fs.existsSync(snapshot.store.directory)).toBe(isStored);
  });

  test('is not used with a tree that another cacheIgnore narrowed', async () => {
    const { repo, isMade } = await planned({ cacheIgnore: ['a', 'b'] });
    const snapshot = await Snapshot.take(runPathsOf(repo), ioOf(repo));
    await snapshot.refresh(['ab']);
    snapshot.save();
    expect([await isMade(), await isMade()]).toEqual([true, false]);
  });

  test('that was made from a source follows that too', async () => {
    const { repo, isMade } = await planned({ extends: './base.js' }, { 'base.js': '{}' });
    expect(await isMade()).toBe(false);
    repo.write({ 'a.ts': '2' });
    expect(await isMade()).toBe(true);
  });
});
