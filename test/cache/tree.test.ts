import fs from 'node:fs';
import path from 'node:path';

import { afterEach, describe, expect, test, vi } from 'vitest';

import { Kind } from '../../src/cache/file-index/entry.ts';
import { gitFiles } from '../../src/cache/file-index/git-files.ts';
import { scan } from '../../src/cache/file-index/scan.ts';
import { readTree, Tree } from '../../src/cache/file-index/tree.ts';
import { Store } from '../../src/cache/store/store.ts';
import { ioOf, siteOf, symlink, travel } from '../support/cache.ts';
import { Project, project } from '../support/project.ts';

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

function repository(files: Record<string, string>) {
  const place = project(files);
  place.git('init', '--quiet', '--initial-branch=main');
  return place;
}

/** The names of each kind, less git's own files and the directories above the project's parent. */
async function scanned(place: Project, cacheIgnore: string[] = []) {
  const entries = await scan({ root: place.dir, outDir: place.path('results') }, ioOf(place), cacheIgnore);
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
    const place = repository({
      ...Object.fromEntries(names.map((name) => [name, ''])),
      '.gitignore': '*.log\nout\nlogs\n.venv\n',
    });
    symlink(place, '../../linked', 'node_modules/near');
    symlink(place, '../../store/node_modules/far', 'node_modules/far');
    symlink(place, 'a', 'node_modules/alias');
    symlink(place, '../src', 'node_modules/workspace');
    symlink(place, '../../unlinked/a', 'node_modules/file');
    symlink(place, '../../unlinked', 'node_modules/.cache');
    expect(await scanned(place, ['logs'])).toEqual({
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
      [Kind.rule]: ['../.gitignore', '.venv/pyvenv.cfg', 'node_modules/.package-lock.json'],
      [Kind.store]: [
        '../linked/node_modules',
        '../node_modules',
        '../store/node_modules/far/package.json',
        '.venv/lib/python3/site-packages',
        'node_modules',
        'node_modules/@scope',
        'node_modules/@scope/@odd',
        'src/node_modules',
      ],
    });
  });

  test('follows links out of the project, ignored or not, and knows the record of each manager', async () => {
    const client = 'node_modules/.pnpm/c/node_modules/@prisma/client';
    const records = ['.pnpm/lock.yaml', '.prisma/client/index.d.ts', '.yarn-integrity', '.yarn-state.yml'];
    const names = ['../a/1', '../b/2', '../c/3', `${client}/a`, ...records.map((name) => `node_modules/${name}`)];
    const place = repository({ ...Object.fromEntries(names.map((name) => [name, ''])), '.gitignore': 'b\nout\n' });
    symlink(symlink(symlink(place, '../a', 'a'), '../b', 'b'), '../../c', 'out/c');
    const found = await scanned(symlink(place, `../../${client}`, 'node_modules/@prisma/client'));
    expect(found[Kind.outside]).toEqual(['../a/1', '../b/2', '../c/3']);
    expect(found[Kind.rule]).toEqual([
      '../.gitignore',
      'node_modules/.pnpm/c/node_modules/.prisma/client/index.d.ts',
      ...records.map((name) => `node_modules/${name}`),
    ]);
  });

  test('takes in the rest of the repository, unless that is the home directory', async () => {
    const outer = repository({ 'app/a': '', 'other/b': '', 'other/c.log': '', '.gitignore': '*.log\n' });
    const place = new Project(outer.path('app'));
    expect(await scanned(place)).toMatchObject({
      [Kind.visible]: ['a'],
      [Kind.outside]: ['../.gitignore', '../other/b'],
      [Kind.ignored]: ['../other/c.log'],
    });
    place.env.HOME = outer.dir;
    expect(await scanned(place)).not.toHaveProperty(Kind.outside);
  });

  test('gives up on the ignored directory that passes the budget, and on a name that is not UTF-8', async () => {
    const place = repository({ '.gitignore': 'a\nb\nc\nodd\n', 'a/1': '', 'b/1': '', c: '', 'odd/\uFFFD/\uFFFD': '' });
    const readdir = fs.readdirSync;
    const sizes: Record<string, number> = { [place.path('a')]: 6000, [place.path('b')]: 4000 };
    // Making that many files would take a second.
    vi.spyOn(fs, 'readdirSync').mockImplementation((directory, options) => {
      const entries = readdir(directory, options);
      const copy = (_: unknown, index: number) => Object.create(entries[0], { name: { value: String(index) } });
      return String(directory) in sizes ? Array.from({ length: sizes[String(directory)] }, copy) : entries;
    });
    const odd = (name: string) => Buffer.concat([Buffer.from(place.path(name)), Buffer.from([255])]);
    // Some file systems refuse such a name.
    const names = process.platform === 'linux' ? ['odd/file\uFFFD', 'odd/folder\uFFFD'] : [];
    if (names.length > 0) {
      fs.writeFileSync(odd('odd/file'), '');
      fs.mkdirSync(odd('odd/folder'));
    }
    const found = await scanned(place);
    expect(found[Kind.opaque]).toEqual(['b', ...names]);
    expect(found[Kind.ignored].filter((name) => !name.startsWith('a/'))).toEqual(['c', 'odd/\uFFFD/\uFFFD']);
    expect(found[Kind.ignored]).toHaveLength(6002);
  });
});

