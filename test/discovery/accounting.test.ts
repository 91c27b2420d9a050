import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { adopt, adoptedConfig, repoWith } from '../support/adopt.ts';
import { expectExit } from '../support/exit.ts';
import { IS_LONG_RUN } from '../support/long-run.ts';
import { type Files, type Project, project } from '../support/project.ts';

const PYTHON = { 'pyproject.toml': '[project]\nname = "app"\n', 'app/main.py': '' };

const workflow = (steps: string[], job = '') => ({
  '.github/workflows/ci.yml': `on: pull_request\njobs:\n  ci:\n    runs-on: ubuntu-latest\n${job}    steps:\n${steps.map((step) => `      - ${step}\n`).join('')}`,
});

async function reportOf(repo: Project) {
  const result = await repo.cli(['init', '--dry-run', '--json']);
  expectExit(result, 0);
  return JSON.parse(result.stdout);
}

/** What becomes of each command: its way, then its checks or the reason. */
async function accountsOf(repo: Project) {
  const { commands } = await reportOf(repo);
  return Object.fromEntries(
    commands.map(({ command, way, checks, reason }) => [command, `${way}: ${reason ?? checks.join()}`]),
  );
}

describe('a command that must not run hundreds of times a day is only recorded', () => {
  test.each([
    ['npm ci', 'it installs'],
    ['pnpm dlx sherif@latest', 'it downloads its program'],
    ['./scripts/deploy.sh staging', 'it deploys or publishes'],
    ['npm publish', 'it deploys or publishes'],
    ['prisma migrate deploy', 'it deploys or publishes'],
    ['knex migrate:latest', 'it migrates or fills a database'],
    ['mocha --watch', 'it watches or serves, and never ends'],
    ['ava --update-snapshots', 'it updates snapshots'],
    ['dprint fmt', 'it rewrites files'],
    ['solhint --fix .', 'it rewrites files'],
    ['git diff --exit-code', 'it compares the work tree with the last commit'],
    ['mocha || true', 'its failure is ignored'],
    ['mocha || echo "Never mind"', 'its failure is ignored'],
    ['node-pg-migrate up', 'it migrates or fills a database'],
    ['bin/rails db:test:prepare', 'it migrates or fills a database'],
    ['node lint.js --autofix', 'it rewrites files'],
    ['UPDATE_SNAPSHOTS=1 node test.js', 'it updates snapshots'],
    ['UPDATE_GOLDEN=1 jest', 'it updates snapshots'],
    ['cd ../other && mocha', 'it runs outside the project'],
  ])('%s', async (command, reason) => {
    const repo = repoWith({ test: 'npm run inner', inner: command });
    expect(Object.values(await accountsOf(repo))).toEqual([`not-run: ${reason}`]);
    expect((await adoptedConfig(repo)).checks).toEqual({ test: false });
  });

  test.each([
    ['db:migrate', 'it migrates or fills a database'],
    ['db:reset', 'it migrates or fills a database'],
    ['docs:deploy', 'it deploys or publishes'],
    ['playwright:install', 'it installs'],
    ['snapshots:update', 'it updates snapshots'],
    ['build:watch', 'it watches or serves, and never ends'],
  ])('a script named %s', async (name, reason) => {
    const repo = repoWith({ test: `npm run ${name} && mocha`, [name]: 'node a.js' });
    expect(await accountsOf(repo)).toEqual({
      'node a.js': `not-run: ${reason}`,
      mocha: reason.includes('database') ? 'on-request: it needs a service' : 'as-written: test',
    });
  });

  test('but a test of a deployment, or a build for a release, runs', async () => {
    const repo = repoWith({ 'test:deploy': 'npm run build:release && node a.js', 'build:release': 'node b.js' });
    expect(Object.values(await accountsOf(repo)).join()).not.toContain('not-run');
  });

  test('a step whose name says that it fixes or migrates', async () => {
    const steps = ['{ name: Migrate test database, run: node a.js }', '{ name: Fix lint, run: node b.js }'];
    const accounts = await accountsOf(repoWith({}, workflow(steps)));
    expect(Object.values(accounts)).toEqual(Array(2).fill('not-run: it is not named as a check'));
  });

  test('not even --all runs a script or a build that deploys', async () => {
    const deploy = 'node deploy.js';
    const repo = repoWith(
      { lint: 'node src/index.js', test: deploy, build: deploy },
      { 'deploy.js': 'require("fs").writeFileSync("deployed", "")' },
    );
    await adopt(repo);
    await repo.cli(['--all', '--skip', 'security']);
    expect([repo.check('lint').ok, repo.has('deployed')]).toEqual([true, false]);
  });

  test.each(['node --test --release', 'python -u check.py', 'jest-lite -w 2', 'node scripts/check-release.js'])(
    'but %s runs',
    async (command) => {
      expect(Object.values(await accountsOf(repoWith({ test: command })))).toEqual(['as-written: test']);
    },
  );
});

