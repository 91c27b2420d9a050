import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { shellLine } from '../../../src/lib/text.ts';
import { parseShell } from '../../../src/tasks/shell.ts';
import { adopt, adoptedConfig, repoWith } from '../../support/adopt.ts';
import { project } from '../../support/project.ts';

const eslint = (...args: string[]) => ({ lint: { use: 'eslint', args } });
const custom = (command: string, ...args: string[]) => ({ command, ...(args.length > 0 && { args }), order: 'any' });

describe("a repository's scripts become its checks", () => {
  test.each<[string, Record<string, string>, object]>([
    [
      'flags and globs stay, less those that fix or cache',
      { lint: 'eslint --fix --cache -f stylish --max-warnings 0 "src/**/*.{js,ts}" test/*.js' },
      eslint('--max-warnings', '0', 'src/**/*.{js,ts}', 'test/*.js'),
    ],
    [
      'a script that checks beats one that fixes',
      { 'lint:fix': 'eslint --fix .', 'lint:ci': 'eslint lib' },
      eslint('lib'),
    ],
    [
      'npm run, with arguments',
      { base: 'eslint lib', lint: 'npm run -s base -- --no-inline-config' },
      eslint('lib', '--no-inline-config'),
    ],
    ['yarn, for a script and for a binary', { lint: 'yarn js', js: 'yarn eslint lib' }, eslint('lib')],
    ['npx and node --run', { lint: 'node --run js', js: 'npx --no-install eslint lib' }, eslint('lib')],
    ['run-p with a pattern', { verify: 'run-p -l "js:*"', 'js:a': 'eslint a', 'js:b': 'eslint b' }, eslint('a', 'b')],
    ["pnpm's regular expression", { verify: 'pnpm run "/^js-.*/"', 'js-a': 'eslint a' }, eslint('a')],
    ['concurrently', { verify: 'concurrently -n one "npm:js*"', js1: 'eslint a' }, eslint('a')],
    ['a hidden failure', { lint: 'eslint lib || true' }, eslint('lib')],
    ['a script that calls itself', { lint: 'eslint lib && npm run lint' }, eslint('lib')],
    [
      'a stricter script adds its flag',
      { lint: 'eslint lib', 'lint:strict': 'eslint --max-warnings 0 lib' },
      eslint('--max-warnings', '0', 'lib'),
    ],
    [
      'variables',
      { lint: 'cross-env ESLINT_USE_FLAT_CONFIG=false A="b c" eslint .' },
      { lint: { use: 'eslint', env: { ESLINT_USE_FLAT_CONFIG: 'false', A: 'b c' } } },
    ],
    ['a second linter', { lint: 'oxlint && eslint --fix .' }, { lint: 'oxlint', 'lint-eslint': 'eslint' }],
    [
      'tools with no adapter',
      { lint: 'standard --fix && stylelint "**/*.css" --fix', typecheck: 'vue-tsc' },
      {
        types: 'vue-tsc',
        lint: custom('standard'),
        'lint-stylelint': { use: 'stylelint', args: ['**/*.css'] },
      },
    ],
    [
      'xo and oxfmt',
      { lint: 'xo --fix', format: 'oxfmt src' },
      { format: { use: 'oxfmt', args: ['src'] }, lint: 'xo' },
    ],
    [
      'prettier that only writes',
      { format: 'prettier --write "src/**"' },
      { format: { use: 'prettier', args: ['src/**'] } },
    ],
    [
      'biome check is two checks, and gets no glob',
      { lint: 'biome check --write --enforce-assist=true src/**/*.ts' },
      {
        format: { use: 'biome', args: ['src'] },
        lint: { use: 'biome', args: ['check', '--enforce-assist=true', 'src'] },
      },
    ],
    [
      'several tsconfigs',
      { typecheck: 'tsc --noEmit && tsc -p test --noEmit', 'typecheck:watch': 'tsc -w -p other' },
      { types: { use: 'tsc', args: ['-p', 'tsconfig.json', '-p', 'test'] } },
    ],
    ['tsc -b', { typecheck: 'tsc -b --verbose' }, { types: { use: 'tsc', args: ['-b', '--noEmit'] } }],
    [
      'the build, where nothing else checks types',
      { build: 'rimraf dist && tsc -p tsconfig.build.json --outDir dist' },
      {
        types: { use: 'tsc', args: ['-p', 'tsconfig.build.json'] },
        build: { use: 'build', onRequest: true, note: 'No check needs this build.' },
      },
    ],
    [
      'knip, spelling and Markdown',
      { knip: 'knip --production --fix', spell: 'cspell "**/*.md"', 'lint:md': 'markdownlint-cli2 --fix "docs/*.md"' },
      {
        dead: { use: 'knip', args: ['--production'] },
        docs: { use: 'markdownlint-cli2', args: ['docs/*.md'] },
        spell: { use: 'cspell', args: ['**/*.md'] },
      },
    ],
    ['a runner that watches', { test: 'vitest --watch' }, { test: 'vitest' }],
    [
      'jest through node',
      { test: 'TZ=UTC node --experimental-vm-modules node_modules/jest/bin/jest.js --watchAll -i' },
      { test: { use: 'jest', args: ['-i'], env: { TZ: 'UTC', NODE_OPTIONS: '--experimental-vm-modules' } } },
    ],
    ['a runner after a linter', { test: 'npm run lint && jest', lint: 'eslint .' }, { lint: 'eslint', test: 'jest' }],
    [
      'an unknown runner after a linter',
      { test: 'eslint . && TZ=UTC mocha -R dot' },
      {
        lint: 'eslint',
        test: expect.objectContaining({ command: 'mocha', args: ['-R', 'dot'], env: { CI: 'true', TZ: 'UTC' } }),
      },
    ],
    [
      'runners that need a shell, after a linter',
      { pretest: 'eslint src', test: 'tape test/*.js && mocha "spec/**"' },
      {
        lint: { use: 'eslint', args: ['src'] },
        test: expect.objectContaining({ command: 'sh', args: ['-c', 'tape test/*.js && mocha "spec/**"'] }),
      },
    ],
    ['an unknown runner', { test: 'standard && ava' }, { test: 'script' }],
    [
      'an unknown runner with a script of its own',
      { test: 'run-s lint unit', lint: 'eslint .', unit: 'mocha' },
      { lint: 'eslint', test: { use: 'script', args: ['unit'] } },
    ],
    [
      'tests that build first',
      { pretest: 'npm run build', build: 'rollup -c', test: 'jest' },
      { test: { use: 'jest', needs: ['build'] }, build: { use: 'build', order: 'first' } },
    ],
    [
      'a test script that never ends',
      { test: 'mocha --watch', 'test:ci': 'mocha' },
      { test: { use: 'script', args: ['test:ci'] } },
    ],
    ["npm's placeholder", { test: 'echo "Error: no test specified" && exit 1' }, {}],
  ])('%s', async (_name, scripts, checks) => {
    expect(await adoptedConfig(repoWith(scripts))).toEqual({ checks });
  });

  test('a tool with no script is detected, and an opt-in one is only mentioned', async () => {
    const repo = repoWith({}, { 'tsconfig.json': {}, '.prettierrc': '{}', 'knip.json': {} });
    expect(await adopt(repo)).toContain('Found prettier, whose slot is opt-in');
    expect(repo.json('checkride.config.json').checks).toEqual({ types: 'tsc', dead: 'knip', links: 'links' });
  });

  test('Biome fills only the job that its config has on', async () => {
    const files = { 'biome.json': { linter: { enabled: false } }, 'eslint.config.js': '' };
    const { checks } = await adoptedConfig(repoWith({ lint: 'biome check .' }, files));
    expect(checks).toEqual({ format: 'biome', lint: 'eslint' });
  });

  test('what is not understood runs through its script, and a tool with other flags runs twice', async () => {
    const repo = repoWith({
      lint: 'node scripts/lint.js && eslint $FILES && echo done',
      'lint:a': 'knip',
      'lint:b': 'knip --strict',
    });
    expect((await adoptedConfig(repo)).checks).toEqual({
      lint: custom('npm', 'run', 'lint'),
      dead: 'knip',
      'dead-knip': { use: 'knip', args: ['--strict'] },
    });
  });

  test('scripts that multiply without end are refused', async () => {
    const doubling = Array.from({ length: 30 }, (_, n) => [`s${n}`, `npm run s${n + 1} && npm run s${n + 1}`]);
    const result = await repoWith({ lint: 'npm run s0', ...Object.fromEntries(doubling) }).cli(['init']);
    expect(result).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('more than 20000 commands') });
  });

  test('any quoted words are read back as they were', async () => {
    const word = fc.string({ minLength: 1 }).filter((text) => !text.includes('`'));
    const readsBack = fc.property(fc.array(word), (words) => {
      expect(parseShell(`${shellLine(['tool', ...words])} && next`).commands[0].words).toEqual(['tool', ...words]);
    });
    await fc.assert(readsBack, { seed: 1, numRuns: 300 });
  });
});

