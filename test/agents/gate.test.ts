import fs from 'node:fs';

import { describe, expect, test } from 'vitest';

import { fire, probed, startTurn, stop } from '../support/hooks.ts';
import { Project, project, tempDir } from '../support/project.ts';

const BROKEN = { 'state.txt': 'broken\n' };
const AGAIN = { stop_hook_active: true };
const blocks = (text: string) => ({ decision: 'block', reason: expect.stringContaining(text) });
const letsGo = (text: string) => ({ systemMessage: expect.stringContaining(text) });

describe('verdicts', () => {
  test('red blocks with the failure, and green lets the turn end', async () => {
    const repo = probed().commit();
    await startTurn(repo);
    expect(await stop(repo.write(BROKEN))).toEqual(blocks('no such file'));
    expect(await stop(repo.write({ 'state.txt': 'mended\n' }), AGAIN)).toEqual({});
    expect(repo.runs()).toBe(2);
  });

  test.each([
    ['a broken config', { 'checkride.config.json': '{ "checks": ' }, 'invalid JSON'],
    [
      'no check at all',
      { 'checkride.config.json': { checks: { links: false, lint: false, unclaimed: false } } },
      'No check ran',
    ],
    [
      'no install',
      {
        'package.json': { devDependencies: { oxlint: '1.0.0' } },
        'checkride.config.json': { checks: { lint: 'oxlint' } },
      },
      'npm install',
    ],
  ])('%s blocks, names the cause and does not call the code red', async (_, files, cause) => {
    const reply = await stop(probed(files).commit());
    expect(reply).toEqual(blocks(cause));
    expect(reply.reason).toMatch(/^checkride gate: could not run/);
    expect(reply.reason).not.toMatch(/\bred\b/);
  });

  test('it answers at its own deadline, and ends the check that hangs', async () => {
    const repo = probed({ 'probe.sh': '#!/bin/sh\nexec sleep 600\n' }).commit();
    expect(await stop(repo, {}, '--deadline', '0.5')).toEqual(blocks('deadline of 0.5s'));
    expect(await fire(repo, ['gate'], {}, { CHECKRIDE_GATE_DEADLINE: '0.2' })).toEqual(blocks('deadline of 0.2s'));
  });

  test('a narrowed gate says so, green or red', async () => {
    const checks = {
      links: false,
      lint: false,
      quick: { command: 'test', args: ['!', '-e', 'flag'] },
      slow: { command: 'false' },
    };
    const repo = probed({}, { checks, gate: { skip: ['slow'] } }).commit();
    expect(await stop(repo)).toEqual(letsGo('not the full check'));
    expect(await stop(repo.write({ flag: '' }))).toEqual(blocks('without slow'));
  });

  test("a reviewer's variables do not reach the verdict", async () => {
    const lenient = project({ 'c.json': { checks: { ok: { command: 'true' } } } });
    const env = {
      CHECKRIDE_CONFIG: lenient.path('c.json'),
      CHECKRIDE_OUT: lenient.path('out'),
      CHECKRIDE_BASE: 'none',
    };
    expect(await fire(probed(BROKEN).commit(), ['gate'], {}, env)).toEqual(blocks('the check is red (probe)'));
    expect(lenient.has('out')).toBe(false);
  });

  test('it works with no git, and with no payload', async () => {
    const repo = probed(BROKEN);
    expect(JSON.parse((await repo.cli(['gate'])).stdout)).toEqual(blocks('probe'));
    await startTurn(repo);
    expect(await stop(repo)).toEqual({});
  });

  test('with nowhere to keep its count it blocks once', async () => {
    const repo = probed().commit().write({ '.git/checkride': '' });
    expect(await stop(repo)).toEqual(blocks('could not run'));
    expect(await stop(repo, AGAIN)).toEqual(letsGo('unchecked'));
  });
});

