import fs from 'node:fs';

import { expect, test } from 'vitest';

import { projectWith, ran, sh } from '../support/checks.ts';
import { type Files, type Project, project, tempDir } from '../support/project.ts';

const checks = { probe: sh('true') };

test.each(['summary.json', 'digest.md', 'types.json', 'probe.json', 'coverage/notes.txt'])(
  "--out refuses a directory with the user's own %s, every time",
  async (file) => {
    const out = project({ [file]: '{"mine":true}' });
    const place = projectWith(checks);
    for (const _ of [1, 2])
      expect(await place.cli(['--out', out.dir])).toMatchObject({
        exitCode: 2,
        stderr: expect.stringContaining(file.split('/')[0]),
      });
    expect(out.read(file)).toBe('{"mine":true}');
  },
);

test("--out shares a directory with files that are not in its way, but not with the project's", async () => {
  const out = project({ 'notes.txt': 'mine', 'redirected.json': '' });
  const place = projectWith(checks, { 'src/a.ts': '1', 'results/.gitkeep': '' });
  const exitCodes = [];
  for (const directory of [out.dir, out.dir, 'results', 'results', 'src'])
    exitCodes.push((await place.cli(['--out', directory])).exitCode);
  expect(exitCodes).toEqual([0, 0, 0, 0, 2]);
});

test.each<[string, (place: Project) => void]>([
  ['a file', (place) => place.write({ '.check': 'mine' })],
  ['a link to nothing', (place) => fs.symlinkSync('nowhere', place.path('.check'))],
  ['a link to sources', (place) => fs.symlinkSync('src', place.path('.check'))],
])('a .check that is %s is 2, and nothing is lost', async (_, make) => {
  const place = projectWith(checks, { 'src/types.json': '1' });
  make(place);
  const { exitCode, stderr } = await place.commit().cli();
  expect({ exitCode, stderr }).toEqual({ exitCode: 2, stderr: expect.stringContaining('.check') });
  expect(stderr).not.toMatch(/internal error|disk is full/);
  expect(place.git('status', '--porcelain')).toBe('');
});

test.each<[string, Files]>([
  [
    '"checks" is there twice',
    { 'checkride.config.json': '{ "checks": { "a": { "command": "false" } },\n"checks": {} }' },
  ],
  ['Rename it', { 'checkride.config.jsonc': {} }],
  ['Rename it', { 'checkride.config.ts': '' }],
  ['"cacheIgnore.1"', { 'checkride.config.json': { cacheIgnore: ['logs', '!logs/kept'] } }],
  ['"targets.a.exclude.0"', { 'checkride.config.json': { targets: { a: { lang: 'ts', exclude: ['!src'] } } } }],
])('a config that would quietly check less is 2: %s (%#)', async (text, files) => {
  expect(await project(files).cli()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(text) });
});

test('a config that is a link to nothing is 2', async () => {
  const place = project({ 'package.json': {} });
  fs.symlinkSync('../presets/config.json', place.path('checkride.config.json'));
  expect(await place.cli()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('link') });
});

test("a cached check gets variables that only begin like a shell's, and npx may not download", async () => {
  const script = '[ "$TERMS_URL$HISTORY_URL$LESSON$HISTFILE" = abc ] && [ "$npm_config_yes" = false ]';
  const place = projectWith({ probe: sh(script, { inputs: ['*.json'] }) });
  const env = { TERMS_URL: 'a', HISTORY_URL: 'b', LESSON: 'c', HISTFILE: 'd' };
  expect((await place.cli([], { env })).exitCode).toBe(0);
});

test('a .check that is a link to another disk keeps the cache', async () => {
  const place = projectWith({}, { 'a.md': '' });
  fs.symlinkSync(tempDir(), place.path('.check'));
  await place.cli();
  await place.cli();
  expect(ran(place)).toEqual(['links (cached)']);
});

const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');

test.each<[string, Files, number]>([
  ['a.md encoding the file is not UTF-8', { 'a.md': utf16('[a](gone.md)') }, 1],
  ['mise.toml:1:1: the file is not UTF-8', { 'mise.toml': utf16('[tools]'), 'checkride.config.json': { checks } }, 2],
  ['1 check passed', { 'a.md': '# Cafe\u0301\n\n[a](#caf\u00E9)\n' }, 0],
  ['chmod +x ./a.sh', { 'a.sh': '', 'checkride.config.json': { checks: { a: { command: './a.sh' } } } }, 1],
  ['A directory is where a file should be', { '.check/summary.json/a': '' }, 2],
])('an odd file gets: %s', async (text, files, exitCode) => {
  expect(await project(files).cli()).toMatchObject({ exitCode, stderr: expect.stringContaining(text) });
});
