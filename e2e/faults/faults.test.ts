import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';

import { execa } from 'execa';
import { globbySync } from 'globby';
import { beforeAll, describe, expect, test } from 'vitest';

import { cleanEnv, type Project, tempDir } from '../../test/support/project.ts';
import {
  commandOf,
  copyOf,
  expectFinished,
  expectNoStackTrace,
  expectWhole,
  filesOf,
  fractions,
  prepare,
  type Prepared,
  rounds,
  SUBJECTS,
} from './subjects.ts';

const LONG = { timeout: 7_200_000 };

const canMount = (await execa('unshare', ['--map-root-user', '--mount', 'true'], { reject: false })).exitCode === 0;

// Root writes where it likes, so the command runs as an ordinary user who owns the files.
const WITHOUT_PRIVILEGES = ['unshare', '--map-user=1000', '--map-group=1000'];
const WRITTEN_DIRECTORIES = { onlyDirectories: true, dot: true, ignore: ['.git', '*.lock', '**/*.lock'] };

function expireLocks(place: Project) {
  for (const lock of ['.check/.state/run.lock', '.checkride-staging.lock'])
    if (place.has(lock)) fs.utimesSync(place.path(lock), 0, 0);
}

function start(place: Project, args: string[], wrapper: string[] = []) {
  const [program, ...rest] = [...wrapper, ...commandOf(args)];
  return execa(program, rest, { cwd: place.dir, env: cleanEnv(), extendEnv: false, reject: false, stdin: 'ignore' });
}

/** Resolves when the command starts to write project files, which is where a kill is most likely to hurt. */
function firstWrite(place: Project, ended: Promise<unknown>) {
  const { promise, resolve } = Promise.withResolvers();
  const watcher = fs.watch(place.dir, (_, name) => name === '.checkride-staging' && resolve(undefined));
  return Promise.race([promise, ended]).finally(() => watcher.close());
}

/** Runs the command on a small disk of its own: once under the fault, and once more after `mend`. */
async function onOwnDisk({ start: source, args }: Prepared, fault: string, mend: string) {
  const [disk, results] = [tempDir('disk'), tempDir('results')];
  const script = `
    disk=$1 results=$2; shift 2
    mount -t tmpfs -o size=16m none "$disk" && cp -a . "$disk/project" && cd "$disk/project" || exit 9
    ${fault}
    "$@" 2> "$results/stderr"; echo $? > "$results/status"
    cp -a . "$results/faulted"
    ${mend}
    "$@"; status=$?
    cp -a . "$results/mended"; exit $status`;
  const second = await source.run([
    'unshare',
    '--map-root-user',
    '--mount',
    'sh',
    '-c',
    script,
    'sh',
    disk,
    results,
    ...commandOf(args),
  ]);
  const read = (name: string) => fs.readFileSync(`${results}/${name}`, 'utf8');
  return { first: { exitCode: Number(read('status')), stderr: read('stderr') }, second, results };
}

