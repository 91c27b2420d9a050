import { execFileSync } from 'node:child_process';
import fs from 'node:fs';

import { expect, test } from 'vitest';

import { identify, Kind } from '../../src/cache/file-index/entry.ts';
import { isLeftover } from '../../src/cache/file-index/leftovers.ts';
import { Keys } from '../../src/cache/keys.ts';
import { Snapshot } from '../../src/cache/snapshot.ts';
import { statAt } from '../../src/lib/fs/lenient.ts';
import type { PlannedCheck } from '../../src/model/plan.ts';
import type { ResolvedProgram } from '../../src/model/program.ts';
import { ioOf, plannedCheck, runPathsOf, symlink } from '../support/cache.ts';
import { Project, project } from '../support/project.ts';

type Change = (repo: Project) => unknown;

const touch = (file: string) => (repo: Project) => fs.utimesSync(repo.path(file), 1, 1);
const sized = (bytes: number) => (repo: Project) => fs.truncateSync(repo.path('file'), bytes);
const write = (file: string) => (repo: Project) => repo.write({ [file]: 'other' });
const manifest = (version: string) => (repo: Project) => repo.write({ 'node_modules/a/package.json': { version } });
const record = (line: string) => (repo: Project) => repo.write({ 'a-1.dist-info/RECORD': line });
const MODULES = 'node_modules/.modules.yaml';
const modules = (line: string) => (repo: Project) => repo.write({ [MODULES]: line });
const nothing = () => {};

function remake(directory: string) {
  return (repo: Project) => {
    fs.renameSync(repo.path(directory), repo.path('moved'));
    fs.mkdirSync(repo.path(directory));
  };
}

test.each<[string, string, string, Change, Change, boolean]>([
  ['other content', 'file', Kind.visible, nothing, write('file'), true],
  ['a touch', 'file', Kind.visible, nothing, touch('file'), false],
  ['a mode', 'file', Kind.visible, nothing, (repo) => fs.chmodSync(repo.path('file'), 0o645), true],
  ['a removal', 'file', Kind.visible, nothing, (repo) => repo.remove('file'), true],
  ['a touch at 32 MB', 'file', Kind.ignored, sized(2 ** 25), touch('file'), false],
  ['a touch past 32 MB', 'file', Kind.ignored, sized(2 ** 25 + 1), touch('file'), true],
  ['a touch past 32 MB', 'file', Kind.visible, sized(2 ** 25 + 1), touch('file'), false],
  ['a last byte past 32 MB', 'file', Kind.visible, sized(2 ** 25 + 1), sized(2 ** 25 + 2), true],
  ['a touch', 'file', Kind.rule, nothing, touch('file'), false],
  ['a touch', 'node_modules/a/file', Kind.rule, nothing, touch('node_modules/a/file'), false],
  ['a touch', 'node_modules/a/file', Kind.outside, nothing, touch('node_modules/a/file'), false],
  ['a link to its twin', 'file', Kind.visible, nothing, (repo) => symlink(repo, 'node_modules/a/file', 'file'), true],
  ['another dead end', 'link', Kind.visible, (p) => symlink(p, 'a', 'link'), (p) => symlink(p, 'b', 'link'), true],
  ['a loop made', 'link', Kind.visible, nothing, (repo) => symlink(repo, 'link', 'link'), true],
  ['a pipe made', 'pipe', Kind.visible, nothing, (repo) => execFileSync('mkfifo', [repo.path('pipe')]), true],
  ['a directory made', 'new', Kind.visible, nothing, write('new/file'), true],
  ['a new name', 'node_modules', Kind.visible, nothing, write('node_modules/b'), false],
  ['a new name', 'node_modules', Kind.directory, nothing, write('node_modules/b'), true],
  ['a leftover', 'node_modules', Kind.directory, nothing, write('node_modules/.cache'), true],
  ['a leftover', 'node_modules', Kind.store, nothing, write('node_modules/.vite-temp/a'), false],
  ["pnpm's state", 'node_modules', Kind.store, nothing, write('node_modules/.pnpm-workspace-state-v1.json'), false],
  ['a name like a leftover', 'node_modules', Kind.store, nothing, write('node_modules/a.cache'), true],
  ['another like it', 'node_modules', Kind.store, nothing, write('node_modules/.cached'), true],
  ['a package made anew', 'node_modules', Kind.store, nothing, remake('node_modules/a'), false],
  ['another version', 'node_modules', Kind.store, manifest('1'), manifest('2'), true],
  ["Bun's mark of a patch", 'node_modules', Kind.store, manifest('1'), write('node_modules/a/.bun-tag-1'), true],
  ['another date', MODULES, Kind.outside, modules('"prunedAt": "1",'), modules('"prunedAt": "2",'), false],
  ['another setting', MODULES, Kind.outside, modules('"nodeLinker": "a",'), modules('"nodeLinker": "b",'), true],
  ['another wheel', '.', Kind.store, record('a.py,1'), record('a.py,2'), true],
  ["a wheel's script", '.', Kind.store, record('../bin/a,1'), record('../bin/a,2'), false],
  ['a folder made anew', 'node_modules', Kind.directory, nothing, remake('node_modules/a'), false],
  ['a file made a folder', '.', Kind.directory, nothing, (repo) => repo.remove('file').write({ 'file/a': '' }), true],
  [
    'a package linked elsewhere',
    'node_modules',
    Kind.store,
    (repo) => symlink(repo, 'one', 'node_modules/b'),
    (repo) => symlink(repo, 'two', 'node_modules/b'),
    true,
  ],
])('%s of %s, of kind %s', (_, name, kind, prepare, change, counts) => {
  const repo = project({ file: 'text', 'node_modules/a/file': 'text' });
  const idOf = () => identify(repo.path(name), kind, statAt(repo.path(name)));
  prepare(repo);
  const before = idOf();
  change(repo);
  expect(idOf() !== before).toBe(counts);
});