describe('what needs more than the machine is on request', () => {
  test('a browser, and the unit tests keep the slot', async () => {
    const { checks } = await adoptedConfig(repoWith({ test: 'playwright test', 'test:unit': 'vitest' }));
    expect(checks).toEqual({
      test: 'vitest',
      'test-playwright': { use: 'script', onRequest: true, note: 'It needs a browser.' },
    });
  });

  test.each<[string, Files, unknown]>([
    [
      'a job with services',
      workflow(['run: npm test'], '    services: { db: { image: postgres } }\n'),
      expect.objectContaining({ onRequest: true }),
    ],
    [
      'a job that starts containers',
      workflow(['run: docker compose up -d', 'run: npm test']),
      expect.objectContaining({ onRequest: true }),
    ],
    ['a job with neither', workflow(['run: npm test']), 'jest'],
  ])('tests in %s', async (_name, files, entry) => {
    const { checks } = await adoptedConfig(repoWith({ test: 'jest', lint: 'eslint .' }, files));
    expect(checks).toEqual({ lint: 'eslint', test: entry });
  });
});

describe('every source of commands', () => {
  test.each<[string, Files]>([
    ['a Makefile', { Makefile: 'SRC = app\nlint:\n\t@flake8 $(SRC)\n\tvulture $(SRC)\n' }],
    ['a justfile', { justfile: 'lint:\n  flake8 app\n  vulture app\n' }],
    ['tox', { 'tox.ini': '[testenv:lint]\ncommands =\n  flake8 app --jobs={envtmpdir}\n  vulture app\n' }],
    ['lefthook', { 'lefthook.yml': 'pre-commit:\n  commands:\n    lint:\n      run: flake8 app && vulture app\n' }],
    [
      'pre-commit',
      {
        '.pre-commit-config.yaml':
          'repos:\n- repo: local\n  hooks:\n  - { id: lint, language: system, pass_filenames: false, entry: sh -c "flake8 app && vulture app" }\n',
      },
    ],
    ['a workflow', workflow(['run: uv run flake8 app', '{ name: Lint, run: vulture app }'])],
    [
      'GitLab CI',
      {
        '.gitlab-ci.yml':
          'lint:\n  script:\n    - pip install flake8\n    - python -m flake8 app\nverify:\n  script: vulture app\n',
      },
    ],
    [
      'a shell script',
      {
        ...workflow(['run: ./scripts/lint']),
        'scripts/lint': '#!/bin/sh -e\ncd "$(dirname "$0")/.."\nSRC=app\nflake8 $SRC "$@"\nvulture $SRC\n',
      },
    ],
  ])('%s', async (_name, files) => {
    const { checks } = await adoptedConfig(project({ ...PYTHON, ...files }));
    expect(checks).toEqual({
      lint: { use: 'flake8', args: ['app'] },
      'vulture-app': expect.objectContaining({ command: 'vulture', args: ['app'], venv: true }),
    });
  });

  test('one tool reached by a script, a target, a hook and CI runs once', async () => {
    const repo = repoWith(
      { lint: 'eslint .', 'lint:fix': 'eslint --fix .', verify: 'npm run lint && ./check.sh', check: './check.sh' },
      {
        Makefile: 'lint:\n\tnpx eslint src\n',
        'lefthook.yml': 'pre-commit:\n  jobs:\n    - run: npx eslint {staged_files}\n',
        ...workflow(['run: make lint', 'run: npm run verify']),
      },
    );
    expect(Object.keys((await adoptedConfig(repo)).checks)).toEqual(['lint', 'check']);
  });

  test("a job's set-up never runs here, even if the job is named as a check", async () => {
    const files = workflow([
      'run: cp .env.example .env',
      'run: ./scripts/tune-machine.sh',
      '{ name: Set up the test database, run: ./db.sh }',
      'run: npm test',
    ]);
    expect(await accountsOf(repoWith({ test: 'jest' }, files))).toEqual({
      jest: 'tool: test',
      'cp .env.example .env': 'not-run: it only moves or removes files',
      './scripts/tune-machine.sh': 'not-run: it is not named as a check',
      './db.sh': 'not-run: it is not named as a check',
    });
  });

  test('a known tool is found inside a pipe or a condition, and a bare condition is a check', async () => {
    const Makefile = 'fmt-check:\n\t@test -z "$$(gofmt -l .)"\ncheck-todo:\n\t! grep -r TODO .\n';
    const { checks } = await adoptedConfig(project({ 'go.mod': 'module a\n', 'a.go': 'package a\n', Makefile }));
    expect(checks).toMatchObject({ format: { use: 'gofmt' }, 'check-todo': { command: 'make', args: ['check-todo'] } });
    expect(checks).not.toHaveProperty('fmt-check');
  });

  test.each([
    'test -z "$$(gofmt -l $$(find . -name "*.go"))"',
    'files=$$(gofmt -l .); if [ -n "$$files" ]; then echo "$$files"; exit 1; fi',
    'command -v gofmt || { echo missing; exit 1; }; git ls-files "*.go" | xargs gofmt -l',
  ])('%s is gofmt, and nothing else', async (recipe) => {
    const repo = project({ 'go.mod': 'module a\n', 'a.go': 'package a\n', Makefile: `fmt-check:\n\t${recipe}\n` });
    expect(Object.values(await accountsOf(repo))).toEqual(['tool: format']);
  });

  test('what CI runs after its build waits for that build, and a step that reports is no check', async () => {
    const steps = [
      'run: npm run build',
      'run: npm run verify-export',
      '{ name: Comment with the test summary, run: node post.js }',
    ];
    const repo = repoWith({ build: 'vite build', 'verify-export': 'node verify.js' }, workflow(steps));
    expect((await adoptedConfig(repo)).checks).toEqual({
      build: expect.objectContaining({ onRequest: true }),
      'verify-export': expect.objectContaining({ onRequest: true, slot: 'build', order: 'last' }),
    });
  });

  test('tests that CI pipes into a reporter are the known tool, and a benchmark is none', async () => {
    const files = workflow(['run: go test ./... 2>&1 | go-junit-report > report.xml', 'run: go test -bench=. ./...']);
    const { checks } = await adoptedConfig(project({ 'go.mod': 'module a\n', 'a_test.go': 'package a\n', ...files }));
    expect(checks).toEqual({ types: 'go-build', format: 'gofmt', test: 'go-test' });
  });

  test('no part of a target that installs runs, though the tests depend on it', async () => {
    const Makefile = 'install:\n\t./stamp.sh\n\tcp app ~/bin\ntest: install\n\tpytest\n';
    expect(await accountsOf(project({ ...PYTHON, Makefile }))).toEqual({
      pytest: 'tool: test',
      './stamp.sh': 'not-run: it installs',
      "cp app '~/bin'": 'not-run: it installs',
    });
  });

  test('a coverage floor stays with the tests that it measures', async () => {
    const files = workflow(['run: pytest --cov', 'run: coverage report --fail-under=90']);
    const { checks } = await adoptedConfig(project({ ...PYTHON, ...files }));
    expect(checks.test.args.at(-1)).toBe('pytest --cov && coverage report --fail-under=90');
  });

  test('a hook at the root checks the project that lies below it', async () => {
    const hooks =
      'repos:\n- repo: https://github.com/psf/black\n  rev: 25.1.0\n  hooks:\n  - { id: black, args: [-l, "100"] }\n';
    const repo = project({ 'api/pyproject.toml': '', 'api/a.py': '', '.pre-commit-config.yaml': hooks });
    expect((await adoptedConfig(repo)).targets.api.checks.format).toMatchObject({ use: 'black' });
  });
});

