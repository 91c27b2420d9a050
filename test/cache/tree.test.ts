import fs from 'node:fs';
import path from 'node:path';

import { afterEach, describe, expect, test, vi } from 'vitest';

import { Kind } from '../../src/cache/file-index/entry.ts';
import { gitFiles } from '../../src/cache/file-index/git-files.ts';
import { scan } from '../../src/cache/file-index/scan.ts';
import { readTree, Tree } from '../../src/cache/file-index/tree.ts';
import { Store } from '../../src/cache/store/store.ts';
import { ioOf, runPathsOf, symlink, travel } from '../support/cache.ts';
import { Project, project } from '../support/project.ts';

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

function repository(files: Record<string, string>) {
  const repo = project(files);
  repo.git('init', '--quiet', '--initial-branch=main');
  return repo;
}

/** The names of each kind, less git's own files and the directories above the project's parent. */
async function scanned(repo: Project, cacheIgnore: string[] = []) {
  const entries = await scan({ root: repo.dir, outDir: repo.path('results') }, ioOf(repo), cacheIgnore);
  const near = entries.filter(([name]) => !/(^|\/)\.git\/|^\.\.\/\.\./.test(name));
  const groups = Object.entries(Object.groupBy(near, ([, kind]) => kind));
  return Object.fromEntries(groups.map(([kind, group]) => [kind, group.map(([name]) => name)]));
}

describe('a scan', () => {
  test('sorts every path into its kind', async () => {
    const names = [
      'src/deep/a.ts src/a.log out/deep/b.js out/.turbo/c logs/d results/summary.json other/results/e',
      'node_modules/.package-lock.json node_modules/@scope/.yarn-integrity node_modules/@scope/@odd/a node_modules/a/b',
      'src/node_modules/.cache/a .venv/pyvenv.cfg .venv/lib/python3/site-packages/a out/nested/.git/HEAD',
      '../linked/index.js ../linked/node_modules/a/b ../store/node_modules/far/index.js ../unlinked/a',
    ].flatMap((line) => line.split(' '));
    const repo = repository({
      ...Object.fromEntries(names.map((name) => [name, ''])),
      '.gitignore': '*.log\nout\nlogs\n.venv\n',
    });
    symlink(repo, '../../linked', 'node_modules/near');
    symlink(repo, '../../store/node_modules/far', 'node_modules/far');
    symlink(repo, 'a', 'node_modules/alias');
    symlink(repo, '../src', 'node_modules/workspace');
    symlink(repo, '../../unlinked/a', 'node_modules/file');
    symlink(repo, '../../unlinked', 'node_modules/.cache');
    expect(await scanned(repo, ['logs'])).toEqual({
      [Kind.visible]: ['.gitignore', 'other/results/e', 'src/deep/a.ts'],
      [Kind.ignored]: ['out/deep/b.js', 'src/a.log'],
      [Kind.outside]: ['../linked/index.js'],
      [Kind.directory]: [
        '.',
        '../linked',
        'other',
        'other/results',
        'out',
        'out/deep',
        'out/nested',
        'src',
        'src/deep',
      ],
      [Kind.lookout]: ['../.gitignore', '../node_modules', 'src/node_modules'],
      [Kind.rule]: ['.venv/pyvenv.cfg', 'node_modules/.package-lock.json'],
      [Kind.store]: [
        '../linked/node_modules',
        '../store/node_modules/far/package.json',
        '.venv/lib/python3/site-packages',
        'node_modules',
        'node_modules/@scope',
        'node_modules/@scope/@odd',
      ],
    });
  });

  test('follows links out of the project, ignored or not, and knows the record of each manager', async () => {
    const client = 'node_modules/.pnpm/c/node_modules/@prisma/client';
    const records = ['.pnpm/lock.yaml', '.prisma/client/index.d.ts', '.yarn-integrity', '.yarn-state.yml'];
    const names = ['../a/1', '../b/2', '../c/3', `${client}/a`, ...records.map((name) => `node_modules/${name}`)];
    const repo = repository({ ...Object.fromEntries(names.map((name) => [name, ''])), '.gitignore': 'b\nout\n' });
    symlink(symlink(symlink(repo, '../a', 'a'), '../b', 'b'), '../../c', 'out/c');
    const found = await scanned(symlink(repo, `../../${client}`, 'node_modules/@prisma/client'));
    expect(found[Kind.outside]).toEqual(['../a/1', '../b/2', '../c/3']);
    expect(found[Kind.rule]).toEqual([
      'node_modules/.pnpm/c/node_modules/.prisma/client/index.d.ts',
      ...records.map((name) => `node_modules/${name}`),
    ]);
  });

  test('takes in the rest of the repository, unless that is the home directory', async () => {
    const outer = repository({ 'app/a': '', 'other/b': '', 'other/c.log': '', '.gitignore': '*.log\n' });
    const repo = new Project(outer.path('app'));
    expect(await scanned(repo)).toMatchObject({
      [Kind.visible]: ['a'],
      [Kind.outside]: ['../.gitignore', '../other/b'],
      [Kind.ignored]: ['../other/c.log'],
    });
    repo.env.HOME = outer.dir;
    expect(await scanned(repo)).not.toHaveProperty(Kind.outside);
  });

  test('gives up on the ignored directory that passes the budget, and on a name that is not UTF-8', async () => {
    const repo = repository({ '.gitignore': 'a\nb\nc\nodd\n', 'a/1': '', 'b/1': '', c: '', 'odd/\uFFFD/\uFFFD': '' });
    const readdir = fs.readdirSync;
    const sizes: Record<string, number> = { [repo.path('a')]: 6000, [repo.path('b')]: 4000 };
    // Making that many files would take a second.
    vi.spyOn(fs, 'readdirSync').mockImplementation((directory, options) => {
      const entries = readdir(directory, options);
      const copy = (_: unknown, index: number) => Object.create(entries[0], { name: { value: String(index) } });
      return String(directory) in sizes ? Array.from({ length: sizes[String(directory)] }, copy) : entries;
    });
    const odd = (name: string) => Buffer.concat([Buffer.from(repo.path(name)), Buffer.from([255])]);
    // Some file systems refuse such a name.
    const names = process.platform === 'linux' ? ['odd/file\uFFFD', 'odd/folder\uFFFD'] : [];
    if (names.length > 0) {
      fs.writeFileSync(odd('odd/file'), '');
      fs.mkdirSync(odd('odd/folder'));
    }
    const found = await scanned(repo);
    expect(found[Kind.opaque]).toEqual(['b', ...names]);
    expect(found[Kind.ignored].filter((name) => !name.startsWith('a/'))).toEqual(['c', 'odd/\uFFFD/\uFFFD']);
    expect(found[Kind.ignored]).toHaveLength(6002);
  });
});