test("git's files are those that say which commit it is on and what it lists", async () => {
  const place = project({ a: '' });
  const listed = async (kind: Kind, env = {}) =>
    (
      await gitFiles({
        cwd: place.dir,
        env: { ...ioOf(place).env, HOME: place.path('home'), XDG_CONFIG_HOME: '', ...env },
      })
    )
      .filter((entry) => entry[1] === kind)
      .map(([file]) => path.relative(place.dir, file));
  expect(await listed(Kind.head)).toEqual([]);
  place.commit();
  expect(await listed(Kind.head)).toEqual(['.git/HEAD', '.git/refs/heads/main']);
  expect(await listed(Kind.git)).toEqual(['.git/index', '.git/config', 'home/.gitconfig', 'home/.config/git/config']);
  expect(await listed(Kind.rule, { XDG_CONFIG_HOME: place.path('xdg') })).toEqual([
    '.git/info/exclude',
    'xdg/git/ignore',
  ]);
  place.git('config', 'core.excludesFile', '~/mine');
  expect(await listed(Kind.rule)).toEqual(['.git/info/exclude', 'home/mine']);
  place.git('pack-refs', '--all');
  expect((await listed(Kind.head)).slice(2)).toEqual(['.git/packed-refs', '.git/reftable/tables.list']);
  place.git('switch', '--quiet', '--detach');
  expect(await listed(Kind.head)).toEqual(['.git/HEAD', '.git/HEAD']);
});

/** A tree whose stats are old enough to trust. */
async function settled(files: Record<string, string> = {}) {
  const place = repository({ a: 'one', 'b/c': '', '.gitignore': 'out\n', out: '', ...files });
  const look = (earlier?: Tree, cacheIgnore?: string[]) => readTree(siteOf(place), ioOf(place), earlier, cacheIgnore);
  travel(5000);
  return { place, look, tree: await look() };
}

const described = (later: Tree, earlier: Tree, byStat?: boolean) =>
  later.differencesFrom(earlier, byStat).map(({ name, kind, change }) => `${name} ${kind} ${change}`);

