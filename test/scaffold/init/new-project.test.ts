import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';

import { parseTar } from 'nanotar';
import { describe, expect, it } from 'vitest';

import { renderProject } from '../../../generators/compose.ts';
import { snapshot } from '../../support/init.ts';
import { cleanEnv, Project, project, REPO_ROOT, tempDir } from '../../support/project.ts';

/** Pinning a published build spares packing this one. */
const QUICK = ['--runtime', '@acme/checkride@1.2.3'];
const MANIFEST = '.checkride/manifest.json';

describe('--dry-run', () => {
  it.each([
    ['flat', 'npm'],
    ['monorepo', 'yarn'],
    ['hybrid', 'bun'],
  ])('--json is what a real run writes, for %s under %s', async (shape, pm) => {
    const place = project({ 'README.md': '# Mine\n', '.gitignore': 'mine\r\n' });
    const before = snapshot(place);
    const flags = ['init', '--shape', shape, '--pm', pm, '--author', 'Zoë "Z" <z@example.com>', '--json'];
    const dry = await place.cli([...flags, '--dry-run']);
    expect(snapshot(place)).toEqual(before);
    expect(place.has('.git')).toBe(false);

    expect((await place.cli(flags)).stdout).toBe(dry.stdout);
    const { mode, files, next_steps } = JSON.parse(dry.stdout);
    expect({ mode, next_steps }).toEqual({ mode: 'new', next_steps: [`${pm} install`, `${pm} run check`] });
    expect(files.map((file: { path: string }) => file.path).toSorted()).toEqual(Object.keys(snapshot(place)));
    for (const file of files) {
      const hasText = file.action !== 'keep' && !file.path.endsWith('.tgz');
      expect(file.contents, file.path).toBe(hasText ? place.read(file.path) : undefined);
    }
  });

  it('shows a tree, and does not even make the directory', async () => {
    const place = project();
    const { exitCode, stdout, stderr } = await place.cli(['init', 'a/b', '--dry-run', '--install', ...QUICK]);
    expect({ exitCode, stdout }).toEqual({ exitCode: 0, stdout: '' });
    expect(stderr).toContain('├── src/\n│   ├── duration/\n');
    expect(fs.readdirSync(place.dir)).toEqual([]);
  });
});

describe('a new project', () => {
  it('gets a repository, unless it is inside one', async () => {
    const outside = project();
    const { stderr } = await outside.cli(['init', "it's here", ...QUICK]);
    expect(stderr).toContain(`Next:\n  cd 'it'\\''s here'\n  pnpm install\n  pnpm check\n`);
    expect(stderr).toMatch(/npx .* pnpm install\n {2}npx .* pnpm check\n$/);
    expect(new Project(outside.path("it's here")).git('branch', '--show-current')).toBe('main\n');

    const inside = project().commit();
    await inside.cli(['init', 'part', ...QUICK]);
    expect([inside.has('part/package.json'), inside.has('part/.git')]).toEqual([true, false]);
  });

  it('is left alone by a second init, whatever the user has changed', async () => {
    const place = project();
    await place.cli(['init', '--shape', 'hybrid', '--no-hook']);
    place.remove('src/total').remove('.editorconfig').write({ 'tsconfig.json': '{}\n' });
    const before = snapshot(place);
    expect((await place.cli(['init', '--shape', 'hybrid', '--no-hook'])).exitCode).toBe(0);
    expect((await place.cli(['init'])).stderr).toContain('Nothing to change');
    expect(snapshot(place)).toEqual(before);
  });

  it('has the seven scripts, exact versions, and a workflow unless --no-ci', async () => {
    const place = project();
    await place.cli(['init', 'a', ...QUICK]);
    await place.cli(['init', 'b', '--no-ci', '--add', 'format', ...QUICK]);
    const { scripts, devDependencies } = place.json('a/package.json');
    const variants = ['', ':all', ':json', ':bail', ':changed', ':fix', ':doctor'];
    expect(Object.keys(scripts)).toEqual(expect.arrayContaining(variants.map((variant) => `check${variant}`)));
    expect(devDependencies.checkride).toBe('npm:@acme/checkride@1.2.3');
    for (const version of Object.values(devDependencies)) expect(version).toMatch(/(^|@)\d+\.\d+\.\d+$/);
    expect(place.read('a/.github/workflows/check.yml')).toMatch(/pnpm check --strict[^]*guard --base/);
    expect(place.has('b/.github')).toBe(false);
    expect(place.json('b/checkride.config.json').checks.format).toBe('oxfmt');
  });

  it.each([
    ['MIT', 'Permission is hereby granted'],
    ['BSD-3-Clause', '3. Neither the name'],
    ['UNLICENSED', 'A & B. All rights reserved'],
    ['MPL-2.0', 'SPDX-License-Identifier: MPL-2.0'],
  ])('gets the %s licence', async (license, text) => {
    const place = project();
    await place.cli(['init', '--license', license, '--author', 'A & B', ...QUICK]);
    expect(place.read('LICENSE')).toContain(text);
  });

  it.each([
    ['Zoë’s Café', 'zoes-cafe'],
    ['数据', 'app'],
    ['vitest', 'vitest-app'],
    ['http', 'http-app'],
  ])('in the directory %s is named %s', async (directory, name) => {
    const place = new Project(tempDir(directory));
    await place.cli(['init', ...QUICK]);
    expect(place.json('package.json').name).toBe(name);
  });

  it.each([
    [['--name', 'My App'], "cannot be a package's name"],
    [['--name', ''], "cannot be a package's name"],
    [['--name', '../up'], "cannot be a package's name"],
    [['--name', 'typescript'], 'depends on a package of that name'],
    [['--name', '@a/b', '--scope', 'c'], 'Give one'],
    [['--scope', 'A B'], 'cannot be a scope'],
    [['--scope', '@types'], 'type definitions'],
    [['--author', 'two\nlines'], 'one line'],
    [['--license', 'do what you like'], 'SPDX'],
    [['--shape', 'monorep'], 'Did you mean "monorepo"?'],
    [['--add', 'lints'], 'Did you mean "lint"?'],
    [['--harness', 'vim'], '--harness takes'],
    [['--hook', 'gate', '--no-hook'], 'contradict'],
    [['--runtime', 'checkride@latest'], 'exact version'],
    [['--lang', 'go', '--pm', 'npm'], 'for --lang ts only'],
    [['--lang', 'go', '--kind', 'api'], 'for --lang ts only'],
    [['--lang', 'go', '--no-starter'], 'for --lang ts only'],
    [['--kind', 'api', '--add', 'library'], 'needs a library'],
    [['second'], 'one directory'],
  ])('refuses %j before anything is written', async (flags, message) => {
    const place = project();
    const { exitCode, stderr } = await place.cli(['init', 'app', ...flags]);
    expect(stderr).toContain(message);
    expect(exitCode).toBe(2);
    expect(fs.readdirSync(place.dir)).toEqual([]);
  });

  it.each(['c#/app', 'why?', 'a:b'])('refuses the path %s, where its tools cannot run', async (directory) => {
    const place = project();
    const { exitCode, stderr } = await place.cli(['init', directory]);
    expect([exitCode, stderr.includes('cannot run in')]).toEqual([2, true]);
    expect(fs.readdirSync(place.dir)).toEqual([]);
  });

  it('refuses a file in place of the directory', async () => {
    const { exitCode, stderr } = await project({ notes: 'mine' }).cli(['init', 'notes/app', '--dry-run']);
    expect([exitCode, stderr.includes('notes is a file')]).toEqual([2, true]);
  });
});