describe('what cannot be read is named and counted as not run', () => {
  test.each<[string, Files]>([
    ['.github/workflows/ci.yml', { '.github/workflows/ci.yml': 'on: [pull_request\n' }],
    ['Makefile', { Makefile: 'lint:\n  flake8\n' }],
    ['noxfile.py', { 'noxfile.py': '' }],
    ['package.json', { 'package.json': { scripts: { lint: 'eslint "src' } } }],
  ])('%s', async (file, files) => {
    const repo = repoWith({}, files);
    expect((await reportOf(repo)).unread.map((each) => each.file)).toEqual([file]);
    const said = await adopt(repo, '--dry-run');
    expect(said).toContain(`Could not be read, so not run:\n  ${file}`);
    expect(said).toMatch(/: 0 by known tools, 0 as written, [12] not run by default/);
  });
});

describe('prerequisites', () => {
  test.each(['next typegen', 'react-router typegen', 'prisma generate'])('%s runs before tsc', async (generator) => {
    const { checks } = await adoptedConfig(repoWith({ typecheck: `${generator} && tsc` }));
    const [command, ...args] = generator.split(' ');
    const name = generator.replace(' ', '-');
    expect(checks).toEqual({ types: { use: 'tsc', needs: [name] }, [name]: { command, args, order: 'first' } });
  });

  test("a framework's types are generated, though no script says so", async () => {
    const repo = repoWith({}, { 'tsconfig.json': {}, 'app/page.tsx': '' }, { dependencies: { next: '^16.0.0' } });
    expect((await adoptedConfig(repo)).checks).toMatchObject({
      types: { needs: ['typegen'] },
      typegen: { command: 'next' },
    });
  });

  test('a member needs the build of one that it imports, and of no other', async () => {
    const member = (name: string, more: object) => ({
      [`packages/${name}/package.json`]: { name, scripts: { build: 'tsup', test: 'vitest' }, ...more },
    });
    const files = { ...member('lib', { main: 'dist/index.js' }), ...member('app', { dependencies: { lib: '*' } }) };
    const { targets } = await adoptedConfig(repoWith({}, files, { workspaces: ['packages/*'] }));
    expect(targets.app.checks).toMatchObject({ test: { needs: ['lib:build'] }, build: { onRequest: true } });
    expect(targets.lib.checks).toEqual({ test: 'vitest', build: { use: 'build', order: 'first' } });
  });

  test.each([
    ["import '../dist/index.js';", { use: 'vitest', needs: ['build'] }],
    ["import '../src/index.js';", 'vitest'],
  ])('a build that CI runs before the tests, which have %s', async (source, entry) => {
    const files = { 'test/a.test.js': source, ...workflow(['run: npm run build', 'run: npm test']) };
    const repo = repoWith({ build: 'tsup', test: 'vitest' }, files, { main: 'dist/index.js' });
    expect((await adoptedConfig(repo)).checks.test).toEqual(entry);
  });
});

