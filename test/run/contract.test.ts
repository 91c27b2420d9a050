import fs from 'node:fs';
import path from 'node:path';

import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';

import { CHECKRIDE } from '../../src/cli/checkride.ts';
import * as library from '../../src/index.ts';
import { projectWith, ran, sh } from '../support/checks.ts';
import { BIN, cleanEnv, project, REPO_ROOT } from '../support/project.ts';

const schema = (name: string) =>
  new Ajv().compile(JSON.parse(fs.readFileSync(path.join(REPO_ROOT, `schema/checkride.${name}.schema.json`), 'utf8')));

describe('exit codes and streams', () => {
  test('green is 0, with nothing on stdout and a tag at the end of each line', async () => {
    const place = projectWith({ one: sh('echo hello') }, { 'README.md': '# Hi\n' });
    const { exitCode, stdout, stderr } = await place.cli();
    expect({ exitCode, stdout }).toEqual({ exitCode: 0, stdout: '' });
    expect(stderr).toMatch(/^✓ links .*\[built-in\]$/m);
    expect(stderr).toMatch(/^✓ one .*\[custom\]$/m);
    expect(stderr).not.toContain('\u001B');
    expect(place.read('.check/one.stdout.txt')).toBe('hello\n');
  });

  test('red is 1, and shows the output and where the rest is', async () => {
    const place = projectWith({ bad: sh('echo it broke >&2; exit 3'), good: sh('true') }, { 'deep/file': '' });
    const { exitCode, stderr } = await place.cli([], { cwd: 'deep' });
    expect(exitCode).toBe(1);
    expect(stderr).toContain('bad: exited with code 3\n  it broke\n  full output: ../.check/bad.stderr.txt');
    expect(place.check('bad')).toMatchObject({
      ok: false,
      exit_code: 3,
      origin: 'custom',
      output_file: 'bad.stderr.txt',
    });
    expect(place.check('good').ok).toBe(true);
  });

  test('--json prints the summary file, which fits its schema', async () => {
    const place = projectWith({ bad: sh('false'), good: sh('true'), spell: false }).commit();
    const { stdout } = await place.cli(['--json', '--skip', 'good']);
    expect(stdout).toBe(place.read('.check/summary.json'));
    const summary = JSON.parse(stdout);
    expect(schema('summary')(summary)).toBe(true);
    expect(schema('summary')({ ...summary, ok: 'yes' })).toBe(false);
    expect(summary).toMatchObject({
      schema_version: 1,
      ok: false,
      checks_run: 1,
      run: { partial: true, skip: ['good'] },
    });
    expect(summary.git).toEqual({ head: place.git('rev-parse', 'HEAD').trim(), dirty: false });
    expect(place.check('good')).toMatchObject({ skipped: true, exit_code: null, reason: 'left out by --skip' });
    expect(place.git('status', '--porcelain')).toBe('');
  });

  test('the summary notices an edit and a commit', async () => {
    const place = projectWith({ good: sh('true') }, { file: '1' }).commit();
    await place.cli();
    await place.write({ file: '2' }).cli();
    expect(place.json('.check/summary.json').git.dirty).toBe(true);
    await place.commit().cli();
    expect(place.json('.check/summary.json').git).toEqual({
      head: place.git('rev-parse', 'HEAD').trim(),
      dirty: false,
    });
  });

  test('a run of nothing warns, and is 2 under --strict', async () => {
    const place = project({ 'package.json': {} });
    const loose = await place.cli();
    expect(loose.exitCode).toBe(0);
    expect(loose.stderr).toMatch(/warning: no check ran[^]*types: no tool detected[^]*links: no Markdown files/);
    expect(place.json('.check/summary.json')).toMatchObject({ ok: true, checks_run: 0 });
    expect((await place.cli(['--strict'])).exitCode).toBe(2);
  });

  test('in an empty directory, a run and doctor lead to init, which still creates a project', async () => {
    const place = project();
    expect((await place.cli()).stderr).toContain('"checkride init" sets up a project');
    expect((await place.cli(['doctor'])).stderr).toContain('No check would run');
    expect(JSON.parse((await place.cli(['init', '--dry-run', '--json'])).stdout).mode).toBe('new');
  });

  test("a custom check's command may come with the dependencies that are not installed", async () => {
    const manifest = { packageManager: 'pnpm@10.0.0', devDependencies: { 'some-package': '1.0.0' } };
    const place = projectWith({ mine: { command: 'its-program' } }, { 'package.json': manifest });
    expect((await place.cli()).stderr).toContain('its-program is not installed. Run: pnpm install');
  });

  test.each([
    [{}, 1],
    [{ onRequest: true }, 0],
  ])('doctor says that the review %j needs Claude Code', async (entry, exitCode) => {
    const place = projectWith({ review: { use: 'prosecheck', ...entry } });
    const bin = project({ git: '#!/bin/sh\necho git version 2.50.0\n' });
    fs.chmodSync(bin.path('git'), 0o755);
    place.env = { PATH: bin.path('.') };
    expect(await place.cli(['doctor'])).toMatchObject({
      exitCode,
      stderr: expect.stringMatching(/claude +not on PATH.*Run: npm install/),
    });
  });

  test.each([
    [['--only', 'lints'], 'Did you mean "lint"?'],
    [['--skip', 'nothing-like-it'], 'no slot, check or target'],
    [['--include', 'x:lint'], 'no slot, check or target'],
    [['--only', ''], 'needs at least one name'],
    [['--only'], 'needs a value'],
    [['--stric'], 'Did you mean "--strict"?'],
    [['--strict=no'], 'takes no value'],
    [['--concurrency', '0'], 'a whole number'],
    [['docter'], 'Did you mean "doctor"?'],
    [['lint'], 'Did you mean "checkride --only lint"?'],
    [['check'], 'Did you mean "checkride"?'],
    [['--fix'], 'Did you mean "checkride fix"?'],
    [['--only', 'lint', 'fix'], 'A command comes before the flags'],
    [['baseline', 'dif'], 'Did you mean "diff"?'],
    [['init', '-y'], 'Did you mean "--yes"?'],
    [['doctor', 'extra'], 'Unexpected argument'],
    [['--out', '.'], 'holds the project'],
    [['--config', 'absent.json'], 'not a file'],
  ])('%j is 2', async (args, message) => {
    const result = await projectWith({ good: sh('true') }).cli(args);
    expect(result).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining(message) });
  });

  test('a tool that is missing fails and names the install command', async () => {
    const place = projectWith(
      { lint: 'oxlint', spell: 'cspell', gone: { command: 'no-such-program' } },
      { 'package.json': { packageManager: 'pnpm@10.0.0', devDependencies: { oxlint: '1.0.0' } } },
    );
    expect((await place.cli()).exitCode).toBe(1);
    expect(place.check('lint')).toMatchObject({
      ok: false,
      exit_code: -1,
      reason: expect.stringContaining('Run: pnpm install'),
    });
    expect(place.check('spell').reason).toContain('pnpm add -D -E cspell');
    expect(place.check('gone').reason).toContain('no-such-program is not installed');
    const doctor = await place.cli(['doctor', '--json']);
    expect(doctor.exitCode).toBe(1);
    expect(JSON.parse(doctor.stdout).checks).toContainEqual(
      expect.objectContaining({ name: 'lint', status: 'missing', install: 'pnpm install' }),
    );
  });

  test.each(Object.keys(CHECKRIDE.commands).filter((name) => name === '' || CHECKRIDE.commands[name].summary))(
    '"%s" has help with an example',
    async (name) => {
      const { exitCode, stdout } = await project().cli([...name.split(' ').filter(Boolean), '--help']);
      expect(exitCode).toBe(0);
      expect(stdout).toMatch(/^Usage: checkride[^]*\nExample:\n {2}.*checkride/);
      expect(stdout).not.toMatch(/^.{101}/m);
    },
  );

  test('the built command prints its version, and colours only a terminal that allows it', async () => {
    const place = projectWith({ good: sh('true') });
    expect((await place.run([process.execPath, BIN, '--version'])).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
    const onTerminal = async (env: Record<string, string>) => {
      let text = '';
      await library.runChecks({
        cwd: place.dir,
        env: cleanEnv({ TERM: 'xterm', ...env }),
        stderr: { isTTY: true, write: (more) => (text += more) },
      });
      return text;
    };
    expect(await onTerminal({})).toContain('\u001B[32m✓');
    const plain = await onTerminal({ NO_COLOR: '1' });
    expect(plain).toMatch(/[⠀-⣿] good/);
    expect(plain).not.toContain('\u001B[32m');
  });
});

