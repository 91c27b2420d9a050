import fs from 'node:fs';

import { describe, expect, test } from 'vitest';

import { project, tempDir } from '../support/project.ts';
import { branched, CONFIG, Repo } from '../support/prosecheck.ts';

const LAST_RUN = '.prosecheck/last-user-run';
const FILES = {
  'a/RULES.md': '# A\n',
  'a/x': '1\n',
  'a/old': '1\n',
  'b/RULES.md': '# B\n',
  'b/x': '1\n',
  'c/RULES.md': '# C\n',
};
const edited = () => branched(FILES).write({ 'a/x': '2\n', 'b/x': '2\n' });

function cloneOf(origin: Repo, ...flags: string[]) {
  const clone = new Repo(tempDir());
  clone.git('clone', '--quiet', ...flags, `file://${origin.dir}`, '.');
  return clone.write({ '.prosecheck/config.local.json': { baseBranch: 'main' } });
}

describe('a pass', () => {
  test('is reused, also once committed, until its scope, text, model or base changes', async () => {
    const made = edited().write({ 'a/new': '' });
    fs.symlinkSync('x', made.path('a/link'));
    expect(await made.judged()).toEqual(['a', 'b']);
    const { report } = await made.commit().lint();
    expect([made.takeCalls(), report.cached.length, report.results.length]).toEqual([[], 2, 2]);

    expect(await made.write({ 'a/x': '3\n' }).judged()).toEqual(['a']);
    expect(await made.remove('a/old').judged()).toEqual(['a']);
    fs.chmodSync(made.path('a/new'), 0o755);
    expect(await made.judged()).toEqual(['a']);
    expect(await made.write({ 'b/RULES.md': '# B\nMore\n' }).judged()).toEqual(['b']);
    expect(await made.write({ [CONFIG]: { claudeCode: { defaultModel: 'opus' } } }).judged()).toEqual(['a', 'b']);
    expect(await made.judged(['--ref', 'HEAD'])).toEqual(['a', 'b']);
    expect(await made.judged(['--ref', 'HEAD', '--last-run-read', '0'])).toEqual(['a', 'b']);
  });

  test.each<[string, object, Record<string, string>, Record<string, string>]>([
    ['Read', { file_path: 'c/x' }, { 'c/y': '' }, { 'c/x': '' }],
    ['Grep', { pattern: 'x', path: 'c' }, { 'd/y': '' }, { 'c/y': '' }],
    ['Glob', { pattern: '**/*' }, { z: '2' }, { 'd/y': '' }],
    ['Agent', {}, {}, { z: '2' }],
  ])(
    'is judged again after a change outside its scope that the judge saw with %s',
    async (name, input, unseen, seen) => {
      const events = [{ type: 'assistant', message: { content: [{ type: 'tool_use', id: 'call', name, input }] } }];
      const made = branched({ ...FILES, z: '1' })
        .write({ 'a/x': '2\n' })
        .script({ events });
      const recorded = ['--last-run-read', '1', '--last-run-write', '1'];
      const hashCheck = async () => (await made.lint(['--hash-check'])).exitCode;
      expect(await made.judged(recorded)).toEqual(['a']);
      expect(await made.write(unseen).judged([...recorded, '--rules', 'A'])).toEqual([]);
      await made.judged(recorded);
      expect(await hashCheck()).toBe(0);
      expect((await made.write(seen).lint(['--hash-check', '--rules', 'A'])).exitCode).toBe(1);
      expect(await made.judged([...recorded, '--rules', 'A'])).toEqual(['a']);
    },
  );

  test('is judged again after an edit inside a submodule', async () => {
    const made = edited();
    made.git('clone', '--quiet', project({ y: '1\n' }).commit().dir, 'a/inner');
    expect(await made.commit().judged()).toEqual(['a', 'b']);
    expect(await made.judged()).toEqual([]);
    expect(await made.write({ 'a/inner/y': '2\n' }).judged()).toEqual(['a']);
  });

  test('is judged again when its file is damaged, and also when the file cannot be replaced', async () => {
    const made = edited();
    await made.judged();
    const files = fs.readdirSync(made.path('.git/prosecheck/passes')).map((name) => `.git/prosecheck/passes/${name}`);
    for (const file of files) made.write({ [file]: { ...made.json(file), headline: 7 } });
    expect(await made.judged()).toEqual(['a', 'b']);
    expect(await made.judged()).toEqual([]);
    for (const file of files) made.remove(file).write({ [`${file}/in-the-way`]: '' });
    expect(await made.judged()).toEqual(['a', 'b']);
    expect((await made.prosecheck(['lint'])).exitCode).toBe(0);
  });

  test('is the only verdict that is reused, and a later failure withdraws it', async () => {
    const made = edited();
    await made.judged();
    made.script({ answers: { a: { status: 'warn' }, b: { status: 'fail' } } });
    await made.judged(['--last-run-read=0']);
    expect(await made.judged()).toEqual(['a', 'b']);
  });

  test('is not kept when its scope changed during the run', async () => {
    const made = edited().script({ edit: { 'a/x': 'during' } });
    expect((await made.lint(['--last-run-write', '1'])).stderr).toContain('1 rule will be judged again');
    made.takeCalls();
    made.script({}).write({ 'a/x': '2\n' });
    expect((await made.lint(['--hash-check'])).exitCode).toBe(1);
    expect(await made.judged()).toEqual(['a']);
  });

  test("is not outdated by the run's own report", async () => {
    const made = branched({}).write({ 'RULES.md': '# A\n' });
    expect(await made.judged(['--output', 'report.json'])).toEqual(['a']);
    expect(await made.judged(['--output', 'report.json'])).toEqual([]);
  });

  test('is outdated by an edit in a nested repository', async () => {
    const made = branched({ 'RULES.md': '# A\n' });
    const inner = new Repo(made.path('inner')).write({ x: '1' }).commit();
    await made.judged();
    inner.write({ x: '2' });
    expect(await made.judged()).toEqual(['a']);
  });
});