describe('what is there', () => {
  it('is kept, and gives the defaults', async () => {
    const kept = { 'readme.rst': 'Mine\n', 'LICENSE.txt': '\uFEFF  Apache License\r\n  Version 2.0\r\n' };
    const manifest =
      '\uFEFF{\r\n\t"name": "@acme/tool",\r\n\t"version": "3.0.0",\r\n\t"packageManager": "bun@1.4.0"\r\n}';
    const place = project({ ...kept, 'package.json': manifest });
    expect((await place.cli(['init', '--pm', 'npm'])).stderr).toContain('is set up for bun');

    expect((await place.cli(['init', ...QUICK])).exitCode).toBe(0);
    for (const [file, text] of Object.entries(kept)) expect(place.read(file)).toBe(text);
    expect([place.has('README.md'), place.has('LICENSE')]).toEqual([false, false]);
    expect(place.read('package.json').startsWith(manifest.slice(0, -3))).toBe(true);
    expect(place.read('package.json')).not.toMatch(/[^\r]\n/);
    expect(place.json(MANIFEST).answers).toMatchObject({
      name: 'tool',
      scope: 'acme',
      pm: 'bun',
      license: 'Apache-2.0',
    });
  });

  it('may depend on checkride already, which is then not vendored', async () => {
    const place = project({
      'package.json': { devDependencies: { checkride: 'file:../c.tgz' } },
      'package-lock.json': '{}',
    });
    const { stdout } = await place.cli(['init', '--json']);
    expect(JSON.parse(stdout)).toMatchObject({ mode: 'new', next_steps: ['npm install', 'npm run check'] });
    expect(place.json('package.json').devDependencies.checkride).toBe('file:../c.tgz');
    expect(place.json(MANIFEST).build.tarball).toBeUndefined();
  });

  it.each([{ 'index.js': '' }, { 'package.json': { scripts: { build: 'make' } } }])(
    '%j is a project to adopt',
    async (files) => {
      const { stdout } = await project(files).cli(['init', '--dry-run', '--json', ...QUICK]);
      expect(JSON.parse(stdout).mode).toBe('existing');
    },
  );
});