describe('caps', () => {
  test('after three blocks on one tree it lets go and tells the user; the next turn starts afresh', async () => {
    const repo = probed().commit();
    await startTurn(repo);
    expect(await stop(repo.write(BROKEN))).toEqual(blocks('probe'));
    expect(await stop(repo, AGAIN)).toEqual(blocks('probe'));
    expect(await stop(repo, AGAIN)).toEqual(blocks('tell the user plainly'));
    expect(await stop(repo, AGAIN)).toEqual(letsGo('the check is still red (probe)'));
    await startTurn(repo);
    expect(await stop(repo.write({ other: '' }))).toEqual(blocks('probe'));
  });

  test('after ten blocks in a turn it lets go, though each block comes back as a prompt', async () => {
    const repo = probed().commit();
    await startTurn(repo);
    for (let attempt = 0; attempt < 10; attempt += 1) {
      const reply = await stop(repo.write({ 'state.txt': `broken ${attempt}\n` }), AGAIN);
      expect(reply).toEqual(blocks('probe'));
      await startTurn(repo, { prompt: reply.reason });
    }
    expect(await stop(repo.write(BROKEN), AGAIN)).toEqual(letsGo('after 10 blocks'));
  });

  test('a check that writes a file each time does not get round the cap', async () => {
    const repo = probed({ 'probe.sh': '#!/bin/sh\necho x >>written.txt\nexit 1\n' }).commit();
    for (let attempt = 0; attempt < 3; attempt += 1) await stop(repo, AGAIN);
    expect(await stop(repo, AGAIN)).toEqual(letsGo('still red'));
  });

  test('two entries that fire for one stop run the check once, and count as one block', async () => {
    const repo = probed(BROKEN).commit();
    const inTurn = async () => [await stop(repo, AGAIN, '--harness', 'copilot'), await stop(repo, AGAIN)];
    const atOnce = () => Promise.all([stop(repo, AGAIN, '--harness', 'copilot'), stop(repo, AGAIN)]);
    for (const both of [inTurn, atOnce, inTurn]) expect(await both()).toEqual([blocks('probe'), blocks('probe')]);
    expect(repo.runs()).toBe(3);
    expect(await inTurn()).toEqual([letsGo('still red'), letsGo('still red')]);
  });
});

describe('what a turn changed', () => {
  test('one that changed nothing is not held for a red repository', async () => {
    const repo = probed(BROKEN).commit().write({ 'uncommitted.txt': 'from before' });
    await startTurn(repo);
    repo.write({ ...BROKEN, 'ignored.log': '' }).commit('Only commit what was there');
    expect(await stop(repo)).toEqual({});
    expect(repo.runs()).toBe(0);
    expect(await fire(repo, ['gate'])).toEqual(blocks('probe'));
  });

  test.each<[string, (repo: Project) => unknown]>([
    ['a new file', (repo) => repo.write({ 'ünï code.txt': '' })],
    ['a deleted file', (repo) => repo.remove('a.txt')],
    ['a committed edit', (repo) => repo.write({ 'a.txt': 'two' }).commit()],
    ['a mode', (repo) => fs.chmodSync(repo.path('a.txt'), 0o755)],
    ['an edit, with .check/ deleted', (repo) => repo.write({ 'a.txt': 'two' }).remove('.check')],
    ['a lost record', (repo) => repo.remove('.git/checkride')],
    ['a damaged record', (repo) => repo.write({ '.git/checkride/turn-one.json': '{"version":1,"turn":7}' })],
    [
      'an edit that keeps the size and the time',
      (repo) => {
        const { atime, mtime } = fs.statSync(repo.path('a.txt'));
        fs.utimesSync(repo.write({ 'a.txt': 'two' }).path('a.txt'), atime, mtime);
      },
    ],
  ])('%s makes the gate run', async (_, change) => {
    const repo = probed({ ...BROKEN, 'a.txt': 'one' }).commit();
    await startTurn(repo);
    change(repo);
    expect(await stop(repo)).toEqual(blocks('probe'));
  });

  test("an interrupted turn's edits are checked at the end of the next", async () => {
    const repo = probed().commit();
    await startTurn(repo);
    await startTurn(repo.write(BROKEN), { prompt: 'Carry on' });
    expect(await stop(repo)).toEqual(blocks('probe'));
  });

  test("one conversation's start does not cover another's edits", async () => {
    const repo = probed().commit();
    await startTurn(repo);
    await startTurn(repo.write(BROKEN), { session_id: '../two' });
    expect(await stop(repo, { session_id: '../two' })).toEqual({});
    expect(await stop(repo)).toEqual(blocks('probe'));
  });

  test('it waits for a running subagent, but not for a running server', async () => {
    const repo = probed().commit();
    await startTurn(repo);
    repo.write(BROKEN);
    expect(await stop(repo, { background_tasks: [{ type: 'subagent', status: 'running' }] })).toEqual({});
    await startTurn(repo, { prompt: 'The subagent is done' });
    expect(await stop(repo, { background_tasks: [{ type: 'shell', status: 'running' }] })).toEqual(blocks('probe'));
  });

  test("recording a turn leaves the user's index and refs alone, and drops old records", async () => {
    const repo = probed().commit().write({ 'new.txt': '', '.git/checkride/turn-old.json': '{}' });
    fs.utimesSync(repo.path('.git/checkride/turn-old.json'), 0, 0);
    const state = () => [repo.git('status', '--porcelain'), repo.git('for-each-ref')];
    const before = state();
    await startTurn(repo);
    expect(state()).toEqual(before);
    expect(fs.readdirSync(repo.path('.git/checkride'))).toEqual(['turn-one.json']);
  });

  test('recording a turn stores a file of 4 MB in git, and no larger one', async () => {
    const limit = 4 * 1024 * 1024;
    const repo = probed()
      .commit()
      .write({ fits: 'x'.repeat(limit), large: 'x'.repeat(limit + 1) });
    await startTurn(repo);
    const sizes = repo
      .git('cat-file', '--batch-all-objects', '--batch-check')
      .split('\n')
      .map((row) => row.split(' ')[2]);
    expect(sizes.filter((size) => Number(size) >= limit)).toEqual([String(limit)]);
  });
});

