import path from 'node:path';

import { expect, test, type TestContext } from 'vitest';
import { parse } from 'yaml';

import { adopt, repoWith } from '../../test/support/adopt.ts';
import { expectExit } from '../../test/support/exit.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { cleanEnv, type Files, type Project, project, tempDir } from '../../test/support/project.ts';
import { managerEnv } from '../support/managers.ts';
import { mustRun, npmTools } from '../support/provision.ts';
import { pipTools } from '../support/python.ts';

const CONFIG = '.pre-commit-config.yaml';
const STOCK = ['pre-commit==4.7.0', 'pre-commit-hooks==6.0.0'];
const MORE = ['detect-secrets==1.5.0', 'codespell==2.4.3', 'typos==1.54.1', 'check-manifest==0.51', 'setuptools'];

const hook = (id: string, more = '', entry = id) =>
  `      - id: ${id}\n        name: ${id}\n        entry: ${entry}\n        language: system\n${more}`;
const hooks = (...list: string[]) => `repos:\n  - repo: local\n    hooks:\n${list.join('')}`;
const TEXT = '        types: [text]\n';
const JSON_FILES = '        types: [json]\n';

async function withHooks(context: TestContext, packages: string[], files: Files) {
  const repo = project(files).commit();
  const bin = path.join(await pipTools(context, packages), 'bin');
  repo.env = { PATH: `${bin}:${cleanEnv().PATH}`, PRE_COMMIT_HOME: tempDir('home') };
  return repo;
}

/** Runs the hooks on the adoption commit, and gives the ids of those that fail. */
async function failingHooks(repo: Project) {
  repo.git('add', '--all');
  const { stdout, stderr } = await repo.run(['python', '-m', 'pre_commit', 'run']);
  expect(stdout + stderr).toMatch(/Passed|Failed/);
  return [...stdout.matchAll(/^- hook id: (.*)/gm)].map(([, id]) => id);
}

/** Console scripts name the directory that their environment was made in, so these start the modules. */
const stock = (id: string, more = '') => hook(id, more, `python -m pre_commit_hooks.${id.replaceAll('-', '_')}`);

test("the adoption commit passes pre-commit's large-file hook and a licence-header hook", async (t) => {
  const config = hooks(
    stock('check-added-large-files'),
    hook(
      'insert-license',
      `${TEXT}        files: \\.(sh|md)$\n        exclude: '^docs/' # ours\n`,
      `sh -c '! grep -L Copyright "$@" | grep .' --`,
    ),
  );
  const repo = await withHooks(t, STOCK, { 'go.mod': 'module x\n', [CONFIG]: config });
  expect(await adopt(repo)).toContain('+        exclude: ^[.]checkride/\n');
  expect(await failingHooks(repo)).toEqual([]);
  expect(repo.git('diff', '--cached', '--numstat', CONFIG)).toMatch(/^2\t1\t/);
  expectExit(await repo.cli(['guard', '--base', 'HEAD']), 0);
  expect(await adopt(repo)).toContain('Nothing to change');

  const both = ['check-added-large-files', 'insert-license'];
  expect(await failingHooks(repo.write({ 'big.sh': 'x'.repeat(600_000) }))).toEqual(both);
  expect(await failingHooks(repo.remove('big.sh').write({ [CONFIG]: config }))).toEqual(both);
});

test.runIf(IS_LONG_RUN)('it passes the other stock hooks, and check-manifest', async (t) => {
  const config = hooks(
    stock(
      'check-added-large-files',
      '        exclude: |\n          (?x)^(\n            data/.*  # ours\n          )$\n',
    ),
    stock('end-of-file-fixer', TEXT),
    hook('trailing-whitespace', TEXT, 'python -m pre_commit_hooks.trailing_whitespace_fixer'),
    stock('check-json', JSON_FILES),
    stock('pretty-format-json', JSON_FILES),
    stock('check-yaml', '        types: [yaml]\n'),
    stock('check-executables-have-shebangs', '        types: [text, executable]\n'),
    stock('check-shebang-scripts-are-executable', TEXT),
    hook('detect-secrets', '', 'python -m detect_secrets.pre_commit_hook'),
    hook('codespell', TEXT, 'python -m codespell_lib'),
    hook('typos', TEXT, 'typos --force-exclude'),
    hook('check-manifest', '        pass_filenames: false\n', 'python -m check_manifest --no-build-isolation'),
  );
  const repo = await withHooks(t, [...STOCK, ...MORE], {
    [CONFIG]: config,
    '.gitignore': '*.egg-info\n',
    'MANIFEST.in': `exclude ${CONFIG}\n`,
    'setup.py': "from setuptools import setup\n\nsetup(name='old', py_modules=[])\n",
    'README.md': `[old](${['te', 'h'].join('')}.md)\n`,
  });
  await repo.cli(['init', '--baseline', '--ci']);
  expect(repo.read('checkride.baseline.json')).toContain('README.md');
  expect(await failingHooks(repo)).toEqual([]);
});

