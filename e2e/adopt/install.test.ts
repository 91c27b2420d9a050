import fs from 'node:fs';
import path from 'node:path';

import { expect, test, type TestContext } from 'vitest';

import { MISE_VERSIONS } from '../../generators/blocks/mise/versions.ts';
import { detectSetup } from '../../src/discovery/detect-setup.ts';
import { installsOf } from '../../src/scaffold/adopt/installs.ts';
import { adopt } from '../../test/support/adopt.ts';
import { cloneOf } from '../../test/support/ci.ts';
import { expectExit } from '../../test/support/exit.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { cleanEnv, type Files, type Project, project, tempDir } from '../../test/support/project.ts';
import { miseTools } from '../support/mise.ts';
import { mustRun } from '../support/provision.ts';

const LAUNCHER = '.checkride/bin/checkride';
const [UV, PYTHON] = [{ uv: '0.12.21' }, { python: '3.13.15' }];
const PROJECT = '[project]\nname = "demo"\nversion = "0.1.0"\nrequires-python = ">=3.13"\n';
const PACKAGE = {
  'pyproject.toml': `${PROJECT}[project.optional-dependencies]\ntest = ["pytest==9.2.0"]\n[build-system]\nrequires = ["setuptools"]\n`,
  'src/demo/__init__.py': 'ONE = 1\n',
  'tests/test_one.py': 'from demo import ONE\n\n\ndef test_one():\n    assert ONE == 1\n',
};

/** A committed repository on a machine that has these toolchains, and no mise. */
async function withToolchain(context: TestContext, versions: Record<string, string>, files: Files) {
  const { bins } = await miseTools(context, versions);
  const repo = project(files);
  repo.env = {
    PATH: [path.dirname(process.execPath), ...Object.values(bins), '/usr/bin', '/bin'].join(path.delimiter),
    XDG_CACHE_HOME: tempDir('cache'),
    GOCACHE: process.env.GOCACHE ?? path.join(process.env.HOME ?? '', '.cache/go-build'),
    UV_PYTHON_DOWNLOADS: 'never',
  };
  return repo.commit();
}

const untracked = (repo: Project) =>
  repo
    .git('status', '--porcelain')
    .split('\n')
    .filter((line) => line !== '' && !/checkride|AGENTS|CLAUDE|\.claude|ignore$|Cargo\.lock/.test(line));

async function expectAdopts(repo: Project, fault: Files) {
  const said = await adopt(repo, '--baseline', '--install');
  expect(said).toContain(`In a fresh clone, run "${LAUNCHER} init --install".`);
  expect(`${said}${repo.read('AGENTS.md')}`).not.toMatch(/\bmise[ .]/);
  expect(untracked(repo)).toEqual([]);

  const clone = cloneOf(repo.commit());
  await mustRun(clone, [LAUNCHER, 'init', '--install']);
  expect(clone.git('status', '--porcelain')).toBe('');
  const { command } = clone.write(fault).json('.claude/settings.json').hooks.Stop[0].hooks[0];
  const gate = await clone.run(['sh', '-c', command], { input: '{}', env: { CLAUDE_PROJECT_DIR: clone.dir } });
  expect(JSON.parse(gate.stdout)).toMatchObject({ decision: 'block', reason: expect.stringContaining('planted') });
}

const PLANTED_TEST = { 'tests/test_planted.py': 'def test_planted():\n    assert False\n' };

test('a Go repository adopts with no mise', async (t) => {
  const files = { 'go.mod': 'module example.com/old\n\ngo 1.22\n', 'old.go': 'package old\nfunc  Old() {}\n' };
  const repo = await withToolchain(t, { go: MISE_VERSIONS.go }, files);
  await expectAdopts(repo, { 'planted.go': 'package old\nfunc  New() {}\n' });
});

test.runIf(IS_LONG_RUN)('a Python package adopts with uv and no mise', async (t) => {
  await expectAdopts(await withToolchain(t, { ...UV, ...PYTHON }, PACKAGE), PLANTED_TEST);
});

test('the tests read the sources, though CI installs a copy of the package', async (t) => {
  const steps = '      - run: pip install .[test]\n      - run: pytest\n';
  const workflow = `on: pull_request\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n${steps}`;
  const repo = await withToolchain(t, { ...UV, ...PYTHON }, { ...PACKAGE, '.github/workflows/ci.yml': workflow });
  await adopt(repo, '--baseline', '--install');
  expectExit(await repo.write({ 'src/demo/__init__.py': 'ONE = 20\n' }).run([LAUNCHER, '--only', 'test']), 1);
});

test.runIf(IS_LONG_RUN)('a Rust crate adopts with no mise', async (t) => {
  const files = {
    'Cargo.toml': '[package]\nname = "old"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs': '#[test]\nfn one() {}\n',
  };
  const repo = await withToolchain(t, { rust: MISE_VERSIONS.rust }, files);
  await expectAdopts(repo, { 'src/lib.rs': '#[test]\nfn planted() {\n    panic!()\n}\n' });
});