test('whatever the scripts, each command is accounted for once, the config loads, and a second init changes nothing', async () => {
  const names = ['test', 'lint', 'check', 'build', 'gen', 'test:unit', 'pretest'];
  const tools = ['eslint .', 'tsc', 'vitest', 'node a.js', 'node b.js', 'npm ci', 'playwright test', 'rollup -c'];
  const step = fc.constantFrom(...tools, ...names.map((name) => `npm run ${name}`));
  const scripts = fc.dictionary(fc.constantFrom(...names), fc.array(step, { minLength: 1, maxLength: 3 }));
  const holds = fc.asyncProperty(scripts, async (steps) => {
    const repo = repoWith(Object.fromEntries(Object.entries(steps).map(([name, list]) => [name, list.join(' && ')])));
    const found = (await reportOf(repo)).commands.map(({ command }) => command);
    const written = ['test', 'lint', 'check', 'test:unit']
      .flatMap((name) => steps[name] ?? [])
      .filter((each) => tools.includes(each));
    expect(found).toEqual(expect.arrayContaining(written));
    expect(new Set(found).size).toBe(found.length);
    await adopt(repo);
    expectExit(await repo.cli(['--list', '--all']), 0);
    expect(await adopt(repo)).toContain('Nothing to change');
  });
  await fc.assert(holds, { seed: 1, numRuns: IS_LONG_RUN ? 1000 : 30 });
});
