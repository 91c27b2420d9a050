import fs from 'node:fs';
import path from 'node:path';

import { describe, expect, test } from 'vitest';

import { executed, projectWith, sh, toolProject } from '../support/checks.ts';
import { type Files, type Project, project } from '../support/project.ts';

/** The exit codes of one check, before and after a change. */
async function exitCodesAround(repo: Project, name: string, change: () => unknown) {
  const before = await repo.cli(['--only', name]);
  change();
  return [before.exitCode, (await repo.cli(['--only', name])).exitCode];
}

const compilerOptions = { module: 'preserve', allowImportingTsExtensions: true, lib: ['es2022'], types: [] };
const QUICK_CSPELL = { loadDefaultConfiguration: false, useGitignore: true, unknownWords: 'report-flagged' };

describe('a stored pass is not reused after a change in', () => {
  test.each<[string, string, Files, Files]>([
    [
      'a tsconfig outside the repository, named by one inside',
      'types',
      {
        'tsconfig.json': { extends: './config/base', compilerOptions, include: ['src'] },
        'config/base.json': { extends: '../../common/base.json' },
        '../common/base.json': { compilerOptions: { strict: false } },
        'src/a.ts': 'export const a = (b) => b;\n',
      },
      { '../common/base.json': { compilerOptions: { strict: true } } },
    ],
    [
      'a source that is imported from outside the repository',
      'types',
      {
        'src/a.ts': "import { b } from '../../common/b.ts';\nexport const a: number = b;\n",
        '../common/b.ts': 'export const b = 1;\n',
      },
      { '../common/b.ts': "export const b = '';\n" },
    ],
    [
      'a lint config outside the repository',
      'lint',
      { '.oxlintrc.json': { extends: ['../common/lint.json'] }, '../common/lint.json': {}, 'src/a.ts': 'debugger;\n' },
      { '../common/lint.json': { rules: { 'no-debugger': 'error' } } },
    ],
    [
      'a git-ignored config that another imports',
      'spell',
      {
        'cspell.json': { ...QUICK_CSPELL, import: ['./generated/words.json'] },
        'generated/words.json': {},
      },
      { 'generated/words.json': { flagWords: ['source'] } },
    ],
    [
      'a config with no usual name that another extends',
      'docs',
      {
        '.markdownlint.json': { extends: './style.rules' },
        'style.rules': { MD018: false, MD041: false },
        'a.md': '#Title\n',
      },
      { 'style.rules': {} },
    ],
    [
      'a git-ignored source that .ignore brings back',
      'struct',
      { '.ignore': '!generated\n', 'generated/a.ts': '' },
      { 'generated/a.ts': 'alert(1);\n' },
    ],
  ])('%s', async (_, name, files, change) => {
    const repo = toolProject(files);
    expect(await exitCodesAround(repo, name, () => repo.write(change))).toEqual([0, 1]);
  });

  test('a file that a tool reaches only through a linked directory', async () => {
    const repo = toolProject({ 'vendor/a.md': '# Title\n' });
    fs.symlinkSync('vendor', repo.path('docs'));
    expect(await exitCodesAround(repo, 'docs', () => repo.write({ 'vendor/a.md': '#Title\n' }))).toEqual([0, 1]);
  });

  test('what a linked file leads to', async () => {
    const repo = project({ '.gitignore': 'out\n', 'out/logo.png': '', 'a.md': '[logo](logo.png)\n' });
    fs.symlinkSync('out/logo.png', repo.path('logo.png'));
    expect(await exitCodesAround(repo, 'links', () => repo.remove('out/logo.png'))).toEqual([0, 1]);
  });

  test('a Markdown file whose extension is in capitals', async () => {
    const repo = project({ 'a.MARKDOWN': '' });
    expect(await exitCodesAround(repo, 'links', () => repo.write({ 'a.MARKDOWN': '[a](b)\n' }))).toEqual([0, 1]);
  });

  test.each([
    ['a mistyped input', ['other', 'scr/**'], 'src/state'],
    ['an input among reports', ['other', 'coverage/lcov.info'], 'coverage/lcov.info'],
    ['an input outside the repository', ['other', '../common/state'], '../common/state'],
  ])('%s', async (_, inputs, file) => {
    const probe = sh(`grep -q good ${file}`, { inputs });
    const repo = projectWith({ probe }, { '.gitignore': 'coverage\n', other: '', [file]: 'good' });
    expect(await exitCodesAround(repo, 'probe', () => repo.write({ [file]: 'bad' }))).toEqual([0, 1]);
    expect((await repo.cli(['--list'])).stderr).toContain(inputs[1]);
  });

  test("a custom check's own script", async () => {
    const probe = { command: 'sh', args: ['./probe.sh'], inputs: ['src'] };
    const repo = projectWith({ probe }, { 'src/a': '', 'probe.sh': 'true' });
    expect(await exitCodesAround(repo, 'probe', () => repo.write({ 'probe.sh': 'false' }))).toEqual([0, 1]);
  });

  test.each([
    ['the record of an install', 'node_modules/.package-lock.json', '{ "packages": {} }'],
    ["Prisma's client under pnpm", 'node_modules/.pnpm/client/node_modules/.prisma/client/index.d.ts', 'new'],
  ])('%s', async (_, file, text) => {
    const client = 'node_modules/.pnpm/client/node_modules/@prisma/client';
    const files = { a: '', [`${client}/package.json`]: {}, 'node_modules/@prisma/.keep': '', [file]: '{}' };
    const repo = projectWith({ probe: sh('true', { inputs: ['a'] }) }, files);
    fs.symlinkSync(path.join('../..', client), repo.path('node_modules/@prisma/client'));
    await exitCodesAround(repo, 'probe', () => repo.write({ [file]: text }));
    expect(executed(repo)).toEqual(['probe']);
  });
});

test("spelling leaves out what only git's exclude file hides, as the cache does", async () => {
  const repo = toolProject({ 'kept.md': 'wrold\n' });
  repo.write({ '.git/info/exclude': 'my *\nkept.md\n', 'my [notes].md': 'wrold\n', 'my folder/a.md': 'wrold\n' });
  const { stderr } = await repo.cli(['--only', 'spell']);
  expect(stderr).toContain('kept.md:1:1');
  expect(stderr).not.toContain('my ');
});

test('a pattern that only looks like a way out of the repository keeps the cache on', async () => {
  const rules = { 'no-restricted-imports': ['off', { patterns: ['../*', '../../**', '/tmp'] }] };
  const repo = toolProject({
    '.oxlintrc.json': { rules },
    'old/tsconfig.json': Buffer.from('{"extends":"./a"}', 'utf16le'),
  });
  await exitCodesAround(repo, 'lint', () => {});
  expect(executed(repo)).toEqual([]);
});