describe('workspaces', () => {
  const members = {
    'packages/a/package.json': {
      name: '@x/a',
      scripts: { lint: 'eslint src', test: 'vitest' },
      devDependencies: { vitest: '*' },
    },
    'packages/docs/package.json': { name: '@x/docs', scripts: { lint: 'eslint .' } },
    'packages/demo/package.json': { name: 'demo' },
    'packages/demo/main.js': '',
  };
  const workspace = (scripts: Record<string, string>) => repoWith(scripts, members, { workspaces: ['packages/*'] });

  test.each([
    'pnpm -r --parallel run lint',
    'npm run lint --workspaces --if-present',
    'yarn workspaces foreach -A run lint',
    'bun --filter "@x/*" lint',
    'turbo run lint --concurrency=2',
    'lerna run lint',
  ])('%s checks each member from its own directory', async (lint) => {
    const { targets, unclaimed } = await adoptedConfig(workspace({ lint, test: 'pnpm -r test' }));
    expect(targets).toMatchObject({
      ts: { lang: 'ts', root: '.', exclude: ['packages/*'], checks: { test: false } },
      a: { root: 'packages/a', checks: { ...eslint('src'), test: 'vitest' } },
      'packages-docs': { root: 'packages/docs', checks: { lint: 'eslint' } },
    });
    expect(unclaimed).toEqual({ ignore: ['packages/demo'] });
  });

  test.each([
    'pnpm --filter @x/a lint',
    'yarn workspace @x/a lint',
    'cd packages/a && npm run lint',
    'npm run lint -w packages/a',
  ])('%s passes its arguments to one member, and the others keep their own checks', async (lint) => {
    const { targets } = await adoptedConfig(workspace({ lint: `${lint} -- --max-warnings 0`, test: 'mocha' }));
    expect(targets.a.checks.lint.args).toEqual(['src', '--max-warnings', '0']);
    expect(targets['packages-docs'].checks).toEqual({ lint: 'eslint' });
  });

  test('a workspace that is checked from its top needs no targets', async () => {
    const config = await adoptedConfig(workspace({ lint: 'eslint .', test: 'vitest' }));
    expect(config).toEqual({ checks: { lint: 'eslint', test: 'vitest' } });
  });

  test("a member's own config for a tool gives it its own check", async () => {
    const repo = workspace({ lint: 'eslint .', test: 'vitest' }).write({ 'packages/a/eslint.config.js': '' });
    expect((await adoptedConfig(repo)).targets.a.checks.lint).toEqual(eslint('src').lint);
  });

  test("with no scripts at the top, the members' own decide", async () => {
    const { targets } = await adoptedConfig(workspace({}));
    expect(targets.a.checks).toEqual({ ...eslint('src'), test: 'vitest' });
  });
});

