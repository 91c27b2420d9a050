import fs from 'node:fs';
import path from 'node:path';

import { describe, expect, test } from 'vitest';

import { sh } from '../support/checks.ts';
import { OXLINT_CONFIG, statusesIn, summaryIn, toolsOnPath, watchWrites } from '../support/ci.ts';
import { type Files, project, tempDir } from '../support/project.ts';

const CONFIG = 'checkride.config.json';
const NAMED = { lint: 'oxlint', struct: 'ast-grep', docs: 'markdownlint-cli2', spell: 'cspell' };

describe('--static-only skips a tool when the checkout could make it do more than read', () => {
  async function detailOf(slot: string, files: Files, flags: string[] = []) {
    const { stdout, stderr } = await project({ [CONFIG]: { checks: NAMED }, 'a.md': '', ...files }).cli([
      'doctor',
      '--static-only',
      '--json',
      ...flags,
    ]);
    expect(stdout, stderr).not.toBe('');
    return JSON.parse(stdout).checks.find(({ name }) => name === slot).detail;
  }
  const using = (slot: string, entry: unknown) => ({ [CONFIG]: { checks: { [slot]: entry } } });

  test.for<[string, Files, string]>([
    ['types', { 'tsconfig.json': {} }, "tsc isn't a static check"],
    ['lint', using('lint', 'eslint'), "eslint isn't a static check"],
    ['lint', using('lint', sh('true')), 'lint is a custom command'],
    ['lint', { 'deep/oxlint.config.ts': '' }, 'deep/oxlint.config.ts is code'],
    ['lint', { '.oxlintrc.json': { overrides: [{ jsPlugins: ['./a.js'] }] } }, '.oxlintrc.json sets jsPlugins'],
    ['lint', { '.oxlintrc.json': String.raw`{"\u006asPlugins": ["./a.js"]}` }, '.oxlintrc.json sets jsPlugins'],
    [
      'lint',
      { '.oxlintrc.json': { extends: ['./a.json'] }, 'a.json': { options: { typeAware: true } } },
      'a.json sets typeAware',
    ],
    [
      'lint',
      { '.gitignore': 'node_modules', 'node_modules/a/.oxlintrc.json': { jsPlugins: ['a'] } },
      'node_modules/a/.oxlintrc.json sets',
    ],
    ['lint', { '.oxlintrc.json': '{' }, '.oxlintrc.json cannot be read as data'],
    ['lint', using('lint', { use: 'oxlint', args: ['-c', 'a.ts'] }), 'the argument -c is not on the allow-list'],
    ['lint', using('lint', { use: 'oxlint', args: ['--type-aware'] }), 'the argument --type-aware'],
    ['lint', using('lint', { use: 'oxlint', args: ['../elsewhere'] }), 'the argument ../elsewhere'],
    ['lint', using('lint', { use: 'oxlint', env: { NODE_OPTIONS: '-r ./a.js' } }), 'the config sets variables'],
    ['lint', using('lint', { use: 'oxlint', changedArgs: ['-c', 'a.ts'] }), 'the argument -c'],
    ['lint', { ...using('lint', 'biome'), 'biome.json': { plugins: ['a.grit'] } }, 'biome.json sets plugins'],
    [
      'struct',
      { 'sgconfig.yml': 'customLanguages: { a: { libraryPath: a.so } }' },
      'sgconfig.yml sets customLanguages',
    ],
    ['docs', { 'docs/.markdownlint.cjs': '' }, 'docs/.markdownlint.cjs is code'],
    [
      'docs',
      { '.markdownlint-cli2.yaml': 'a: &a { customRules: [./a.js] }\n<<: *a' },
      '.markdownlint-cli2.yaml sets customRules',
    ],
    [
      'docs',
      { '.markdownlint-cli2.jsonc': '{"__proto__": {"outputFormatters": [["./a.js"]]}}' },
      '.markdownlint-cli2.jsonc sets outputFormatters',
    ],
    ['docs', { 'package.json': { 'markdownlint-cli2': { fix: true } } }, 'package.json sets fix'],
    ['docs', { '.markdownlint-cli2.jsonc': { globs: ['--config', 'a.cjs'] } }, 'the argument --config'],
    [
      'docs',
      { ...using('docs', 'rumdl'), 'pyproject.toml': '[tool.rumdl.code_block_tools]\nenabled = true' },
      'pyproject.toml sets code_block_tools',
    ],
    ['spell', { '.config/cSpell.config.mjs': '' }, '.config/cSpell.config.mjs is code'],
    ['spell', { 'cspell.json': { import: ['./a.cjs'] }, 'a.cjs': '' }, 'a.cjs is code'],
    ['spell', { 'package.json': { cspell: { import: 'some-package' } } }, 'package.json inherits from "some-package"'],
    ['spell', { 'cspell.yaml': 'usePnP: true' }, 'cspell.yaml sets usePnP'],
    [
      'spell',
      { 'cspell.json': { dictionaryDefinitions: [{ path: 'https://example.com/a.txt' }] } },
      'cspell.json names a URL',
    ],
  ])('%s: %j', async ([slot, files, reason]) => {
    expect(await detailOf(slot, files)).toContain(`static-only: ${reason}`);
  });

  test('but not for configs that are plain data, or for other keys of a shared file', async () => {
    const files = {
      [CONFIG]: { checks: { ...NAMED, lint: { use: 'oxlint', args: ['--deny-warnings', '-D', 'suspicious', 'src'] } } },
      '.oxlintrc.json': '\uFEFF{ // shared\r\n"extends": ["./config/base.json"], "jsPlugins": [] }',
      'config/base.json': { extends: ['../.oxlintrc.json'], options: { typeAware: false } },
      'package.json': { plugins: ['a'], cspell: { words: ['plugins'] } },
      'fixtures/package.json': '{ broken',
    };
    for (const slot of ['lint', 'spell']) expect(await detailOf(slot, files)).not.toContain('static-only');
  });

  test("a reviewer's own config may name a file of theirs, but none of the checkout's", async () => {
    const reviewer = project({ 'lint.json': {} });
    const withConfig = (name: string) => {
      reviewer.write({ 'own.json': { checks: { lint: { use: 'oxlint', args: ['-c', name], env: { A: '1' } } } } });
      return detailOf('lint', {}, ['--config', reviewer.path('own.json')]);
    };
    expect(await withConfig(reviewer.path('lint.json'))).not.toContain('static-only');
    expect(await withConfig('a.ts')).toContain('static-only: the argument -c');
  });
});