test("git's files are those that say which commit it is on and what it lists", async () => {
  const repo = project({ a: '' });
  const listed = async (kind: Kind, env = {}) =>
    (
      await gitFiles({
        cwd: repo.dir,
        env: { ...ioOf(repo).env, HOME: repo.path('home'), XDG_CONFIG_HOME: '', ...env },
      })
    )
      .filter((entry) => entry[1] === kind)
      .map(([file]) => path.relative(repo.dir, file));
  expect(await listed(Kind.head)).toEqual([]);
  repo.commit();
  expect(await listed(Kind.head)).toEqual(['.git/HEAD', '.git/refs/heads/main']);
  expect(await listed(Kind.git)).toEqual(['.git/index', '.git/config', 'home/.gitconfig', 'home/.config/git/config']);
  expect(await listed(Kind.rule, { XDG_CONFIG_HOME: repo.path('xdg') })).toEqual([
    '.git/info/exclude',
    'xdg/git/ignore',
  ]);
  repo.git('config', 'core.excludesFile', '~/mine');
  expect(await listed(Kind.rule)).toEqual(['.git/info/exclude', 'home/mine']);
  repo.git('pack-refs', '--all');
  expect((await listed(Kind.head)).slice(2)).toEqual(['.git/packed-refs', '.git/reftable/tables.list']);
  repo.git('switch', '--quiet', '--detach');
  expect(await listed(Kind.head)).toEqual(['.git/HEAD', '.git/HEAD']);
});