describe('selection and order', () => {
  const logged = (name: string, options = {}) => sh(`echo ${name} >> .check/order`, options);

  test('waves run in order, and the summary lists them so', async () => {
    const place = projectWith({
      z: logged('z'),
      s: logged('s', { order: 'single' }),
      b: logged('b', { order: 20 }),
      a: logged('a', { order: 3 }),
      m: logged('m', { order: 'middle' }),
      f: logged('f', { order: 'first' }),
    });
    await place.cli();
    expect(place.read('.check/order').split('\n').join('')).toBe('fmabsz');
    expect(ran(place).join('')).toBe('fmabsz');
  });

  test('checks of one wave overlap, up to the limit', async () => {
    const meet = (me: string, other: string) =>
      sh(`touch .check/${me}; until [ -e .check/${other} ]; do sleep 0.02; done`);
    expect((await projectWith({ a: meet('a', 'b'), b: meet('b', 'a') }).cli(['--concurrency', '2'])).exitCode).toBe(0);
    const alone = sh('mkdir .check/held && sleep 0.1 && rmdir .check/held');
    expect((await projectWith({ a: alone, b: alone, c: alone }).cli(['--concurrency', '1'])).exitCode).toBe(0);
  });

  test('the longest check starts first', async () => {
    const place = projectWith({ quick: logged('quick'), slow: sh('echo slow >> .check/order; sleep 1.5') });
    await place.cli(['--concurrency', '1']);
    await place.remove('.check/order').cli(['--concurrency', '1']);
    expect(place.read('.check/order')).toBe('slow\nquick\n');
  });

  test('--bail stops at the first failure', async () => {
    const place = projectWith({ a: sh('true'), b: sh('false'), c: sh('true') });
    expect((await place.cli(['--bail'])).exitCode).toBe(1);
    expect(ran(place)).toEqual(['a', 'b']);
    expect(place.check('c').reason).toContain('--bail');
  });

  test.each([
    [[], ['a']],
    [
      ['--include', 'slow'],
      ['a', 'slow'],
    ],
    [['--only', 'slow'], ['slow']],
    [['--all'], ['a', 'slow']],
    [['--', '--all', '--skip=a'], ['slow']],
  ])('onRequest with %j runs %j', async (args, expected) => {
    const place = projectWith({ a: sh('true'), slow: sh('true', { onRequest: true }) });
    await place.cli(args);
    expect(ran(place)).toEqual(expected);
  });

  test('detect and skipExitCode skip a check, and do not pass it', async () => {
    const place = projectWith(
      {
        absent: sh('false', { detect: ['go.sum'] }),
        present: sh('true', { detect: ['*.txt'] }),
        opts: sh('exit 7', { skipExitCode: 7 }),
      },
      { 'a.txt': '' },
    );
    expect((await place.cli()).exitCode).toBe(0);
    expect(ran(place)).toEqual(['present']);
    expect(place.json('.check/summary.json').checks_run).toBe(1);
  });

  test('--list and doctor run nothing and write nothing', async () => {
    const place = projectWith({ a: sh('touch ran', { note: 'why it is here' }), spell: false });
    const listed = await place.cli(['--list', '--json']);
    expect(JSON.parse(listed.stdout).checks).toContainEqual(expect.objectContaining({ name: 'a', action: 'run' }));
    const doctor = await place.cli(['doctor']);
    expect(doctor).toMatchObject({ exitCode: 0, stdout: '' });
    expect(doctor.stderr).toMatch(/spell +disabled in the config[^]*why it is here/);
    expect(fs.readdirSync(place.dir)).toEqual(['checkride.config.json']);
  });
});