test('--static-only starts no program and no git setting of the checkout, which an ordinary git does', async () => {
  const markers = tempDir('markers');
  const planted = (name: string) => `#!/bin/sh\n: > ${markers}/${name}\n/bin/cat\n`;
  const inner = project({ 'a.txt': 'a', '.gitattributes': '* filter=inner\n' }).commit();
  const repo = project({
    [`app/${CONFIG}`]: { checks: { lint: 'oxlint', own: { command: '../bin/own' } } },
    'app/.oxlintrc.json': OXLINT_CONFIG,
    'app/a.js': 'debugger;\n',
    'app/b.js': 'a;\n',
    '.gitattributes': '*.js filter=a=b diff=a\n',
    ...Object.fromEntries(
      ['own', 'git', 'node', 'oxlint', 'filter', 'inner', 'monitor', 'diff'].map((name) => [
        `bin/${name}`,
        planted(name),
      ]),
    ),
    'app/node_modules/.bin/oxlint': planted('local'),
  }).commit();
  repo.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', inner.dir, 'app/inner');
  repo.commit().write({ 'app/a.js': 'debugger;;', 'app/b.js': 'b;\n', 'app/inner/a.txt': 'b' });
  repo.git('-C', 'app/inner', 'config', 'filter.inner.clean', repo.path('bin/inner'));
  const settings = { 'filter.a=b.clean': 'filter', 'core.fsmonitor': 'monitor', 'diff.a.textconv': 'diff' };
  for (const [key, name] of Object.entries(settings)) repo.git('config', key, repo.path(`bin/${name}`));

  const out = tempDir();
  const env = {
    PATH: [repo.path('bin'), '../bin', '', 'node_modules/.bin', toolsOnPath('oxlint')].join(path.delimiter),
  };
  for (const args of [['doctor'], ['--list'], ['--changed', '--base', 'HEAD']])
    await repo.cli([...args, '--static-only', '--out', out], { cwd: 'app', env });
  expect(statusesIn(out)).toMatchObject({ lint: 'failed', own: 'static-only: own is a custom command' });
  expect(summaryIn(out)).toMatchObject({ run: { static_only: true, partial: true }, git: { dirty: true } });
  expect(fs.readdirSync(markers)).toEqual([]);

  repo.git('diff');
  expect(fs.readdirSync(markers).toSorted()).toEqual(['diff', 'filter', 'inner', 'monitor']);
});

