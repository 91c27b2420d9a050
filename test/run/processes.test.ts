import { once } from 'node:events';
import fs from 'node:fs';

import { execa } from 'execa';
import { expect, test } from 'vitest';

import { projectWith, sh, toolProject, until } from '../support/checks.ts';
import { BIN, cleanEnv, type Project } from '../support/project.ts';

/** A killed process that nobody has reaped yet still has its id. */
async function isAlive(pid: string) {
  const { stdout } = await execa('ps', ['-o', 'stat=', '-p', pid.trim()], { reject: false });
  return stdout.trim() !== '' && !stdout.includes('Z');
}

const start = (place: Project, args: string[] = []) =>
  execa(process.execPath, [BIN, ...args], { cwd: place.dir, env: cleanEnv(), extendEnv: false, reject: false });

const STUBBORN = `sh -c 'trap "" TERM; echo $$ > .check/pid; while :; do sleep 0.1; done' & wait`;

test('a timeout ends a grandchild that ignores SIGTERM and holds the output', async () => {
  const place = projectWith({ hang: sh(STUBBORN, { timeout: 2 }) });
  expect((await place.cli()).exitCode).toBe(1);
  expect(place.check('hang')).toMatchObject({ ok: false, exit_code: -1, reason: 'timed out after 2s' });
  expect(await isAlive(place.read('.check/pid'))).toBe(false);
});

test("a check's timeout beats the config's, and 0 lifts it", async () => {
  const place = projectWith({ capped: sh('sleep 30'), free: sh('sleep 0.5', { timeout: 0 }) }, {}, { timeout: 0.2 });
  await place.cli();
  expect([place.check('capped').ok, place.check('free').ok]).toEqual([false, true]);
});

test('Ctrl-C ends every descendant, even one in its own session, and is 130', async () => {
  const detach = `const { pid } = require('child_process').spawn('sleep', ['600'], { detached: true }); require('fs').writeFileSync('.check/detached', String(pid))`;
  const place = projectWith({
    done: sh('echo whole', { order: 'first' }),
    hang: sh(STUBBORN),
    away: { command: 'node', args: ['-e', detach] },
  });
  const child = start(place);
  await until(() => ['.check/pid', '.check/detached'].every((file) => place.has(file) && place.read(file) !== ''));
  child.kill('SIGINT');
  const { exitCode, stderr } = await child;
  expect({ exitCode, last: stderr.split('\n').at(-1) }).toEqual({ exitCode: 130, last: 'checkride: interrupted' });
  expect([await isAlive(place.read('.check/pid')), await isAlive(place.read('.check/detached'))]).toEqual([
    false,
    false,
  ]);
  expect(place.read('.check/done.stdout.txt')).toBe('whole\n');
  expect([place.has('.check/summary.json'), place.has('.check/hang.stdout.txt')]).toEqual([false, false]);
});

test('SIGKILL ends the tools too, and leaves no lock to wait for', async () => {
  const place = projectWith({ hang: sh(`[ -f .check/pid ] || { ${STUBBORN}; }`) });
  const child = start(place);
  await until(() => place.has('.check/pid') && place.read('.check/pid') !== '');
  child.kill('SIGKILL');
  await child;
  await expect.poll(() => isAlive(place.read('.check/pid')), { timeout: 60_000 }).toBe(false);
  const { exitCode, stderr } = await place.cli();
  expect([exitCode, stderr]).toEqual([0, expect.not.stringContaining('Waiting')]);
});

test('a suspended run keeps its lock, however old that gets', async () => {
  const place = projectWith({
    slow: sh('echo whole; touch .check/started; until [ -f .check/go ]; do sleep 0.05; done'),
  });
  const first = start(place);
  await until(() => place.has('.check/started'));
  first.kill('SIGSTOP');
  const anHourAgo = new Date(Date.now() - 3_600_000);
  fs.utimesSync(place.path('.check/.state/run.lock'), anHourAgo, anHourAgo);
  const second = start(place);
  const [said] = await once(second.stderr, 'data');
  place.write({ '.check/go': '' });
  first.kill('SIGCONT');
  expect(String(said)).toContain('Waiting for another');
  expect([(await first).exitCode, (await second).exitCode]).toEqual([0, 0]);
  expect(place.read('.check/slow.stdout.txt')).toBe('whole\n');
});

test('a named pipe among the sources fails an analyser at once, unless git ignores it', async () => {
  const place = toolProject({ 'logs/.keep': '' });
  await execa('mkfifo', [place.path('src/p.ts'), place.path('logs/p.ts')]);
  expect(await place.cli(['--only', 'dead'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('src/p.ts is a named pipe'),
  });
  expect((await place.remove('src/p.ts').cli(['--only', 'dead'])).exitCode).toBe(0);
});

test('a tool that a signal kills is red', async () => {
  const place = projectWith({ killed: sh('kill -9 $$') });
  expect((await place.cli()).exitCode).toBe(1);
  expect(place.check('killed')).toMatchObject({ exit_code: -1, reason: 'sh was killed by SIGKILL' });
});

test('a tool that reads stdin, prints invalid UTF-8 or leaves a child behind gets its verdict', async () => {
  const place = projectWith({
    reads: sh('cat'),
    bytes: sh(String.raw`printf '\377\376\033[2J'; false`),
    leaves: sh('sleep 600 & echo $! > .check/pid'),
  });
  const { stderr } = await place.cli();
  expect(['reads', 'bytes', 'leaves'].map((name) => place.check(name).ok)).toEqual([true, false, true]);
  expect(stderr).not.toContain('\u001B');
  expect(await isAlive(place.read('.check/pid'))).toBe(false);
});

test('eight runs at once take turns', async () => {
  const place = projectWith({ alone: sh('mkdir .check/held && echo whole && rmdir .check/held') });
  const results = await Promise.all(Array.from({ length: 8 }, () => start(place, ['--json'])));
  expect(results.map(({ exitCode, stdout }) => [exitCode, JSON.parse(stdout).checks_run])).toEqual(
    Array.from({ length: 8 }, () => [0, 1]),
  );
  expect(place.read('.check/alone.stdout.txt')).toBe('whole\n');
});

test.for(['.check', 'results'])(
  'first runs that all find no output directory each give the verdict (%s)',
  async (out) => {
    const place = projectWith({ quick: sh('echo done') });
    // In one process, every run looks for the directory before any of them makes it.
    const results = await Promise.all(Array.from({ length: 8 }, () => place.cli(['--out', out])));
    expect(results.map(({ exitCode }) => exitCode)).toEqual(Array.from({ length: 8 }, () => 0));
  },
);

test('a check that starts checkride in the same project fails, and does not wait for ever', async () => {
  const place = projectWith({ again: { command: 'node', args: [BIN] } });
  expect((await place.cli()).stderr).toContain('would never end');
});

test('a closed stdout or stderr does not change the verdict', async () => {
  const place = projectWith({ slow: sh('sleep 0.2; false') });
  const child = start(place, ['--json']);
  child.stdout.destroy();
  child.stderr.destroy();
  expect((await child).exitCode).toBe(1);
  expect(place.check('slow').ok).toBe(false);
});