describe('artifacts', () => {
  test('none of an earlier run is left, and the digest means red', async () => {
    const place = projectWith({ a: sh("echo '```'; false"), b: sh('echo b') });
    const red = await place.cli(['--digest']);
    expect(place.read('.check/digest.md')).toContain('````text\nexited with code 1\n```\n````');
    expect(red.stderr).toContain(place.read('.check/digest.md'));
    await place.write({ 'checkride.config.json': { checks: { c: sh('true') } } }).cli(['--digest']);
    expect(fs.readdirSync(place.path('.check')).toSorted()).toEqual([
      '.gitignore',
      '.state',
      'c.stdout.txt',
      'summary.json',
    ]);
  });

  test("a run that cannot start does not leave the last run's green", async () => {
    const place = projectWith({ a: sh('true') });
    await place.cli();
    expect((await place.write({ 'checkride.config.json': '{' }).cli()).exitCode).toBe(2);
    expect(place.has('.check/summary.json')).toBe(false);
  });

  test('the digest stays within 8 kB and names every failure it can', async () => {
    const noisy = sh('yes "a line of output that goes on for quite a while, and then some more" | head -200; false');
    const place = projectWith(Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`noisy-${index}`, noisy])));
    await place.cli(['--digest']);
    const digest = place.read('.check/digest.md');
    expect(Buffer.byteLength(digest)).toBeLessThanOrEqual(8000);
    expect(digest.match(/^## /gm)).toHaveLength(12);
  });
});

describe('the library', () => {
  const quiet = { stderr: { write: () => {} }, env: cleanEnv() };

  test('gives the summary and the exit code', async () => {
    const place = projectWith({ a: sh('false') });
    const result = await library.runChecks({ ...quiet, cwd: place.dir });
    expect(result).toStrictEqual({ exitCode: 1, summary: place.json('.check/summary.json') });
  });

  test('reports misuse as 2, and does not throw', async () => {
    const result = await library.runChecks({ ...quiet, cwd: project().dir, only: ['lints'] });
    expect(result).toEqual({ exitCode: 2, error: expect.stringContaining('"lints"') });
  });

  test('has a function for every listed command', () => {
    const names = Object.keys(CHECKRIDE.commands).filter((name) => CHECKRIDE.commands[name].summary);
    const functions = names.map(
      (name) => `run${name.replaceAll(/(?:^|[ -])(.)/g, (_, letter) => letter.toUpperCase())}`,
    );
    expect(Object.keys(library)).toEqual(expect.arrayContaining(functions));
  });

  test('the config schema accepts a config and refuses an unknown key', () => {
    expect(schema('config')({ checks: { lint: 'oxlint', spell: false, a: sh('true') } })).toBe(true);
    expect(schema('config')({ check: {} })).toBe(false);
  });
});