describe('a tree', () => {
  test('is the same one when nothing changed, and opens as it was saved', async () => {
    const { place, look, tree } = await settled();
    expect(await look(tree)).toBe(tree);
    expect(tree.files()).toEqual(['.gitignore', 'a', 'b/c']);
    const store = new Store(siteOf(place));
    tree.save(store, 'one');
    Tree.load(store, 'one')?.save(store, 'two');
    const { header, names, stats, ids } = tree;
    expect(Tree.load(store, 'two')).toMatchObject({ header, names, stats, ids });
    expect(Tree.load(store, 'none')).toBeUndefined();
  });

  test.each<[string[], (place: Project) => unknown]>([
    [['a v changed'], (place) => place.write({ a: 'two' })],
    [['b d changed', 'b/d v added'], (place) => place.write({ 'b/d': '' })],
    [['b d changed', 'b/c v removed'], (place) => place.remove('b/c')],
    [['.gitignore v changed', 'out v added', 'out i removed'], (place) => place.write({ '.gitignore': '' })],
    [['.git/info/exclude r changed', 'a i added', 'a v removed'], (place) => place.write({ '.git/info/exclude': 'a' })],
    [['.git/index g changed', 'out v added', 'out i removed'], (place) => place.git('add', '--force', 'out')],
    [['../node_modules s changed'], (place) => place.write({ '../node_modules/a': '' })],
  ])('sees %j', async (differences, change) => {
    const { place, look, tree } = await settled();
    tree.header.memo['question'] = 'answer';
    change(place);
    const later = await look(tree);
    expect(described(later, tree)).toEqual(differences);
    expect(later.header.memo).toEqual({});
    expect(later.header.id).toBe((await look()).header.id);
  });

  test('keeps its answers after a touch, which only a comparison by stat sees', async () => {
    const { place, look, tree } = await settled();
    tree.header.memo['question'] = 'answer';
    for (const name of ['a', 'b']) fs.utimesSync(place.path(name), 1, 1);
    const later = await look(tree);
    expect([described(later, tree), described(later, tree, true)]).toEqual([[], ['a v changed']]);
    expect(later.header).toEqual(tree.header);
  });

  test('is scanned anew for another cacheIgnore, which it then keeps', async () => {
    const { look, tree } = await settled();
    const narrower = await look(tree, ['o', 'ut']);
    expect(described(await look(narrower, ['out']), tree)).toEqual(['out i removed']);
    expect(await look(narrower)).toBe(narrower);
  });

  test('reads only the file that was edited, and walks the project only when a name came or went', async () => {
    const { place, look, tree } = await settled();
    const [reads, listings] = [vi.spyOn(fs, 'readFileSync'), vi.spyOn(fs, 'readdirSync')];
    const filesRead = () => reads.mock.calls.map(([file]) => path.relative(place.dir, String(file)));
    place.write({ a: 'two' });
    fs.utimesSync(place.path('.gitignore'), 1, 1);
    const edited = await look(tree);
    expect([filesRead(), listings.mock.calls]).toEqual([['.gitignore', 'a'], []]);
    reads.mockClear();
    place.write({ 'b/d': '' });
    await look(edited);
    expect(filesRead().filter((name) => !name.startsWith('.'))).toEqual(['b/d']);
  });

  test.each<[string[], (place: Project) => unknown]>([
    [['link v changed'], (place) => place.remove('../far')],
    [
      ['../far d added', '../far/a o added', 'link v changed'],
      (place) => place.remove('../far').write({ '../far/a': '' }),
    ],
  ])('sees %j when what a link leads to is replaced', async (differences, change) => {
    const { place, look } = await settled({ '../far': '', 'node_modules/a': '', 'e\u0301': '' });
    symlink(symlink(place, '../far', 'link'), 'nowhere', 'node_modules/broken');
    const earlier = await look();
    expect(earlier.files().map((name) => name.normalize())).toContain('é');
    change(place);
    expect(described(await look(earlier), earlier)).toEqual(differences);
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
    const { place, look, tree } = await settled();
    const stat = fs.statSync;
    let faked = { ...STAT, ...first };
    vi.spyOn(fs, 'statSync').mockImplementation((file, options) =>
      file === place.path('a') ? Object.assign(stat(file), faked) : stat(file, options),
    );
    vi.setSystemTime(now);
    const earlier = await look(tree);
    faked = { ...faked, ...second };
    place.write({ a: 'two' });
    expect(described(await look(earlier), earlier)).toEqual(isRead ? ['a v changed'] : []);
  });

  test('is scanned again when a directory changed during the scan', async () => {
    const place = repository({ 'b/c': '' });
    vi.useRealTimers();
    const readdir = fs.readdirSync;
    const spy = vi.spyOn(fs, 'readdirSync').mockImplementation((directory, options) => {
      const entries = readdir(directory, options);
      if (directory !== place.path('b') || place.has('b/late')) return entries;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
      place.write({ 'b/late': '' });
      return entries;
    });
    const during = await readTree(siteOf(place), ioOf(place), undefined);
    spy.mockRestore();
    expect(during.files()).toEqual(['b/c']);
    expect((await readTree(siteOf(place), ioOf(place), during)).files()).toEqual(['b/c', 'b/late']);
  });

  test('sees a link that now leads to the same file by another way', async () => {
    const { place, look } = await settled();
    symlink(place, 'a', 'link');
    const earlier = await look();
    symlink(place, './a', 'link');
    expect(described(await look(earlier), earlier)).toEqual(['. d changed', 'link v changed']);
  });
});