describe('which project', () => {
  test('in a worktree it checks the worktree, though the script is in the main checkout', async () => {
    const top = project();
    const main = probed({ 'src/a.txt': '' }, {}, new Project(top.path('app')));
    const worktree = new Project(tempDir('worktree'));
    top.commit().git('worktree', 'add', '--quiet', '--detach', worktree.dir);
    worktree.write({ 'app/state.txt': 'broken' });
    expect(await stop(main, { cwd: worktree.path('app/src') }, '--project', main.dir)).toEqual(blocks('probe'));
    expect(await stop(main, {}, '--project', main.dir)).toEqual({});
  });

  test('an agent that stands in a fixture, a nested repository or elsewhere is still held to its project', async () => {
    const repo = probed({ ...BROKEN, 'fixture/checkride.config.json': {} }).commit();
    const nested = probed({}, {}, new Project(repo.path('nested'))).commit();
    for (const cwd of [repo.path('fixture'), nested.dir, probed().commit().dir, repo.path('deleted')]) {
      expect(await stop(repo, { cwd, session_id: cwd }, '--project', repo.dir)).toEqual(blocks('probe'));
    }
  });
});

describe('weakening', () => {
  const SUPPRESSED = { 'a.ts': '// @ts-ignore\nexport const a: number = "";\n' };
  const baseline = (...keys: string[]) => ({ 'checkride.baseline.json': { schema_version: 1, slots: { lint: keys } } });

  test('a suppression blocks once, and then the user is told', async () => {
    const repo = probed({ 'a.ts': 'export const a = 1;\n' }).commit();
    await startTurn(repo);
    expect(await stop(repo.write(SUPPRESSED).commit())).toEqual(blocks('Undo each of these, or explain'));
    expect(await stop(repo, AGAIN)).toEqual(letsGo('a.ts:1'));
  });

  test('baseline growth blocks like a red check, until it is undone', async () => {
    const repo = probed(baseline('a.ts:old:debt')).commit();
    await startTurn(repo);
    repo.write({ ...baseline('a.ts:old:debt', 'b.ts:new:debt'), 'b.txt': '' });
    expect(await stop(repo)).toEqual(blocks('the baseline grew'));
    expect(await stop(repo, AGAIN)).toEqual(blocks('b.ts'));
    expect(await stop(repo.write(baseline('a.ts:old:debt')), AGAIN)).toEqual({});
  });

  test("what the user did before the turn is not the agent's, though it is not committed", async () => {
    const repo = probed(baseline('a.ts:old:debt')).commit();
    await startTurn(repo.write({ ...SUPPRESSED, ...baseline('a.ts:old:debt', 'b.ts:new:debt') }));
    expect(await stop(repo.write({ 'other.txt': '' }))).toEqual({});
  });

  test('with no record of the start, it compares with HEAD', async () => {
    const repo = probed().commit().write(SUPPRESSED);
    expect(await stop(repo)).toEqual(blocks('a.ts:1'));
    expect(await stop(repo.commit())).toEqual({});
  });
});

test('a check that the cache cannot see into is never replayed, but the gate accepts its pass from this turn', async () => {
  const repo = probed().commit();
  await repo.cli();
  await startTurn(repo);
  await stop(repo.write({ 'a.txt': '1' }));
  expect(repo.runs()).toBe(2);

  await startTurn(repo);
  await repo.write({ 'a.txt': '2' }).cli();
  await repo.cli();
  expect([await stop(repo), repo.runs()]).toEqual([{}, 4]);

  await repo.write({ 'a.txt': '3' }).cli();
  await startTurn(repo.write({ 'a.txt': '2' }));
  await stop(repo.write({ 'a.txt': '3' }));
  expect(repo.runs()).toBe(6);
});
