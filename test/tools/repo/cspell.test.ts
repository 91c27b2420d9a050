import fs from 'node:fs';
import path from 'node:path';

import * as fc from 'fast-check';
import { expect, test } from 'vitest';

import { IS_LONG_RUN } from '../../support/long-run.ts';
import { type Files, Project, REPO_ROOT, tempDir } from '../../support/project.ts';

// cspell:ignore recieve teh zorb blat Zorb ZORB zörb zorbblat Blat Xv

const SEEDS = IS_LONG_RUN ? [1, 2, 3, 4, 5, 6] : [1];
const ROUNDS = IS_LONG_RUN ? 5 : 2;

const INVENTED = ['zorb', 'Zorb', 'ZORB', 'zörb', 'blat', 'zorbblat', 'zorbBlat', 'blorp', 'wrold', 'øyvind', 'qwzx'];
const REAL = [
  'river',
  'Paris',
  'paris',
  "don't",
  'café',
  'colour',
  'errorcode',
  'stdout',
  'whitelist',
  'recieve',
  'constructor',
  'teh',
];
const word = fc.constantFrom(...INVENTED, ...REAL);

/** A list must be this long to be stored. */
const PADDING = Array.from({ length: 100 }, (_, index) => `padding${index}`);

/** Forbidden words, compounds, exact case, suggestions, and the directives of a list. */
const entry = fc
  .tuple(fc.constantFrom('$', '$', '!$', '*$*', '$+', '+$', '=$', '~$', '$:river', '!$:river', '# $'), word)
  .map(([form, text]) => form.replace('$', text));
const entries = fc.array(fc.oneof({ arbitrary: entry, weight: 9 }, fc.constant('# cspell-tools: split')), {
  minLength: 2,
  maxLength: 6,
});

const STOCK = { import: ['./more.yaml'] };
const TRIMMED = {
  loadDefaultConfiguration: false,
  import: ['@cspell/dict-en_us/cspell-ext.json', '@cspell/dict-software-terms/cspell-ext.json', './more.yaml'],
};

const settings = fc
  .record({
    base: fc.constantFrom(TRIMMED, STOCK),
    options: fc.record({
      caseSensitive: fc.boolean(),
      allowCompoundWords: fc.boolean(),
    }),
    definition: fc.record(
      {
        supportNonStrictSearches: fc.boolean(),
        noSuggest: fc.boolean(),
        ignoreForbiddenWords: fc.boolean(),
        type: fc.constantFrom('S', 'W', 'C'),
        repMap: fc.constant([['ö', 'o']]),
      },
      { requiredKeys: [] },
    ),
    listed: entries,
    inline: entries,
    flagged: word,
    corrected: fc.array(fc.tuple(word, word), { minLength: 3, maxLength: 6 }),
  })
  .map(({ base, options, definition, listed, inline, flagged, corrected }): Files => ({
    'cspell.json': {
      ...base,
      ...options,
      files: ['pages/**'],
      words: [...inline, ...PADDING],
      suggestWords: [...corrected.map(([from, to]) => `${from}->${to}`), ...PADDING],
      dictionaryDefinitions: [{ name: 'own', path: './own.txt', ...definition }],
      dictionaries: ['own'],
    },
    'own.txt': [...listed, ...PADDING].join('\n'),
    'more.yaml': `flagWords:\n  - ${flagged}\n`,
  }));

const line = fc
  .tuple(
    fc.constantFrom('', '', '', '', 'cspell:words ', 'cspell:ignore ', 'cspell:disable-line ', 'https://example.com/'),
    fc.array(word, { minLength: 1, maxLength: 5 }),
    fc.constantFrom(' ', ' ', '_', '-', ''),
  )
  .map(([start, words, joint]) => start + words.join(joint));
/** The last word is in no dictionary and no directive, so each page has a finding. */
const page = fc.array(line, { minLength: 8, maxLength: 16 }).map((lines) => `${lines.join('\n')}\n\nxqzy\n`);
const pages = fc.record({ 'pages/a.md': page, 'pages/b.ts': page, 'pages/c.py': page });