describe('.checkride', () => {
  it('holds the whole package, under a name that its content decides', async () => {
    const place = project();
    await place.cli(['init']);
    const { tarball } = place.json(MANIFEST).build;
    expect(tarball).toMatch(/^\.checkride\/checkride-\d+\.\d+\.\d+-[\da-f]{12}\.tgz$/);
    expect(place.json('package.json').devDependencies.checkride).toBe(`file:${tarball}`);

    const entries = parseTar(gunzipSync(fs.readFileSync(place.path(tarball))));
    const listed = fs.readFileSync(path.join(REPO_ROOT, 'dist/files.txt'), 'utf8').trim().split('\n');
    expect(entries.map(({ name }) => name)).toEqual(listed.map((file) => `package/${file}`));
    const packed = JSON.parse(entries.find(({ name }) => name === 'package/package.json')?.text ?? '');
    expect(Object.keys(packed).filter((key) => /scripts|dependencies/i.test(key))).toEqual([]);

    const vendored = project(Object.fromEntries(entries.map(({ name, data = '' }) => [name, data])));
    await vendored.run([process.execPath, 'package/dist/bin.js', 'init', 'again']);
    expect(vendored.has(`again/${tarball}`), 'the vendored copy packs the same tarball').toBe(true);

    place.write({ '.gitignore': '*.tgz\n', '.gitattributes': '* text\n' }).commit();
    expect(place.git('ls-files', '--eol', tarball)).toMatch(/attr\/-text/);
  });

  it('records what was rendered and not what was merged, and its answers render the same again', async () => {
    const place = project({ '.gitignore': 'mine\n' });
    await place.cli(['init', '--shape', 'monorepo', '--add', 'format']);
    const { answers, build, files } = place.json(MANIFEST);
    expect(answers).toMatchObject({ year: new Date().getFullYear(), license: 'MIT', pm: 'pnpm', scope: 'project' });
    expect(files['.gitignore']).not.toContain('mine');
    expect(Object.keys(files).filter((file) => /\/src\/|README|LICENSE/.test(file))).toEqual([]);

    const again = (await renderProject({ ...answers, tarball: build.tarball })).files.filter(({ starter }) => !starter);
    expect(Object.fromEntries(again.map((file) => [file.path, file.contents]))).toEqual(files);
  });

  it('refuses the manifest of a newer build', async () => {
    const { exitCode, stderr } = await project({ [MANIFEST]: { schema_version: 2 } }).cli(['init']);
    expect([exitCode, stderr.includes('newer checkride')]).toEqual([2, true]);
  });
});

describe('a killed init', () => {
  it.each([0, 1, 7, 25, Infinity])('is finished by the same command, with %d files in place', async (count) => {
    const whole = project();
    await whole.cli(['init', '--shape', 'hybrid', ...QUICK]);
    const wanted = snapshot(whole);
    const inOrder = [
      ['.checkride/unfinished.json', whole.read(MANIFEST)],
      ...Object.keys(wanted).map((file) => [file, whole.read(file)]),
    ];
    const killed = project({
      '.checkride-staging/0.new': 'half',
      ...Object.fromEntries(inOrder.slice(0, count)),
    });

    expect((await killed.cli(['init', '--shape', 'hybrid', ...QUICK])).exitCode).toBe(0);
    expect(snapshot(killed)).toEqual(wanted);
    expect(killed.has('.git')).toBe(true);
  });
});

describe('--install', () => {
  /** A stand-in for the package manager, which exits with the code given for each of its two steps. */
  async function installWith(install: number, check: number) {
    const script = `#!/bin/sh\necho "ran $1"\ncase $1 in install) exit ${install};; check) exit ${check};; esac\n`;
    const PATH = [project({ pnpm: script }).dir, cleanEnv().PATH].join(path.delimiter);
    return project().cli(['init', '--install', ...QUICK], { env: { PATH } });
  }

  it.each([0, 1, 2])("ends with the first check's exit code, %d", async (code) => {
    const { exitCode, stdout, stderr } = await installWith(0, code);
    expect({ exitCode, stdout }).toEqual({ exitCode: code, stdout: '' });
    expect(stderr).toMatch(/ran install[^]*ran check/);
  });

  it('does not go round a manager that refuses to run', async () => {
    const PATH = [project({ pnpm: '#!/bin/sh\necho "no, not here" >&2\nexit 1\n' }).dir, cleanEnv().PATH].join(
      path.delimiter,
    );
    const { exitCode, stderr } = await project().cli(['init', '--install', ...QUICK], { env: { PATH } });
    expect(exitCode).toBe(2);
    expect(stderr).toContain('no, not here');
    expect(stderr).not.toContain('npx');
  });

  it('gets the pinned yarn through npx where there is only yarn 1', async () => {
    const bins = project({ yarn: '#!/bin/sh\necho 1.22.22\n', npx: '#!/bin/sh\necho "npx got $*"\n' });
    const env = { PATH: [bins.dir, cleanEnv().PATH].join(path.delimiter) };
    const { stderr } = await project().cli(['init', '--install', '--pm', 'yarn', ...QUICK], { env });
    expect(stderr).toMatch(/npx got .* -p @yarnpkg\/cli-dist@4\S+ yarn install/);
  });

  it('stops at an install that fails', async () => {
    const { exitCode, stderr } = await installWith(1, 0);
    expect(exitCode).toBe(2);
    expect(stderr).toContain('"pnpm install" exited 1');
    expect(stderr).not.toContain('ran check');
  });
});
