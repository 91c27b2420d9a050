import { execFileSync } from 'node:child_process';
import fs from 'node:fs';

import { expect, test } from 'vitest';

import { identify, Kind } from '../../src/cache/file-index/entry.ts';
import { isLeftover } from '../../src/cache/file-index/leftovers.ts';
import { nonFileInputsOf } from '../../src/cache/fingerprint/non-file-inputs.ts';
import { statAt } from '../../src/lib/fs/lenient.ts';
import type { ResolvedProgram } from '../../src/model/program.ts';
import { plannedCheck, symlink } from '../support/cache.ts';
import { type Project, project } from '../support/project.ts';

type Change = (place: Project) => unknown;

const touch = (file: string) => (place: Project) => fs.utimesSync(place.path(file), 1, 1);
const sized = (bytes: number) => (place: Project) => fs.truncateSync(place.path('file'), bytes);
const write = (file: string) => (place: Project) => place.write({ [file]: 'other' });
const nothing = () => {};

function remake(directory: string) {
  return (place: Project) => {
    fs.renameSync(place.path(directory), place.path('moved'));
    fs.mkdirSync(place.path(directory));
  };
}

test.each<[string, string, string, Change, Change, boolean]>([
  ['other content', 'file', Kind.visible, nothing, write('file'), true],
  ['a touch', 'file', Kind.visible, nothing, touch('file'), false],
  ['a mode', 'file', Kind.visible, nothing, (place) => fs.chmodSync(place.path('file'), 0o645), true],
  ['a removal', 'file', Kind.visible, nothing, (place) => place.remove('file'), true],
  ['a touch at 64 kB', 'file', Kind.ignored, sized(2 ** 16), touch('file'), false],
  ['a touch past 64 kB', 'file', Kind.ignored, sized(2 ** 16 + 1), touch('file'), true],
  ['a touch past 64 kB', 'file', Kind.visible, sized(2 ** 16 + 1), touch('file'), false],
  ['a touch past 32 MB', 'file', Kind.visible, sized(2 ** 25 + 1), touch('file'), true],
  ['a touch', 'file', Kind.rule, nothing, touch('file'), false],
  ['a touch', 'node_modules/a/file', Kind.rule, nothing, touch('node_modules/a/file'), true],
  ['a touch', 'node_modules/a/file', Kind.outside, nothing, touch('node_modules/a/file'), false],
  ['a link to its twin', 'file', Kind.visible, nothing, (place) => symlink(place, 'node_modules/a/file', 'file'), true],
  ['another dead end', 'link', Kind.visible, (p) => symlink(p, 'a', 'link'), (p) => symlink(p, 'b', 'link'), true],
  ['a loop made', 'link', Kind.visible, nothing, (place) => symlink(place, 'link', 'link'), true],
  ['a pipe made', 'pipe', Kind.visible, nothing, (place) => execFileSync('mkfifo', [place.path('pipe')]), true],
  ['a directory made', 'new', Kind.visible, nothing, write('new/file'), true],
  ['a new name', 'node_modules', Kind.visible, nothing, write('node_modules/b'), false],
  ['a new name', 'node_modules', Kind.directory, nothing, write('node_modules/b'), true],
  ['litter', 'node_modules', Kind.directory, nothing, write('node_modules/.cache'), true],
  ['litter', 'node_modules', Kind.store, nothing, write('node_modules/.vite-temp/a'), false],
  ["pnpm's state", 'node_modules', Kind.store, nothing, write('node_modules/.pnpm-workspace-state-v1.json'), false],
  ['a name like litter', 'node_modules', Kind.store, nothing, write('node_modules/a.cache'), true],
  ['another like it', 'node_modules', Kind.store, nothing, write('node_modules/.cached'), true],
  ['a package made anew', 'node_modules', Kind.store, nothing, remake('node_modules/a'), true],
  ['a folder made anew', 'node_modules', Kind.directory, nothing, remake('node_modules/a'), false],
  ['a file made a folder', '.', Kind.directory, nothing, (place) => place.remove('file').write({ 'file/a': '' }), true],
  [
    'a package linked elsewhere',
    'node_modules',
    Kind.store,
    (place) => symlink(place, 'one', 'node_modules/b'),
    (place) => symlink(place, 'two', 'node_modules/b'),
    true,
  ],
])('%s of %s, of kind %s', (_, name, kind, prepare, change, counts) => {
  const place = project({ file: 'text', 'node_modules/a/file': 'text' });
  const idOf = () => identify(place.path(name), kind, statAt(place.path(name)));
  prepare(place);
  const before = idOf();
  change(place);
  expect(idOf() !== before).toBe(counts);
});