const spellProject = (files: Files, { modules, directory }: { modules?: string; directory?: string } = {}) =>
  new Project(directory)
    .write({
      'checkride.config.json': { checks: { spell: 'cspell' } },
      '.gitignore': 'node_modules\n',
      'package.json': {},
      ...files,
    })
    .link(['cspell'], modules)
    .link(['@cspell/dict-en_us', '@cspell/dict-software-terms'])
    .commit();

const REPORT = '.check/spell.stdout.txt';

const sortedLines = (text: string) => text.split('\n').filter(Boolean).toSorted();

/** Gives the findings, once they are seen to be those of cspell alone. */
async function expectSameAsPlain(place: Project) {
  const [ours, plain] = await Promise.all([
    place.cli(['--only', 'spell']),
    place.run([process.execPath, 'node_modules/cspell/bin.mjs', 'lint', '--no-progress', '--no-color']),
  ]);
  const findings = sortedLines(place.has(REPORT) ? place.read(REPORT) : '');
  expect(findings).toEqual(sortedLines(plain.stdout));
  expect(ours.exitCode).toBe(plain.exitCode);
  return findings.join('\n');
}

const storedFiles = (place: Project) =>
  fs
    .globSync('.check/.state/*/tools/spell/*', { cwd: place.dir })
    .filter((file) => !file.endsWith('preload.txt'))
    .map((file) => place.path(file));
const writeTimes = (place: Project) => storedFiles(place).map((file) => fs.statSync(file).mtimeMs);

test.each(SEEDS)('stored dictionaries give the findings of plain cspell, with seed %i', async (seed) => {
  const place = spellProject({});
  for (const [config, ...edits] of await fc.sample(fc.tuple(settings, pages, pages), { seed, numRuns: ROUNDS })) {
    place.write(config);
    for (const edit of edits) expect(await expectSameAsPlain(place.write(edit))).toContain('(xqzy)');
  }
});

const SMALL: Files = {
  'cspell.json': {
    loadDefaultConfiguration: false,
    import: ['./more.yaml'],
    files: ['*.md'],
    suggestWords: ['wrold->world', ...PADDING],
    dictionaryDefinitions: [
      { name: 'list', path: './list.txt' },
      { name: 'trie', path: './own.trie' },
    ],
    dictionaries: ['list', 'trie'],
  },
  'list.txt': ['zorb', ...PADDING].join('\n'),
  'own.trie': 'TrieXv3\nbase=10\n__DATA__\nblat$4\n',
  'more.yaml': 'words: [qwzx]\n',
  'a.md': 'zorb blat qwzx\n',
};

test('what is stored is reused, and gives way when it is damaged or its source changes', async () => {
  const place = spellProject(SMALL);
  expect(await expectSameAsPlain(place)).toBe('');
  const written = writeTimes(place);
  expect(written).toHaveLength(4);

  expect(await expectSameAsPlain(place.write({ 'a.md': 'zorb blat qwzx wrold\n' }))).toMatch(
    /^.*\(wrold\) fix: \(world\)$/,
  );
  expect(writeTimes(place)).toEqual(written);

  for (const file of storedFiles(place)) {
    fs.writeFileSync(file, fs.readFileSync(file, 'latin1').replace('qwzx', 'xqzy'), 'latin1');
    if (!fs.readFileSync(file).includes('xqzy')) fs.truncateSync(file, 100);
  }
  expect(await expectSameAsPlain(place.write({ 'a.md': 'zorb blat qwzx xqzy\n' }))).toMatch(/^.*\(xqzy\).*$/);

  for (const file of ['list.txt', 'own.trie', 'more.yaml'])
    place.write({ [file]: place.read(file).replace(/zorb|blat|qwzx/, 'xqzy') });
  const unknown = (await expectSameAsPlain(place)).match(/(?<=\()\w+(?=\))/g);
  expect(unknown?.toSorted()).toEqual(['blat', 'qwzx', 'zorb']);
  expect(storedFiles(place)).toHaveLength(4);
});