describe('a repository of several targets', () => {
  const parts = {
    'web/package.json': { scripts: { lint: 'eslint src' } },
    'api/go.mod': 'module api\n',
    'api/tools/go.mod': 'module tools\n',
    'engine/Cargo.toml': '[workspace]\n',
    'engine/core/Cargo.toml': '[package]\nname = "core"\n',
    'docs/pyproject.toml': '',
    'infra/main.tf': '',
    'infra/modules/net/main.tf': '',
    'deploy.sh': '#!/bin/sh\n',
    'examples/one/go.mod': 'module one\n',
    'examples/one/main.go': 'package main\n',
  };

  test('gets a target for each, which init prints', async () => {
    const repo = project(parts);
    expect(await adopt(repo)).toContain('"api": { "lang": "go", "root": "api" }');
    const { targets, unclaimed } = repo.json('checkride.config.json');
    expect(
      Object.entries<{ lang: string; root: string }>(targets).map(
        ([name, { lang, root }]) => `${name} ${lang} ${root}`,
      ),
    ).toEqual([
      'web ts web',
      'api go api',
      'tools go api/tools',
      'engine rust engine',
      'docs-python python docs',
      'infra terraform infra',
      'bash bash .',
    ]);
    expect(targets.web.checks).toEqual(eslint('src'));
    expect(unclaimed).toEqual({ ignore: ['examples'] });
    expect((await repo.cli(['--only', 'unclaimed'])).exitCode).toBe(0);
  });

  test('a config that declares targets keeps them, and gains only one whose script is a check', async () => {
    const mine = { lang: 'go', root: 'api' };
    const repo = project({ ...parts, 'checkride.config.json': { targets: { mine } } });
    await adopt(repo);
    expect(repo.json('checkride.config.json')).toEqual({
      targets: { mine, web: { lang: 'ts', root: 'web', checks: eslint('src') } },
    });
  });

  test('Clippy denies warnings where the maintainers have it do so', async () => {
    const repo = project({
      'Cargo.toml': '[package]\nname = "x"\n',
      Makefile: 'lint:\n\tcargo clippy -- -D warnings\n',
    });
    const { checks } = await adoptedConfig(repo);
    expect(checks.lint.args.slice(-3)).toEqual(['--', '-D', 'warnings']);
  });
});

test('a command that a type checker runs by itself gets no check of its own', async () => {
  const { checks } = await adoptedConfig(repoWith({ check: 'svelte-kit sync && svelte-check && ./routes.sh' }));
  expect(checks).toEqual({ types: 'svelte-check', routes: custom('./routes.sh') });
});

test('a Vite+ project gets tsc only if it has TypeScript', async () => {
  const typesWith = async (others: object) => {
    const devDependencies = { checkride: '*', 'vite-plus': '1', ...others };
    return (await adoptedConfig(repoWith({}, { 'tsconfig.json': {} }, { devDependencies }))).checks.types;
  };
  expect([await typesWith({}), await typesWith({ typescript: '7' })]).toEqual([undefined, 'tsc']);
});

test('--add types leaves a tsconfig to its owner', async () => {
  const repo = repoWith({}, { 'tsconfig.json': {} });
  await adopt(repo, '--add', 'types');
  expect(repo.read('.checkride/manifest.json')).not.toContain('tsconfig.json');
});
