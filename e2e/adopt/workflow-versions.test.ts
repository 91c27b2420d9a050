import path from 'node:path';

import { expect, test, type TestContext } from 'vitest';
import { parse } from 'yaml';

import { NODE_VERSION } from '../../generators/blocks/node-version.ts';
import { MANAGER_PINS } from '../../generators/blocks/ts/versions.ts';
import { adopt, repoWith } from '../../test/support/adopt.ts';
import { age } from '../../test/support/aged-project.ts';
import { cloneOf } from '../../test/support/ci.ts';
import { expectExit } from '../../test/support/exit.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { cleanEnv, type Files, Project, project, REPO_ROOT, tempDir } from '../../test/support/project.ts';
import { miseTools } from '../support/mise.ts';
import { mustRun, npmTools } from '../support/provision.ts';

const WORKFLOW = '.github/workflows/check.yml';
const PNPM_LOCK = { 'pnpm-lock.yaml': "lockfileVersion: '9.0'\n" };
const SHA = '08c6903cd8c0fde910a37f88322edcfb5dd907a8';

const theirs = (steps: string, job = '') => ({
  '.github/workflows/ci.yml': `on: pull_request\njobs:\n  test:\n    runs-on: ubuntu-latest\n${job}    steps:\n${steps}`,
});

const stepsIn = (repo: Project, file = WORKFLOW) => parse(repo.read(file)).jobs[path.basename(file, '.yml')].steps;

/** Each step on one line, without the version of its action. */
const linesIn = (repo: Project, file = WORKFLOW): string[] =>
  stepsIn(repo, file).map(({ uses, with: inputs = {}, run }) =>
    uses ? [uses.split('@')[0], ...Object.entries(inputs).map((input) => input.join('='))].join(' ') : run,
  );

async function lint(context: TestContext, repo: Project, file: string) {
  await mustRun(repo, ['actionlint', file], { env: (await miseTools(context, { actionlint: '1.7.12' })).onPath });
}

test.for<[string, Files, object, string[]]>([
  [
    'pnpm 10 by its settings, and an .nvmrc',
    { ...PNPM_LOCK, 'pnpm-workspace.yaml': 'onlyBuiltDependencies:\n  - esbuild\n', '.nvmrc': 'v22\r\n' },
    {},
    ['actions/setup-node node-version-file=.nvmrc', 'pnpm/action-setup version=10', 'pnpm install --frozen-lockfile'],
  ],
  [
    'package-lock=false, and engines',
    { '.npmrc': 'package-lock=false\n', 'package-lock.json': {} },
    { engines: { node: '22.x' } },
    ['actions/setup-node node-version=22.x package-manager-cache=false', 'npm install'],
  ],
  [
    "the newest Node of the workflows' matrix, and their pnpm",
    {
      ...PNPM_LOCK,
      ...theirs(
        '      - uses: pnpm/action-setup@v4\n        with: { version: 9.10 }\n      - uses: actions/setup-node@v4\n        with:\n          node-version: ${{ matrix.node }}\n',
        '    strategy:\n      matrix:\n        node: [20, 22.x]\n',
      ),
    },
    { engines: { node: '>=20' } },
    ['actions/setup-node node-version=22.x', 'pnpm/action-setup version=9.10', 'pnpm install --frozen-lockfile'],
  ],
  [
    'an old pnpm lockfile, and .tool-versions',
    { 'pnpm-lock.yaml': "lockfileVersion: '6.0'\n", '.tool-versions': 'nodejs 24.1.0\n' },
    {},
    ['actions/setup-node node-version=24.1.0', 'pnpm/action-setup version=8', 'pnpm install --frozen-lockfile'],
  ],
  [
    'the settings of the latest pnpm, beside a workflow that does not parse',
    { ...PNPM_LOCK, 'pnpm-workspace.yaml': 'allowBuilds: {}\n', '.github/workflows/ci.yml': '{' },
    {},
    [
      `actions/setup-node node-version=${NODE_VERSION}`,
      `pnpm/action-setup version=${MANAGER_PINS.pnpm.version}`,
      'pnpm install --frozen-lockfile',
    ],
  ],
  [
    'Yarn 1, and Volta',
    { 'yarn.lock': '# yarn lockfile v1\n' },
    { volta: { node: '24.1.0', yarn: '1.22.19' } },
    [
      'actions/setup-node node-version-file=package.json',
      'corepack enable',
      'corepack prepare --activate yarn@1.22.19',
      'yarn install --frozen-lockfile',
    ],
  ],
  [
    'bun, Go and Python',
    {
      'bun.lock': '',
      '.bun-version': '1.3.0\n',
      '.node-version': '24\n',
      'a/go.mod': 'module a\n\ngo 1.9\n',
      'b/go.mod': 'module b\n\ngo 1.22.1\n',
      'c/setup.cfg': '',
      ...theirs('      - uses: actions/setup-python@v5\n        with: { python-version: 3.10 }\n'),
    },
    {},
    [
      'actions/setup-node node-version-file=.node-version',
      'oven-sh/setup-bun bun-version-file=.bun-version',
      'actions/setup-go go-version-file=b/go.mod cache-dependency-path=**/go.sum',
      'astral-sh/setup-uv python-version=3.10',
      'bun install --frozen-lockfile',
      'go mod download',
      'go mod download',
      'uv venv',
    ],
  ],
])('the workflow follows %s', async ([, files, manifest, expected], t) => {
  const repo = repoWith({}, files, manifest).commit();
  await adopt(repo, '--ci');
  expect(linesIn(repo).slice(1, -2)).toEqual(expected);
  expect(linesIn(repo).at(-2)).toMatch(/checkride --strict --include build$/);
  await lint(t, repo, WORKFLOW);
});