test.runIf(IS_LONG_RUN)('so does a Python package with pip alone, whose typos comes from PyPI', async (t) => {
  const groups = '[dependency-groups]\nlint = ["ruff==0.16.9"]\n';
  const files = { ...PACKAGE, 'pyproject.toml': PACKAGE['pyproject.toml'] + groups, 'typos.toml': '' };
  const repo = await withToolchain(t, PYTHON, files);
  await expectAdopts(repo, PLANTED_TEST);
  expect(await adopt(repo, '--install')).not.toContain('-m venv');
  expect(repo.check('spell')).toMatchObject({ ok: true, exit_code: 0 });
});

test.runIf(IS_LONG_RUN)('so does a Poetry project', async (t) => {
  const poetry = '[tool.poetry]\npackage-mode = false\n[tool.poetry.group.dev.dependencies]\npytest = "9.2.0"\n';
  const files = { 'pyproject.toml': PROJECT + poetry, 'tests/test_one.py': 'def test_one():\n    pass\n' };
  const repo = await withToolchain(t, { ...UV, ...PYTHON }, files);
  await mustRun(repo, ['uvx', 'poetry', 'lock']);
  await expectAdopts(repo.commit(), PLANTED_TEST);
});

/** Runs the local install of a repository whose tox, pre-commit or CI asks for these requirements. */
async function installWith(repo: Project, requirements: string[]) {
  const files = repo.git('ls-files').trim().split('\n');
  const repository = { root: repo.dir, files, env: cleanEnv(repo.env), packageManager: undefined };
  const setup = await detectSetup(repository);
  const targets = setup.targets.map((target) => Object.assign(target, { requirements }));
  for (const { directory, commands } of installsOf({ ...setup, targets }, repository, undefined, 'local'))
    await mustRun(repo, ['sh', '-ec', commands.join('\n')], { cwd: directory });
  return fs.readdirSync(repo.path('.venv/lib/python3.13/site-packages')).join(' ');
}

test('requirements join what uv.lock pins, and never override it', async (t) => {
  const repo = await withToolchain(
    t,
    { ...UV, ...PYTHON },
    {
      'pyproject.toml':
        '[tool.uv.workspace]\nmembers = ["app"]\n[dependency-groups]\nlint = ["six==1.16.0"]\nmore = ["mccabe"]\n',
      'app/pyproject.toml': `${PROJECT}dependencies = ["idna==3.7"]\n[project.optional-dependencies]\ntest = ["iniconfig"]\n`,
      'dev.txt': 'pyflakes\n# Newer than the lock.\n idna==3.10\n',
    },
  );
  await mustRun(repo, ['uv', 'lock']);
  const installed = await installWith(repo.commit(), ['six==1.17.0', '-r dev.txt', '-e .[test]', '--group more']);
  for (const name of ['six-1.16.0', 'idna-3.7', 'pyflakes-', 'iniconfig-', 'mccabe-'])
    expect(installed).toContain(name);
});

test.runIf(IS_LONG_RUN)('without a lock, the first pin of a requirement wins', async (t) => {
  const repo = await withToolchain(t, PYTHON, { 'setup.cfg': '', 'requirements.txt': 'six==1.15.0\n' });
  expect(await installWith(repo, ['six', 'six == 1.16.0', 'six==1.17.0'])).toContain('six-1.16.0');
});

test('the tools of one directory share one environment, which the workflow makes once', async () => {
  const repo = project({ 'setup.cfg': '', 'ruff.toml': '', 'typos.toml': '', 'a.py': '', 'run.sh': '#!/bin/sh\n' });
  await adopt(repo, '--ci');
  expect(repo.read('.github/workflows/check.yml').match(/run: uv .*/g)).toEqual([
    'run: uv venv',
    expect.stringMatching(/--python \.venv ruff .*typos$/),
  ]);
});

test('--add pins its tool in mise.toml, and no Node', async () => {
  const repo = project({ 'go.mod': 'module x\n' });
  const said = await adopt(repo, '--add', 'lint', '--ci');
  expect(repo.read('.github/workflows/check.yml')).toMatch(/setup-node.*mise-action.*run: \.checkride\/bin/s);
  expect(said).toContain(`  mise trust\n  mise install\n  mise exec -- go mod download\n  ${LAUNCHER}\n`);
  expect(repo.read('mise.toml')).toMatch(/^\[tools\]\ngolangci-lint = \S+\n$/);
});

test('a repository that was adopted with mise keeps it, also through upgrade', async () => {
  const repo = project({ 'go.mod': 'module x\n', 'mise.toml': '' });
  await adopt(repo);
  const pins = repo.read('mise.toml');
  expect(pins).toMatch(/node = .*\.checkride\/bin/s);
  expect(await adopt(repo)).toContain('mise exec -- checkride');
  expect(expectExit(await repo.commit().cli(['upgrade']), 0)).toContain('Nothing to change');
});