test.each([
  [
    'CRLF and no final newline',
    'repos:\r\n- repo: r\r\n  hooks:\r\n  -   id: check-added-large-files # big',
    '^[.]checkride/',
  ],
  ['a flow map', 'repos: [{ repo: r, hooks: [{ id: check-added-large-files }] }]\n', '^[.]checkride/'],
  [
    'its own pattern',
    hooks(hook('check-added-large-files', '        exclude: "(?i)\\\\.png$"\n')),
    '(?i)^[.]checkride/|\\.png$',
  ],
  ['room for the runtime', hooks(hook('check-added-large-files', '        args: [--maxkb=5000]\n')), undefined],
  ['a pattern that covers ours', `exclude: tgz$\n${hooks(hook('check-added-large-files'))}`, undefined],
])('a config with %s gets the exclusion that it lacks', async (_name, config, expected) => {
  const repo = project({ 'go.mod': 'module x\n', [CONFIG]: config });
  await adopt(repo);
  expect(parse(repo.read(CONFIG)).repos[0].hooks[0].exclude).toBe(expected);
});

test('below the git root, the exclusion names the directory, and one from an anchor is left to the user', async () => {
  const config = `x: &x data\n${hooks(hook('check-added-large-files'), hook('codespell', '        exclude: *x\n'))}`;
  const repo = project({ 'api/go.mod': 'module x\n', [CONFIG]: config }).commit();
  expect(expectExit(await repo.cli(['init'], { cwd: 'api' }), 0)).toMatch(/add \S+ to the "exclude" of codespell/);
  expect(parse(repo.read(CONFIG)).repos[0].hooks.map(({ exclude }) => exclude)).toEqual(['^api/[.]checkride/', 'data']);
});

test.each([
  ["header:\n  license:\n    spdx-id: MIT\n\n  paths-ignore:\n    - 'dist'\n", ['dist']],
  ['header:\n  - license:\n      spdx-id: MIT\n    comment: never\n', []],
])('a .licenserc.yaml gains our paths: %j', async (config, own) => {
  const repo = repoWith({}, { '.licenserc.yaml': config }).commit();
  await adopt(repo);
  const [{ license, 'paths-ignore': ignored }] = [parse(repo.read('.licenserc.yaml')).header].flat();
  expect([license, ignored]).toEqual([
    { 'spdx-id': 'MIT' },
    expect.arrayContaining(['.checkride/**', 'AGENTS.md', ...own]),
  ]);
  expect(repo.git('diff', '--numstat', '.licenserc.yaml')).toMatch(/^\d+\t0\t/);
});

test('what only the maintainers can state is left to them', async () => {
  const said = await adopt(
    repoWith({}, { 'REUSE.toml': 'version = 1\n', Makefile: 'a: ; addlicense -check .\n' }),
    '--ci',
  );
  expect(said).toMatch(/^REUSE needs .*'\.checkride\/\*\*' .*AGENTS\.md/m);
  expect(said).toContain('Have it add your header to .github/workflows/check.yml.');
});

test('checkride joins the dependencies in order, also as the last', async () => {
  const repo = project({ 'package.json': { name: 'x', devDependencies: { '@a/b': '1', biome: '1' } }, 'a.js': '' });
  await adopt(repo);
  expect(Object.keys(repo.json('package.json').devDependencies)).toEqual(['@a/b', 'biome', 'checkride']);
});

test.runIf(IS_LONG_RUN)('sherif and a frozen install pass after --install', async () => {
  const repo = project({
    'package.json': {
      name: 'x',
      private: true,
      packageManager: 'pnpm@12.31.0',
      devDependencies: { '@x/a': 'workspace:*' },
    },
    'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
    'packages/a/package.json': { name: '@x/a', version: '1.0.0' },
  }).commit();
  repo.env = await managerEnv('pnpm');
  await repo.cli(['init', '--install']);
  expect(repo.git('status', '--porcelain')).not.toContain('node_modules');
  await mustRun(repo, ['pnpm', 'install', '--frozen-lockfile']);
  await mustRun(repo, [path.join(await npmTools({ sherif: '1.13.0' }), '.bin/sherif')]);
});