describe('the last-run file', () => {
  test('survives being committed and cloned, and no later change in a scope', async () => {
    const made = edited();
    await made.lint(['--last-run-write', '1']);
    const clone = cloneOf(made.commit(), '--depth=1', '--config', 'core.autocrlf=true');
    clone.bin.remove('claude');
    expect(clone.read('a/x')).toBe('2\r\n');
    expect((await clone.write({ 'outside.txt': '' }).lint(['--hash-check'])).exitCode).toBe(0);

    const { exitCode, report } = await clone
      .write({ 'c/new': '', 'a/RULES.md': '# A\nMore\n' })
      .commit()
      .lint(['--hash-check']);
    expect([exitCode, report.results.map(({ status }) => status)]).toEqual([1, ['fail', 'pass', 'fail']]);
  });

  test('vouches for no rule that failed, was dropped or was left out', async () => {
    const made = edited().script({ answers: { a: { status: 'fail' }, b: 'skip' } });
    await made.lint(['--last-run-write', '--rules', 'a,b']);
    expect(made.json(LAST_RUN)).toEqual({ schemaVersion: 1, rules: {} });
    await made.script({ answers: { a: { status: 'warn' } } }).lint(['--last-run-write']);
    expect((await made.lint(['--hash-check'])).exitCode).toBe(0);
    expect((await made.lint(['--hash-check', '--warn-as-error'])).exitCode).toBe(1);
  });

  test('gives another checkout its passes only when asked, and only from a base that covers the changes', async () => {
    const made = edited().commit().write({ 'a/x': '3\n' });
    await made.lint(['--last-run-write', '1', '--ref', 'HEAD']);
    expect(await cloneOf(made.commit()).judged(['--last-run-read', '1'])).toEqual(['a', 'b']);
    await made.lint(['--last-run-write', '1']);
    const clone = cloneOf(made.commit());
    expect(await clone.judged(['--last-run-read', '1'])).toEqual([]);
    expect(await clone.judged(['--last-run-read', '1', '--ref', 'HEAD~2'])).toEqual([]);
    expect(await clone.write({ 'b/x': '4\n' }).judged(['--last-run-read', '1'])).toEqual(['b']);
    expect(await clone.judged()).toEqual(['a']);
  });

  test.for([
    [undefined, 1, 'does not exist'],
    ['<<<<<<< HEAD\n', 1, 'holds merge-conflict markers'],
    ['{"schemaVersion":1}', 1, 'is damaged'],
    ['{"schemaVersion":2}', 2, 'newer prosecheck'],
  ] as const)('as %j fails the hash check', async ([text, exitCode, message]) => {
    const made = edited().write(text ? { [LAST_RUN]: text } : {});
    expect(await made.lint(['--hash-check'])).toMatchObject({ exitCode, stderr: expect.stringContaining(message) });
  });
});