test('a file that went away before it was read is told from any content', () => {
  const place = project({ file: '' });
  const stats = statAt(place.path('file'));
  expect(identify(place.remove('file').path('file'), Kind.visible, stats)).toBe('unreadable:absent');
});

test.each<[string, string[] | undefined, boolean]>([
  ['a/.turbo', [], true],
  ['.mypy_cache', [], true],
  ['a/b.tsbuildinfo', undefined, true],
  ['.DS_Store', undefined, true],
  ['.turbo.json', undefined, false],
  ['a.turbo', [], false],
  ['target', ['CACHEDIR.TAG'], true],
  ['target', ['index.html'], false],
  ['coverage', [], true],
  ['coverage', undefined, false],
  ['coverage', ['index.ts'], false],
  ['a-coverage', [], false],
  ['coverage/a', [], false],
  ...['lcov.info', 'coverage-final.json', 'coverage-summary.json', 'clover.xml', 'index.html', '.tmp'].map(
    (report): [string, string[], boolean] => ['a/coverage', [report, 'other'], true],
  ),
])('whether %s with %j is litter', (name, entries, expected) => {
  const place = project(
    entries ? Object.fromEntries(entries.map((entry) => [`${name}/${entry}`, ''])) : { [name]: '' },
  );
  if (entries) fs.mkdirSync(place.path(name), { recursive: true });
  expect(isLeftover(name, place.path(name), entries !== undefined)).toBe(expected);
});

test("the facts are a check's settings, tools, variables and the outside files that exist", () => {
  const place = project({ 'a/b/rc': '', 'a/rc': '', rc: '', 'home/.rc': '', absolute: '' });
  const reads = { kind: 'analyser', outside: ['rc', '~/.rc', '~/none', place.path('absolute'), 'tmp'] } as const;
  const programs: ResolvedProgram[] = [{ bin: 'tool', command: ['/bin/sh'], pinSource: 'path' }];
  const labels = (environment: Record<string, string>) =>
    Object.keys(nonFileInputsOf(plannedCheck({ reads, programs }), place.path('a/b'), environment));
  const files = ['a/rc', 'rc', 'home/.rc', 'absolute'].map((file) => place.path(file));
  expect(labels({ HOME: place.path('home'), A: '' })).toEqual([
    'its settings',
    'the tool tool',
    'the variable A',
    'the variable HOME',
    ...files,
    '/tmp',
  ]);
  expect(labels({})).not.toContain(files[2]);
  expect(nonFileInputsOf(plannedCheck({}), '/', { A: 'value' })).toEqual({
    'its settings': expect.not.stringMatching(/--flag/),
    'the variable A': 'value',
  });
  expect(nonFileInputsOf(plannedCheck({ args: ['--flag'] }), '/', {})['its settings']).toContain('--flag');
});

test.each<[ResolvedProgram['pinSource'], string | undefined, string[]]>([
  ['js-lockfile', '1.0.0', ['manifest', 'version']],
  ['js-lockfile', undefined, ['program', 'manifest', 'command', 'version']],
  ['mise', '1.0.0', ['program', 'manifest', 'command', 'version']],
])('a tool from %s at version %s is known by %j', (pinSource, version, expected) => {
  const changes: Record<string, (place: Project) => Partial<ResolvedProgram> | void> = {
    program: touch('program'),
    manifest: touch('manifest'),
    link: (place) => fs.linkSync(place.path('manifest'), place.path('twin')),
    command: (place) => ({ command: [place.path('program'), 'other'] }),
    version: () => ({ version: '2.0.0' }),
  };
  const counted = Object.entries(changes).filter(([, change]) => {
    const place = project({ program: '', manifest: '' });
    const tool: ResolvedProgram = {
      bin: 'tool',
      command: [place.path('program')],
      pinSource,
      version,
      evidence: [place.path('manifest')],
    };
    const factOf = (more: object | void) =>
      nonFileInputsOf(plannedCheck({ programs: [{ ...tool, ...more }] }), '/', {})['the tool tool'];
    return factOf() !== factOf(change(place));
  });
  expect(counted.map(([name]) => name)).toEqual(expected);
});