test.each([
  ['a dictionary that is not a trie', { 'own.trie': 'nonsense' }],
  ['YAML that is not a map', { 'more.yaml': '- a\n' }],
])('%s fails the check as it fails plain cspell', async (_, files) => {
  const place = spellProject({ ...SMALL, ...files });
  await expectSameAsPlain(place);
  expect(place.check('spell').ok).toBe(false);
});

test('a path with a space and a quote, and the options that the user gives Node, both survive', async () => {
  const place = spellProject(SMALL, { directory: tempDir('a "b" c') });
  const profiles = tempDir();
  const { exitCode } = await place.cli(['--only', 'spell'], {
    env: { NODE_OPTIONS: `--cpu-prof --cpu-prof-dir=${profiles}` },
  });
  expect(exitCode).toBe(0);
  expect(storedFiles(place)).toHaveLength(4);
  expect(fs.readdirSync(profiles)).not.toEqual([]);
});

test('it starts as it is when the user has Node load a script', async () => {
  const place = spellProject({ ...SMALL, 'own.cjs': '' });
  const { exitCode } = await place.cli(['--only', 'spell'], { env: { NODE_OPTIONS: '-r ./own.cjs' } });
  expect(exitCode).toBe(0);
  expect(storedFiles(place)).toEqual([]);
});

test('a version that is not known starts as it is', async () => {
  const modules = path.join(tempDir(), 'node_modules');
  const installed = path.join(REPO_ROOT, 'node_modules/cspell');
  fs.mkdirSync(path.join(modules, 'cspell'), { recursive: true });
  fs.symlinkSync(path.join(installed, 'bin.mjs'), path.join(modules, 'cspell/bin.mjs'));
  fs.writeFileSync(
    path.join(modules, 'cspell/package.json'),
    '{ "version": "99.0.0", "bin": { "cspell": "bin.mjs" } }',
  );
  const place = spellProject({ ...SMALL, 'a.md': 'zorb wrold\n' }, { modules });
  expect(await expectSameAsPlain(place)).toContain('(wrold)');
  expect(storedFiles(place)).toEqual([]);
});

// Their sizes decide in which order cspell asks its dictionaries.
const PRINT_SIZES = `
import fs from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { createSpellingDictionary, createSpellingDictionaryFromTrieFile } from 'cspell-dictionary';
import { decodeTrie } from 'cspell-trie-lib';

const english = gunzipSync(fs.readFileSync('node_modules/@cspell/dict-en_us/en_US.trie.gz')).toString();
const dictionaries = [
  createSpellingDictionaryFromTrieFile(english, 'english', 'test', {}),
  ...JSON.parse(fs.readFileSync('lists.json', 'utf8')).map((words) => createSpellingDictionary(words, 'list', 'test')),
];
const store = globalThis[Symbol.for('checkride.cspell')];
const sizeOf = ({ trie }, index) => store.dictionary('size', String(index), () => trie, decodeTrie, (_, size) => ({ size })).size;
console.log(JSON.stringify({ ours: dictionaries.map(sizeOf), theirs: dictionaries.map(({ size }) => size) }));
`;

test('a stored dictionary has the size that cspell would count', async () => {
  const anyWord = fc.string({
    unit: fc.constantFrom(...'a b c d e ö ß 語 𝒜 😀'.split(' ')),
    minLength: 1,
    maxLength: 8,
  });
  const lists = await fc.sample(fc.array(anyWord, { minLength: 20, maxLength: 200 }), { seed: 1, numRuns: 20 });
  const place = spellProject(SMALL).link(['cspell-dictionary', 'cspell-trie-lib']);
  await place.cli(['--only', 'spell']);
  const [preload] = fs.globSync('.check/.state/*/tools/spell/preload.txt', { cwd: place.dir });
  expect(fs.globSync('.check/.state/**/*.{js,cjs,mjs}', { cwd: place.dir }), 'ESLint would lint these').toEqual([]);
  place.write({ 'lists.json': JSON.stringify(lists), 'sizes.mjs': PRINT_SIZES });
  const { stdout } = await place.run([process.execPath, '--require', place.path(preload), 'sizes.mjs']);
  const { ours, theirs } = JSON.parse(stdout);
  expect(ours).toHaveLength(21);
  expect(ours).toEqual(theirs);
});