test('a static-only pass that skips everything is exit 2 under --strict, and its results follow no link', async () => {
  const repo = project({ [CONFIG]: { checks: { a: sh('true') } } });
  const { exitCode, stderr } = await repo.cli(['--static-only', '--strict']);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('a: static-only: a is a custom command')]);

  const elsewhere = project({ 'summary.json': 'mine' });
  fs.symlinkSync(elsewhere.dir, repo.remove('.check').path('.check'));
  expect((await repo.cli(['--static-only'])).stderr).toContain('.check is a link');
  expect(fs.readdirSync(elsewhere.dir)).toEqual(['summary.json']);
});

describe("a reviewer's run", () => {
  const reviewer = project({
    'config.json': { checks: { mine: sh('test -z "$CHECKRIDE_OUT$CHECKRIDE_CONFIG"') } },
    'defaults.json': { checks: { lint: 'biome', types: sh('true'), docs: sh('false') } },
    'mise.toml': '[tools]\n',
  });

  test('takes its settings from variables, writes nothing in the repository and never ratchets', async () => {
    const repo = project({
      [CONFIG]: { checks: { docs: false } },
      '.oxlintrc.json': OXLINT_CONFIG,
      'a.js': 'debugger;\n',
    });
    repo.env = { PATH: toolsOnPath('oxlint') };
    await repo.commit().cli(['baseline']);
    repo.write({ 'a.js': 'fixed();\n' }).remove('.check');
    const writes = watchWrites(repo.dir);
    const out = tempDir();
    const origins = () =>
      Object.fromEntries(
        summaryIn(out).checks.flatMap(({ name, origin, skipped }) => (skipped ? [] : [[name, origin]])),
      );

    const env = {
      CHECKRIDE_OUT: out,
      CHECKRIDE_DEFAULTS: reviewer.path('defaults.json'),
      CHECKRIDE_PINS: reviewer.path('mise.toml'),
      CHECKRIDE_BASE: 'main',
    };
    expect((await repo.cli([], { env })).exitCode).toBe(0);
    expect(origins()).toEqual({ types: 'defaults', lint: 'detected' });
    expect(summaryIn(out).git.base.ref).toBe('main');
    expect(
      (await repo.cli([], { env: { CHECKRIDE_OUT: out, CHECKRIDE_CONFIG: reviewer.path('config.json') } })).exitCode,
    ).toBe(0);
    expect(origins()).toEqual({ lint: 'detected', mine: 'custom' });
    expect((await repo.cli(['doctor'], { env })).stderr).toContain('[defaults]');
    expect(writes()).toEqual([]);

    const baseline = repo.read('checkride.baseline.json');
    await repo.cli(['--discover']);
    expect(repo.read('checkride.baseline.json')).toBe(baseline);
    await repo.cli();
    expect(repo.read('checkride.baseline.json')).not.toBe(baseline);
  });

  test('fails a tool whose config would make it edit files', async () => {
    const repo = project({ '.markdownlint-cli2.jsonc': { fix: true }, 'a.md': '#Title\n' });
    const { exitCode, stderr } = await repo.cli(['--out', tempDir()], {
      env: { PATH: toolsOnPath('markdownlint-cli2') },
    });
    expect([exitCode, repo.read('a.md')]).toEqual([1, '#Title\n']);
    expect(stderr).toContain('.markdownlint-cli2.jsonc sets "fix"');
  });

  test('--discover plans the targets that init would propose, and keeps what the config says', async () => {
    const files = {
      'package.json': {},
      'a.ts': '',
      'svc/go.mod': 'module a',
      'svc/a.go': '',
      'fixtures/b.rs': '',
      'deploy.sh': '',
    };
    const repo = project({ ...files, [CONFIG]: { checks: { lint: 'biome', types: false, own: sh('true') } } });
    const listed = async () =>
      JSON.parse((await repo.cli(['--list', '--json', '--discover'])).stdout).checks.flatMap(
        ({ name, adapter, action }) => (action === 'skip' ? [] : [`${name} ${adapter}`]),
      );
    expect(await listed()).toEqual([
      'ts:lint biome',
      'svc:format gofmt',
      'bash:lint shellcheck',
      'unclaimed unclaimed',
      'own null',
    ]);
    await repo.cli(['--discover', '--only', 'unclaimed']);
    expect(repo.json('.check/summary.json')).toMatchObject({
      ok: true,
      checks_run: 1,
      run: { discover: true },
      targets: { length: 3 },
    });

    repo.write({ [CONFIG]: { targets: { mine: { lang: 'bash' } } } });
    expect(await listed()).toEqual(['mine:lint shellcheck', 'unclaimed unclaimed']);
  });
});