test('a file that went away before it was read is told from any content', () => {
  const repo = project({ file: '' });
  const stats = statAt(repo.path('file'));
  expect(identify(repo.remove('file').path('file'), Kind.visible, stats)).toBe('unreadable:absent');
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
])('whether %s with %j is a leftover', (name, entries, expected) => {
  const repo = project(entries ? Object.fromEntries(entries.map((entry) => [`${name}/${entry}`, ''])) : { [name]: '' });
  if (entries) fs.mkdirSync(repo.path(name), { recursive: true });
  expect(isLeftover(name, repo.path(name), entries !== undefined)).toBe(expected);
});

async function nonFileInputsIn(place: Project, check: PlannedCheck, environment: Record<string, string> = {}) {
  const keys = new Keys(await Snapshot.take(runPathsOf(place), ioOf(place)), () => environment, false);
  return (await keys.of(check, check.reads ?? { kind: 'analyser' }, 'whole')).nonFileInputs;
}

test("the non-file inputs are a check's settings, tools, variables and the outside files that exist", async () => {
  const repo = project({ 'a/b/own': '', 'a/rc': 'one', rc: 'two', 'home/.rc': '', absolute: '' });
  const place = new Project(repo.path('a/b'));
  const reads = { kind: 'analyser', outside: ['rc', 'own', '~/.rc', '~/none', repo.path('absolute')] } as const;
  const programs: ResolvedProgram[] = [{ bin: 'tool', command: ['/bin/sh'], pinSource: 'path' }];
  const check = plannedCheck({ reads, programs, args: ['--flag'] });
  const inputs = await nonFileInputsIn(place, check, { HOME: repo.path('home'), A: 'value' });
  expect(inputs).toEqual({
    'its settings': expect.stringContaining('--flag'),
    'the tool tool': expect.any(String),
    'the variable A': 'value',
    'the variable HOME': repo.path('home'),
    'rc above the project': expect.stringMatching(/^\w+,\w+$/),
    '~/.rc': expect.any(String),
    [repo.path('absolute')]: expect.any(String),
  });
  expect(Object.keys(await nonFileInputsIn(place, check))).not.toContain('~/.rc');
});

test.each<[ResolvedProgram['pinSource'], string | undefined, string[]]>([
  ['js-lockfile', '1.0.0', ['manifest', 'version']],
  ['js-lockfile', undefined, ['program', 'manifest', 'command', 'version']],
  ['mise', '1.0.0', ['program', 'manifest', 'command', 'version']],
])('a tool from %s at version %s is known by %j', async (pinSource, version, expected) => {
  const changes: Record<string, (repo: Project) => Partial<ResolvedProgram> | void> = {
    program: touch('program'),
    manifest: touch('manifest'),
    link: (repo) => fs.linkSync(repo.path('manifest'), repo.path('twin')),
    command: (repo) => ({ command: [repo.path('program'), 'other'] }),
    version: () => ({ version: '2.0.0' }),
  };
  const counted = Object.entries(changes).map(async ([name, change]) => {
    const place = project();
    const repo = project({ program: '', manifest: '' });
    const tool: ResolvedProgram = {
      bin: 'tool',
      command: [repo.path('program')],
      pinSource,
      version,
      evidence: [repo.path('manifest')],
    };
    const identityOf = async (more: object | void) =>
      (await nonFileInputsIn(place, plannedCheck({ programs: [{ ...tool, ...more }] })))['the tool tool'];
    return (await identityOf()) === (await identityOf(change(repo))) ? [] : [name];
  });
  expect((await Promise.all(counted)).flat()).toEqual(expected);
});