describe.each(Object.keys(SUBJECTS))('%s', (name) => {
  let prepared: Prepared;
  beforeAll(async () => {
    prepared = await prepare(name);
  });

  test('killed at any moment leaves every file whole, and then succeeds', LONG, async () => {
    for (const [round, fraction] of (await fractions(1)).entries()) {
      const place = copyOf(prepared.start);
      const child = start(place, prepared.args);
      if (round % 3 > 0) await firstWrite(place, child);
      await sleep(fraction * (round % 3 > 0 ? [4, 40][round % 2] : prepared.durationMs));
      child.kill('SIGKILL');
      await child;
      expectWhole(place.dir, prepared);

      // A killed run's lock is free after ten seconds. The first round waits for that.
      if (round > 0) expireLocks(place);
      const again = await place.run(commandOf(prepared.args));
      expect(again.exitCode, `round ${round}: ${again.stderr}`).toBe(0);
      expectFinished(place.dir, prepared);
      place.remove('.');
    }
  });

  test.skipIf(!canMount)('on a full disk says so and loses nothing', LONG, async () => {
    for (const fraction of await fractions(2)) {
      const spare = Math.round(fraction ** 2 * (name === 'init' || name === 'upgrade' ? 1000 : 400));
      const fill = `head -c ${spare}k /dev/zero > ../spare; cat /dev/zero > ../filler 2> /dev/null; rm ../spare`;
      const { first, second, results } = await onOwnDisk(prepared, fill, 'rm ../filler');
      expectNoStackTrace(first.stderr);
      expectWhole(`${results}/faulted`, prepared);
      const refused = [2, expect.stringContaining('disk is full')];
      expect([first.exitCode, first.exitCode === 0 || first.stderr], `${spare} kB`).toEqual(
        first.exitCode === 0 ? [0, true] : refused,
      );
      expect(second.exitCode, `${spare} kB: ${second.stderr}`).toBe(0);
      expectFinished(`${results}/mended`, prepared);
      fs.rmSync(results, { recursive: true });
    }
  });

  test.skipIf(!canMount)('on a read-only disk says so and changes nothing', async () => {
    const { first, second, results } = await onOwnDisk(
      prepared,
      'mount -o remount,ro none "$disk"',
      'mount -o remount,rw none "$disk"',
    );
    expect(first).toEqual({ exitCode: 2, stderr: expect.stringContaining('read-only') });
    expect(filesOf(`${results}/faulted`)).toEqual(prepared.before);
    expect(second.exitCode).toBe(0);
  });

  test.skipIf(!canMount)('with a directory made read-only at any moment loses nothing', LONG, async () => {
    const choices = await fractions(4, 2);
    for (const [round, fraction] of (await fractions(5, 2)).entries()) {
      const place = copyOf(prepared.start);
      const child = start(place, prepared.args, WITHOUT_PRIVILEGES);
      if (round % 3 > 0) await firstWrite(place, child);
      if (round % 3 > 1) await sleep(fraction * 20);
      const directories = ['.', ...globbySync('**', { cwd: place.dir, ...WRITTEN_DIRECTORIES }).toSorted()];
      const chosen = directories[Math.floor(choices[round] * 0.999 * directories.length)];
      await execa('chmod', ['a-w', place.path(chosen)], { reject: false });
      const { exitCode, stderr } = await child;
      await execa('chmod', ['-R', 'u+w', place.dir]);

      const label = `round ${round}, ${chosen}: ${stderr}`;
      expectNoStackTrace(stderr);
      expectWhole(place.dir, prepared);
      expect(exitCode === 0 || (exitCode === 2 && stderr.includes('Permission was denied')), label).toBe(true);
      const isUntouched = isDeepStrictEqual(filesOf(place.dir), prepared.before);
      expect(isUntouched || !stderr.includes('Nothing was written'), label).toBe(true);
      expireLocks(place);
      const again = await place.run(commandOf(prepared.args));
      expect(again.exitCode, `${label}${again.stderr}`).toBe(0);
      expectFinished(place.dir, prepared);
      place.remove('.');
    }
  });

  test('with its output closed at any moment still finishes', LONG, async () => {
    for (const fraction of await fractions(3, 1)) {
      const place = copyOf(prepared.start);
      const child = start(place, prepared.args);
      await sleep(fraction * prepared.durationMs);
      child.stdout.destroy();
      child.stderr.destroy();
      expect((await child).exitCode).toBe(0);
      expectFinished(place.dir, prepared);
      place.remove('.');
    }
  });

  test('eight times at once ends as once does', LONG, async () => {
    for (let round = 0; round < rounds(1); round += 1) {
      const place = copyOf(prepared.start);
      const results = await Promise.all(Array.from({ length: 8 }, () => start(place, prepared.args)));
      expectNoStackTrace(results.map(({ stderr }) => stderr).join('\n'));
      expectWhole(place.dir, prepared);
      expect((await place.run(commandOf(prepared.args))).exitCode).toBe(0);
      expectFinished(place.dir, prepared);
      place.remove('.');
    }
  });
});