test('below the git root, the workflow goes at the root under a name of its own', async (t) => {
  const repo = project({
    'web/package.json': { name: 'web' },
    'web/.nvmrc': '24\n',
    'web/api/go.mod': 'module api\n',
    'web/${{ x }}/go.mod': 'module x\n',
    '.github/workflows/check-web.yml': 'on: push\n',
  }).commit();
  const [web, file] = [new Project(repo.path('web')), '.github/workflows/checkride-web.yml'];
  expect(await adopt(web, '--ci', '--dry-run')).toContain(`+++ b/../${file}`);
  expect(repo.git('status', '--porcelain')).toBe('');
  await adopt(web, '--ci');
  expect([web.has('.github'), repo.read('.github/workflows/check-web.yml')]).toEqual([false, 'on: push\n']);
  const written = repo.read(file);
  expect(parse(written).jobs['checkride-web'].defaults).toEqual({ run: { 'working-directory': 'web' } });
  expect(linesIn(repo, file)).toContain('actions/setup-node node-version-file=web/.nvmrc package-manager-cache=false');
  expect(stepsIn(repo, file).flatMap((step) => step['working-directory'] ?? [])).toEqual([
    "web/${{ '${{' }} x }}",
    'web/api',
  ]);
  await lint(t, repo, file);
  expect(await adopt(web, '--ci')).toContain('Nothing to change');

  age(web, { [`../${file}`]: (text) => text.replace('timeout-minutes: 30', 'timeout-minutes: 5') });
  expect(repo.commit().read(file)).not.toBe(written);
  expectExit(await web.cli(['upgrade']), 0);
  expect(repo.read(file)).toBe(written);
});

test("the workflow takes the repository's pins and licence notice, and names the action that has no pin", async () => {
  const notice = '# Copyright 2026 Acme\n# SPDX-License-Identifier: MIT\n';
  const own = notice + theirs(`      - uses: actions/checkout@${SHA} # v5.0.0\n`)['.github/workflows/ci.yml'];
  const repo = repoWith({}, { '.github/workflows/ci.yml': own });
  expect(await adopt(repo, '--ci')).toContain('no pinned commit for actions/setup-node@v6. ');
  expect(repo.read(WORKFLOW)).toContain(`- uses: actions/checkout@${SHA} # v5.0.0\n`);
  expect(repo.read(WORKFLOW).startsWith(notice)).toBe(true);
});

test.for<[string, Files, object]>([
  ['tabWidth', { '.prettierrc': { tabWidth: 4 } }, {}],
  [
    'a shared config that wraps prose',
    { 'node_modules/style/index.js': "module.exports = { proseWrap: 'always', printWidth: 60, tabWidth: 3 };\n" },
    { prettier: 'style' },
  ],
])('our files pass Prettier under %s', async ([, files, manifest], t) => {
  const repo = repoWith({}, { ...files, '.gitignore': 'node_modules\n', '.nvmrc': '20\n' }, manifest);
  const prettier = path.join(REPO_ROOT, 'node_modules/.bin/prettier');
  await mustRun(repo, [prettier, '--write', '.']);
  await adopt(repo.commit(), '--ci');
  await mustRun(repo, [prettier, '--check', '.']);
  await lint(t, repo, WORKFLOW);
  expectExit(await repo.cli(['guard', '--base', 'HEAD']), 0);
  repo.write({ 'AGENTS.md': `${repo.read('AGENTS.md')}\n<!-- prettier-ignore-start -->\n` });
  expectExit(await repo.cli(['guard', '--base', 'HEAD']), 1);
});

test.runIf(IS_LONG_RUN)('with an older Node, the install and the tools run on it', async () => {
  const expectOld = "if (!process.version.startsWith('v20.')) throw new Error('on ' + process.version);\n";
  const repo = project({
    '.gitignore': 'node_modules\n',
    '.nvmrc': '20\n',
    '.npmrc': 'engine-strict=true\npackage-lock=false\n',
    'package.json': {
      name: 'old',
      scripts: { test: 'node version.cjs', format: 'prettier --check version.cjs' },
      devDependencies: { prettier: '3.10.3' },
    },
    'version.cjs': expectOld,
    '.prettierrc.cjs': `${expectOld}module.exports = { singleQuote: true, printWidth: 120 };\n`,
  });
  await adopt(repo, '--ci');
  const runner = cloneOf(repo.commit());
  const variables = new Project(tempDir()).write({ env: '' });
  const old = path.join(await npmTools({ node: '20.20.2' }), 'node/bin');
  runner.env = { PATH: cleanEnv().PATH, GITHUB_ENV: variables.path('env') };
  for (const { with: inputs, run } of stepsIn(runner).slice(1, -1)) {
    const node = inputs?.['node-version-file'] ? old : path.dirname(process.execPath);
    if (run) await mustRun(runner, ['sh', '-ec', `set -a; . "$GITHUB_ENV"; ${run}`]);
    else runner.env.PATH = `${node}:${runner.env.PATH}`;
  }
  expect(['test', 'format'].map((name) => runner.check(name).exit_code)).toEqual([0, 0]);
  expect(await runner.run(['node_modules/.bin/checkride'])).toMatchObject({ exitCode: 1 });
  expect(['test', 'format'].map((name) => runner.check(name).ok)).toEqual([false, false]);
});