/** A tree whose stats are old enough to trust. */
async function settled(files: Record<string, string> = {}) {
  const repo = repository({ a: 'one', 'b/c': '', '.gitignore': 'out\n', out: '', ...files });
  const read = (earlier?: Tree, cacheIgnore?: string[]) => readTree(runPathsOf(repo), ioOf(repo), earlier, cacheIgnore);
  travel(5000);
  return { repo, read, tree: await read() };
}

const described = (later: Tree, earlier: Tree, byStat?: boolean) =>
  later.differencesFrom(earlier, byStat).map(({ name, kind, change }) => `${name} ${kind} ${change}`);

describe('a tree', () => {
  test('is the same one when nothing changed, and opens as it was saved', async () => {
    const { repo, read, tree } = await settled();
    expect(await read(tree)).toBe(tree);
    expect(tree.files()).toEqual(['.gitignore', 'a', 'b/c']);
    const store = Store.local(runPathsOf(repo));
    tree.save(store, 'one');
    Tree.load(store, 'one')?.save(store, 'two');
    const { header, names, stats, ids } = tree;
    expect(Tree.load(store, 'two')).toMatchObject({ header, names, stats, ids });
    expect(Tree.load(store, 'none')).toBeUndefined();
  });

  test.each<[string[], (repo: Project) => unknown]>([
    [['a v changed'], (repo) => repo.write({ a: 'two' })],
    [['b d changed', 'b/d v added'], (repo) => repo.write({ 'b/d': '' })],
    [['b d changed', 'b/c v removed'], (repo) => repo.remove('b/c')],
    [['.gitignore v changed', 'out v added', 'out i removed'], (repo) => repo.write({ '.gitignore': '' })],
    [['.git/info/exclude r changed', 'a i added', 'a v removed'], (repo) => repo.write({ '.git/info/exclude': 'a' })],
    [['.git/index g changed', 'out v added', 'out i removed'], (repo) => repo.git('add', '--force', 'out')],
    [['../node_modules s added', '../node_modules l removed'], (repo) => repo.write({ '../node_modules/a': '' })],
    [['../.gitignore r added', '../.gitignore l removed'], (repo) => repo.write({ '../.gitignore': 'a' })],
  ])('sees %j', async (differences, change) => {
    const { repo, read, tree } = await settled();
    tree.header.memo['question'] = 'answer';
    change(repo);
    const later = await read(tree);
    expect(described(later, tree)).toEqual(differences);
    expect(later.header.memo).toEqual({});
    expect(later.header.id).toBe((await read()).header.id);
  });

  test('keeps its answers after a touch, which only a comparison by stat sees', async () => {
    const { repo, read, tree } = await settled();
    tree.header.memo['question'] = 'answer';
    for (const name of ['a', 'b']) fs.utimesSync(repo.path(name), 1, 1);
    const later = await read(tree);
    expect([described(later, tree), described(later, tree, true)]).toEqual([[], ['a v changed']]);
    expect(later.header).toEqual(tree.header);
  });

  test.each([['main'], ['--detach']])('is not scanned again after a commit on %s', async (branch) => {
    const { repo, read } = await settled();
    repo.commit().git('switch', '--quiet', branch);
    const earlier = await read();
    repo.write({ a: 'two' });
    const edited = await read(earlier);
    Object.assign(edited.header.memo, { git: {}, digest: { outlivesCommit: true } });
    repo.commit();
    const later = await read(edited);
    expect(later.names).toBe(edited.names);
    expect(Object.keys(later.header.memo)).toEqual(['digest']);
    expect(later.header.id).toBe((await read()).header.id);

    repo.git('switch', '--quiet', '--create', 'other');
    repo.git('add', '--force', 'out');
    const forced = await read(later);
    expect(forced.names).toContain('.git/refs/heads/other');
    repo.git('rm', '--quiet', '--cached', 'out');
    expect(described(await read(forced), forced)).toEqual(['.git/index g changed', 'out i added', 'out v removed']);
  });

  test('is scanned anew for another cacheIgnore, which it then keeps', async () => {
    const { read, tree } = await settled();
    const narrower = await read(tree, ['o', 'ut']);
    expect(described(await read(narrower, ['out']), tree)).toEqual(['out i removed']);
    expect(await read(narrower)).toBe(narrower);
  });

  test('reads only the file that was edited, and walks the project only when a name came or went', async () => {
    const { repo, read, tree } = await settled();
    const [reads, listings] = [vi.spyOn(fs, 'readFileSync'), vi.spyOn(fs, 'readdirSync')];
    const filesRead = () => reads.mock.calls.map(([file]) => path.relative(repo.dir, String(file)));
    repo.write({ a: 'two' });
    fs.utimesSync(repo.path('.gitignore'), 1, 1);
    const edited = await read(tree);
    expect([filesRead(), listings.mock.calls]).toEqual([['.gitignore', 'a'], []]);
    reads.mockClear();
    repo.write({ 'b/d': '' });
    await read(edited);
    expect(filesRead().filter((name) => !name.startsWith('.'))).toEqual(['b/d']);
  });

  test.each<[string[], (repo: Project) => unknown]>([
    [['link v changed'], (repo) => repo.remove('../far')],
    [
      ['../far d added', '../far/a o added', 'link v changed'],
      (repo) => repo.remove('../far').write({ '../far/a': '' }),
    ],
  ])('sees %j when what a link leads to is replaced', async (differences, change) => {
    const { repo, read } = await settled({ '../far': '', 'node_modules/a': '', 'e\u0301': '' });
    symlink(symlink(repo, '../far', 'link'), 'nowhere', 'node_modules/broken');
    const earlier = await read();
    expect(earlier.files().map((name) => name.normalize())).toContain('é');
    change(repo);
    expect(described(await read(earlier), earlier)).toEqual(differences);
  });

  const STAT = { ino: 1, size: 3, mtimeMs: 1, ctimeMs: 10_001 };

  test.each<[string, number, object, object, boolean]>([
    ['an old stat', 10_026, {}, {}, false],
    ['a stat within a tick', 10_025, {}, {}, true],
    ['an old stat in whole seconds', 12_000, { ctimeMs: 10_000 }, {}, false],
    ['a stat within two whole seconds', 11_999, { ctimeMs: 10_000 }, {}, true],
    ...Object.keys(STAT).map((field): [string, number, object, object, boolean] => [
      `another ${field}`,
      20_000,
      {},
      { [field]: 7 },
      true,
    ]),
  ])('reads a file again, or not, after %s', async (_, now, first, second, isRead) => {
    const { repo, read, tree } = await settled();
    const stat = fs.statSync;
    let faked = { ...STAT, ...first };
    vi.spyOn(fs, 'statSync').mockImplementation((file, options) =>
      file === repo.path('a') ? Object.assign(stat(file), faked) : stat(file, options),
    );
    vi.setSystemTime(now);
    const earlier = await read(tree);
    faked = { ...faked, ...second };
    repo.write({ a: 'two' });
    expect(described(await read(earlier), earlier)).toEqual(isRead ? ['a v changed'] : []);
  });

  test('is scanned again when a directory changed during the scan', async () => {
    const repo = repository({ 'b/c': '' });
    vi.useRealTimers();
    const readdir = fs.readdirSync;
    const spy = vi.spyOn(fs, 'readdirSync').mockImplementation((directory, options) => {
      const entries = readdir(directory, options);
      if (directory !== repo.path('b') || repo.has('b/late')) return entries;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
      repo.write({ 'b/late': '' });
      return entries;
    });
    const during = await readTree(runPathsOf(repo), ioOf(repo), undefined);
    spy.mockRestore();
    expect(during.files()).toEqual(['b/c']);
    expect((await readTree(runPathsOf(repo), ioOf(repo), during)).files()).toEqual(['b/c', 'b/late']);
  });

  test('sees a link that now leads to the same file by another way', async () => {
    const { repo, read } = await settled();
    symlink(repo, 'a', 'link');
    const earlier = await read();
    symlink(repo, './a', 'link');
    expect(described(await read(earlier), earlier)).toEqual(['. d changed', 'link v changed']);
  });
});
