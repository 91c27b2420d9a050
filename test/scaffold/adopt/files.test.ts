import fs from 'node:fs';

import { describe, expect, test } from 'vitest';

import { parseToml } from '../../../src/lib/formats/toml.ts';
import { VERSION } from '../../../src/model/build.ts';
import { adopt, repoWith } from '../../support/adopt.ts';
import { type Project, project } from '../../support/project.ts';

const changedLines = (repo: Project, file: string) =>
  repo
    .git('diff', '--unified=0', '--', file)
    .split('\n')
    .filter((line) => /^[-+](?![-+]{2})/.test(line));

const snapshot = (repo: Project) =>
  fs
    .readdirSync(repo.dir, { recursive: true, encoding: 'utf8' })
    .toSorted()
    .map((file) => `${file} ${fs.lstatSync(repo.path(file)).mtimeMs}`);

const MANIFEST = { version: '1.0.0', scripts: { start: 'node .' }, name: 'x', devDependencies: { a: '1', z: '1' } };

describe('the files that init edits', () => {
  test.each([
    ['tabs', '\t', '\n', ''],
    ['four spaces, CRLF and a byte order mark', '    ', '\r\n', '\uFEFF'],
  ])('a package.json with %s gains only our lines', async (_name, indent, eol, mark) => {
    const text = mark + JSON.stringify(MANIFEST, null, indent).replaceAll('\n', eol);
    const repo = project({ 'package.json': text, '.gitignore': `dist${eol}tmp` }).commit();
    await adopt(repo);
    const end = eol.slice(0, -1);
    expect(changedLines(repo, 'package.json')).toEqual([
      `+${indent}${indent}"check": "checkride",${end}`,
      expect.stringMatching(
        new RegExp(`^\\+${indent}${indent}"checkride": "file:.checkride/checkride-.*\\.tgz",${end}$`),
      ),
    ]);
    expect(repo.read('.gitignore')).toBe(`dist${eol}tmp${eol}.check/${eol}`);
    expect(repo.read('checkride.config.json')).toContain(`${eol}${indent}"checks"`);
  });

  test('new tables in package.json change no line either', async () => {
    const repo = project({ 'package.json': { name: 'x', main: 'a.js' }, 'a.js': '' }).commit();
    await adopt(repo);
    expect(changedLines(repo, 'package.json').filter((line) => line.startsWith('-'))).toEqual([]);
    expect(repo.json('package.json').scripts).toEqual({ check: 'checkride' });
    expect(repo.has(repo.json('package.json').devDependencies.checkride.slice('file:'.length))).toBe(true);
  });

  test('a repository that depends on checkride gets no second copy', async () => {
    const repo = repoWith({});
    await adopt(repo);
    expect(fs.readdirSync(repo.path('.checkride')).filter((name) => name.endsWith('.tgz'))).toEqual([]);
    expect(repo.json('package.json').devDependencies).toEqual({ checkride: VERSION });
  });

  test('a check script that runs something else stays, and AGENTS.md and the workflow go round it', async () => {
    const repo = repoWith({ check: 'svelte-kit sync' }, { 'knip.json': {} });
    await adopt(repo, '--ci');
    expect(repo.json('package.json').scripts).toEqual({ checkride: 'checkride', check: 'svelte-kit sync' });
    expect(repo.read('AGENTS.md')).toContain('`node_modules/.bin/checkride` exits 0');
    expect(repo.read('.github/workflows/check.yml')).toContain('run: node_modules/.bin/checkride --strict');
  });

  test("the user's Claude settings survive adding and removing our hooks", async () => {
    const own = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }] }, model: 'mine' };
    const text = JSON.stringify(own, null, '\t');
    const repo = repoWith({}, { '.claude/settings.json': text });
    await adopt(repo);
    expect(repo.json('.claude/settings.json')).toMatchObject({
      model: 'mine',
      hooks: { Stop: [own.hooks.Stop[0], {}] },
    });
    await repo.cli(['hooks', 'remove']);
    expect(repo.read('.claude/settings.json')).toBe(text);
  });

  test('a link stays a link', async () => {
    const repo = repoWith({}, { 'AGENTS.md': '# Ours\n', 'config/ignore': 'dist\n' });
    fs.symlinkSync('AGENTS.md', repo.path('CLAUDE.md'));
    fs.symlinkSync('config/ignore', repo.path('.gitignore'));
    await adopt(repo);
    expect(['CLAUDE.md', '.gitignore'].map((file) => fs.readlinkSync(repo.path(file)))).toEqual([
      'AGENTS.md',
      'config/ignore',
    ]);
    expect(repo.read('config/ignore')).toBe('dist\n.check/\n');
  });

  test('--dry-run shows a diff, changes nothing, and gives the bytes that a real run writes', async () => {
    const repo = project({ 'package.json': MANIFEST, 'package-lock.json': {} }).commit();
    const before = snapshot(repo);
    expect(await adopt(repo, '--dry-run', '--baseline')).toContain('+    "check": "checkride",');
    const { mode, files } = JSON.parse((await repo.cli(['init', '--dry-run', '--json'])).stdout);
    expect(snapshot(repo)).toEqual(before);

    expect(await adopt(repo)).toContain('"init --baseline"');
    expect(mode).toBe('existing');
    const texts = files.filter((file: object) => 'contents' in file);
    expect(texts.map(({ path }: { path: string }) => repo.read(path))).toEqual(
      texts.map(({ contents }: { contents: string }) => contents),
    );
    expect(repo.has('.check')).toBe(false);
  });

  test('a flag that can have no effect is pointed out', async () => {
    const repo = repoWith({ lint: 'eslint lib' });
    expect(await adopt(repo, '--license', 'ISC', '--pm', 'npm')).toContain(
      'Not used in an existing repository: --license.',
    );
    expect(await adopt(repo, '--runtime', 'ours@1.0.0')).toContain('Not used once checkride is set up: --runtime.');
  });

  test('a second init changes nothing, not even a hook that was removed', async () => {
    const repo = repoWith({ lint: 'eslint lib' });
    await adopt(repo, '--add', 'dead');
    await repo.cli(['hooks', 'remove', 'gate']);
    const before = snapshot(repo);
    expect(await adopt(repo)).toContain('Nothing to change.');
    expect(await adopt(repo, '--add', 'dead')).toContain('Nothing to change.');
    expect(snapshot(repo)).toEqual(before);
  });

  test.each([
    [['--shape', 'flat'], '--shape is for a new project'],
    [['--lang', 'go'], 'no go project to adopt'],
    [['--add', 'lint'], 'turns "lint" off'],
  ])('%s is refused with nothing written', async (flags, message) => {
    const repo = repoWith({}, { 'checkride.config.json': { checks: { lint: false } } });
    expect(await repo.cli(['init', ...flags])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
    expect(repo.has('.checkride')).toBe(false);
  });

  test('a run that was killed before its last file is finished by the next', async () => {
    const repo = project({ 'package.json': MANIFEST });
    const { files } = JSON.parse((await repo.cli(['init', '--json'])).stdout);
    expect(files.at(-1).path).toBe('.checkride/manifest.json');
    await adopt(repo.commit().remove('.checkride/manifest.json'));
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test('a directory inside a project is not adopted by mistake', async () => {
    const result = await repoWith({}).cli(['init'], { cwd: 'src' });
    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Run init there') });
  });

  test('a Dockerfile that installs from the manifest alone is pointed out', async () => {
    const repo = project({
      'package.json': MANIFEST,
      Dockerfile: 'FROM node\nCOPY package*.json ./\nRUN npm ci\n',
      'ops/all.Dockerfile': 'FROM node\nCOPY . .\nRUN npm ci\n',
    });
    const said = await adopt(repo);
    expect(said).toMatch(/^Dockerfile .*"COPY \.checkride \.checkride"/m);
    expect(said).not.toContain('all.Dockerfile');
  });
});

describe('--add', () => {
  test('sets up a missing tool, then another later', async () => {
    const repo = repoWith({});
    await adopt(repo, '--add', 'struct');
    await adopt(repo, '--add', 'format,mutation');
    expect(['sgconfig.yml', '.prettierrc.json', '.prettierignore'].filter((file) => !repo.has(file))).toEqual([]);
    expect(Object.keys(repo.json('package.json').devDependencies)).toEqual(
      expect.arrayContaining(['@ast-grep/cli', 'prettier', '@stryker-mutator/core']),
    );
    expect(repo.json('checkride.config.json').checks).toMatchObject({
      struct: 'ast-grep',
      format: 'prettier',
      mutation: { onRequest: true },
    });
    expect(repo.json('.checkride/manifest.json').answers.add).toEqual(['struct', 'format', 'mutation']);
  });

  test('keeps the tool and the config that a slot already has', async () => {
    const repo = repoWith({}, { '.prettierrc': 'semi: false\n', 'eslint.config.js': '' });
    await adopt(repo, '--add', 'format,lint');
    expect(['.prettierrc.json', '.oxlintrc.json'].filter((file) => repo.has(file))).toEqual([]);
    expect(repo.json('checkride.config.json').checks).toMatchObject({ format: 'prettier', lint: 'eslint' });
    expect(Object.keys(repo.json('package.json').devDependencies).toSorted()).toEqual(['checkride', 'prettier']);
  });

  test("goes to the language's target at the root", async () => {
    const mixed = repoWith({}, { 'api/go.mod': 'module api\n' });
    await adopt(mixed, '--add', 'dead,docs');
    expect(mixed.json('checkride.config.json')).toMatchObject({
      targets: { ts: { checks: { dead: 'fallow' } } },
      checks: { docs: 'markdownlint-cli2' },
    });
  });

  test('in a project that init created, gives what --add would have given at the start', async () => {
    const [early, late] = [project(), project()];
    await adopt(early, '--add', 'mutation,editor');
    await adopt(late);
    expect(await adopt(late)).toContain('Nothing to change.');
    await adopt(late, '--add', 'mutation,editor');
    for (const file of [
      'package.json',
      'cspell.json',
      'stryker.config.json',
      '.vscode/settings.json',
      'checkride.config.json',
      '.checkride/manifest.json',
    ]) {
      expect(late.json(file), file).toEqual(early.json(file));
    }
  });
});

describe('a repository with no package.json', () => {
  test.each([
    ['go.mod', 'module x\n', 'go-build'],
    ['Cargo.toml', '[package]\nname = "x"\n', 'cargo-check'],
    ['pyproject.toml', '[tool.mypy]\n', 'mypy'],
    ['main.tf', '', 'terraform'],
    ['run.sh', '#!/bin/sh\n', 'shellcheck'],
  ])('%s is adopted in place, through the launcher', async (file, text, tool) => {
    const repo = project({ [file]: text });
    expect(await adopt(repo)).toMatch(/\n {2}\.checkride\/bin\/checkride\n$/);
    expect(repo.has('mise.toml')).toBe(false);
    expect(Object.values(repo.json('checkride.config.json').checks)).toContain(tool);
    expect([repo.has('.checkride/bin/checkride'), repo.has('package.json'), repo.read(file)]).toEqual([
      true,
      false,
      text,
    ]);
  });

  test.each([
    ['mise.toml', '# ours\r\n[tools] # pins\r\nnode = "22"\r\ngo = "1.26.3"'],
    ['mise.toml', '[env]\n_.path = ["bin"] # first\nA = "1"\n'],
    ['mise.toml', "tools.go = '1.26.3'\n[env._]\npath = 'bin'\n"],
    ['.mise.toml', '[tasks.x]\nrun = "true"\n'],
  ])('its own %s keeps all that it had: %j', async (file, text) => {
    const repo = project({ 'go.mod': 'module x\n', [file]: text });
    await adopt(repo, '--add', 'lint');
    const [before, after] = [text, repo.read(file)].map((toml) => JSON.parse(JSON.stringify(parseToml(toml, file))));
    expect(after.env._.path).toEqual(['.checkride/bin', before.env?._.path ?? []].flat());
    expect(after.tools).toMatchObject({
      node: expect.any(String),
      'golangci-lint': expect.any(String),
      ...before.tools,
    });
    for (const line of text.split('\n').filter((one) => !one.includes('path'))) expect(repo.read(file)).toContain(line);
  });
});
