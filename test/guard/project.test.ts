import { describe, expect, test } from 'vitest';

import { findWeakenings } from '../../src/guard/guard.ts';
import { apply, guardAfter, guardLines } from '../support/guard.ts';
import { cleanEnv, Project, project, tempDir } from '../support/project.ts';

const CONFIG = 'checkride.config.json';
const BASELINE = 'checkride.baseline.json';
const SUPPRESSED = '// @ts-ignore\nf();\n';
const baseline = (check: string, ...keys: string[]) => ({ schema_version: 1, slots: { [check]: keys } });
const custom = { command: 'node', args: ['licenses.js'] };

describe('the config', () => {
  const sources = { 'src/a.ts': 'a', 'lib/b.ts': 'b', 'svc/go.mod': 'module a', 'svc/a_test.go': 'package a' };
  const svc = { lang: 'go', root: 'svc' };

  test('every way to disable or narrow a check is reported', async () => {
    const before = {
      extends: ['./base.json', 'preset'],
      requirePins: true,
      checks: {
        lint: 'oxlint',
        dupes: 'fallow',
        docs: 'rumdl',
        spell: { args: ['src', 'lib'] },
        test: 'vitest',
        a: custom,
        b: custom,
        c: { command: 'c' },
      },
    };
    const after = {
      extends: './base.json',
      gate: { only: ['lint'], skip: ['test'], changed: true },
      cacheIgnore: ['src'],
      checks: {
        lint: false,
        health: false,
        docs: 'markdownlint-cli2',
        spell: { args: ['src'] },
        test: { use: 'vitest', onRequest: true, changedArgs: ['x'] },
        a: { command: 'true' },
        b: { ...custom, skipExitCode: 1, detect: ['never'], inputs: ['src'] },
      },
    };
    const said = await guardAfter(
      { ...sources, [CONFIG]: before, 'base.json': { checks: { types: 'tsc' } } },
      { [CONFIG]: after, 'base.json': { checks: { types: false } } },
    );
    expect(said.map((line) => line.replace(`check ${CONFIG} `, '')).toSorted()).toMatchInlineSnapshot(`
      [
        "cacheIgnore now holds "src"",
        "gate.skip now holds "test"",
        "it no longer extends "preset"",
        "requirePins was turned off",
        "the check a now runs true, not node",
        "the check b is now skipped on exit code 1",
        "the check b no longer has lib/b.ts among its inputs",
        "the check b now runs only beside never",
        "the check c no longer runs",
        "the check docs now runs markdownlint-cli2, not rumdl",
        "the check dupes no longer runs",
        "the check lint no longer runs",
        "the check spell has arguments that may check less: src (they were: src lib)",
        "the check test has new changedArgs",
        "the check test now runs only on request",
        "the check types no longer runs",
        "the gate now checks only what changed",
        "the gate now runs only lint",
      ]
    `);
  });

  test('targets that are dropped, narrowed or switched off by their pack', async () => {
    const before = { targets: { web: { lang: 'ts', checks: { lint: 'oxlint' } }, svc } };
    const narrowed = { lang: 'ts', include: ['src'], exclude: ['src/a.ts'], checks: { lint: 'oxlint' } };
    const after = {
      targets: { web: narrowed, svc },
      packs: { go: { checks: { test: false } } },
      unclaimed: { ignore: ['lib'] },
    };
    expect(await guardAfter({ ...sources, [CONFIG]: before }, { [CONFIG]: after })).toMatchInlineSnapshot(`
      [
        "check checkride.config.json the check svc:test no longer runs",
        "check checkride.config.json unclaimed.ignore now holds "lib"",
        "check checkride.config.json the target web no longer includes lib/b.ts",
        "check checkride.config.json the target web now excludes "src/a.ts"",
      ]
    `);
    expect(
      await guardAfter({ ...sources, [CONFIG]: before }, { [CONFIG]: { targets: { web: before.targets.web } } }),
    ).toContain(`check ${CONFIG} the check svc:test no longer runs`);
  });

  test('a tool that is no longer detected, and scripts that check less', async () => {
    const before = { '.oxlintrc.json': {}, 'package.json': { scripts: { check: 'checkride', test: 'mocha' } } };
    const after = {
      '.oxlintrc.json': null,
      'package.json': { scripts: { check: 'checkride --skip test', test: 'mocha || true' } },
    };
    expect(await guardAfter(before, after)).toMatchInlineSnapshot(`
      [
        "check .oxlintrc.json the check lint no longer runs",
        "check package.json the check test runs a script that may check less: mocha || true",
        "check package.json the check script went from "checkride" to "checkride --skip test"",
      ]
    `);
  });

  test('stricter checks, a renamed target with its baseline, and a new check with its own are no weakening', async () => {
    const checks = { lint: { use: 'oxlint', args: ['src'] } };
    const before = {
      [CONFIG]: { targets: { web: { lang: 'ts', checks }, svc }, checks: { a: custom } },
      [BASELINE]: baseline('web:lint', 'src/a.ts:r:m'),
    };
    const stricter = { lint: { use: 'oxlint', args: ['src', 'lib', '--deny-warnings'], timeout: 5 }, dead: 'fallow' };
    const after = {
      [CONFIG]: { targets: { app: { lang: 'ts', checks: stricter } }, checks: { licenses: custom }, requirePins: true },
      [BASELINE]: { schema_version: 1, slots: { 'app:lint': ['src/a.ts:r:m'], 'app:dead': ['src/a.ts:d:m'] } },
      'fallow.toml': 'ignorePatterns = ["dist"]\n',
      svc: null,
    };
    expect(await guardAfter({ ...sources, ...before }, after)).toEqual([]);
  });

  test('a broken one is exit 2', async () => {
    const { exitCode, stderr } = await project({ [CONFIG]: {} })
      .commit()
      .write({ [CONFIG]: '{' })
      .cli(['guard', '--base', 'HEAD']);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(`${CONFIG}:1:2`)]);
  });
});

describe('the baseline', () => {
  const linted = { 'package.json': {}, '.oxlintrc.json': {}, 'a.ts': 'a' };

  test('growth is reported, shrinking is not, and neither is a first adoption', async () => {
    const before = { ...linted, [BASELINE]: baseline('lint', 'a.ts:r:one', 'a.ts:r:two') };
    expect(await guardAfter(before, { [BASELINE]: baseline('lint', 'a.ts:r:one', 'a.ts:r:three') })).toEqual([
      `baseline ${BASELINE} new entry for lint: a.ts:r:three`,
    ]);
    expect(await guardAfter(linted, { [BASELINE]: baseline('lint', 'a.ts:r:one') })).toHaveLength(1);
    const adoption = {
      [CONFIG]: { checks: { lint: { args: ['a.ts'] } } },
      [BASELINE]: before[BASELINE],
      'cspell.json': { ignorePaths: ['a'] },
    };
    expect(await guardLines(project(linted).commit().write(adoption))).toEqual([]);
  });
});

test('our hooks, instructions and CI steps cannot be taken away', async () => {
  const workflow =
    'jobs:\n  a:\n    steps:\n      - run: pnpm check --strict\n      - run: pnpm exec checkride guard\n';
  const repo = project({ 'package.json': {}, [CONFIG]: {}, '.github/workflows/a.yml': workflow, 'a.ts': 'a' });
  await repo.cli(['agent-setup', '--harness', 'claude,cursor']);
  repo.commit();
  repo.write({ '.github/workflows/a.yml': workflow.replace('pnpm check', 'npm run check -- --sarif a.sarif') });
  expect(await guardLines(repo)).toEqual([]);

  await repo.cli(['hooks', 'remove', 'gate', '--harness', 'cursor']);
  apply(repo, {
    '.claude/settings.json': { ...repo.json('.claude/settings.json'), disableAllHooks: true },
    '.checkride/hook.sh': 'exit 0\n',
    'AGENTS.md': '# Agents\n',
    '.gitignore': 'a.ts\n',
    '.github/workflows/a.yml': `${workflow.replace('--strict', '--strict || true')}        continue-on-error: true\n`,
  });
  expect(await guardLines(repo)).toMatchInlineSnapshot(`
    [
      "hook .checkride/hook.sh the hook script was edited",
      "hook .claude/settings.json the gate hook was removed or turned off",
      "hook .claude/settings.json the dirty hook was removed or turned off",
      "hook .claude/settings.json the protect hook was removed or turned off",
      "hook .cursor/hooks.json the gate hook was removed or turned off",
      "hook .github/workflows/a.yml CI no longer has to pass "pnpm check --strict"",
      "hook .github/workflows/a.yml CI no longer has to pass "pnpm exec checkride guard"",
      "check .gitignore it now hides a.ts, which is still in git, from the tools",
      "hook AGENTS.md the checkride instructions were removed",
    ]
  `);
});

test('the base is where the branch left it, in a project below the top of its repository', async () => {
  const repo = project({ [`app/${CONFIG}`]: {}, 'app/src/a.ts': '' }).commit();
  repo.git('switch', '--quiet', '--create', 'topic');
  repo.write({ 'app/src/a,b.ts': SUPPRESSED, 'outside.ts': SUPPRESSED }).commit().git('switch', '--quiet', 'main');
  repo.write({ 'app/theirs.ts': '// @ts-nocheck\n' }).commit().git('switch', '--quiet', 'topic');
  repo.git('merge', '--quiet', '--no-edit', 'main');
  const { exitCode, stdout, stderr } = await repo.cli(['guard'], { cwd: 'app/src', env: { GITHUB_ACTIONS: 'true' } });
  expect([exitCode, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(
    /^src\/a,b.ts:1 \[suppression\] new suppression: @ts-ignore\n\n1 change weakens the check since main/,
  );
  expect(stderr).toContain(
    '\n::error file=app/src/a%2Cb.ts,line=1,title=guard%3A suppression::new suppression: @ts-ignore\n',
  );
  expect((await repo.cli(['guard', '--base', 'nowhere'])).exitCode).toBe(2);
});

describe("since a turn's start", () => {
  const since = async (repo: Project, start: Parameters<typeof findWeakenings>[1]) =>
    (await findWeakenings({ cwd: repo.dir, env: cleanEnv() }, start)).map(({ file }) => file);

  test('what was already in the dirty tree is left out', async () => {
    const repo = project({ 'a.ts': '' }).commit().write({ 'a.ts': SUPPRESSED, 'untracked.ts': SUPPRESSED });
    repo.git('add', '--all');
    const tree = repo.git('write-tree').trim();
    repo.git('reset', '--quiet');
    expect(await since(repo.write({ 'b.ts': SUPPRESSED }), { tree })).toEqual(['b.ts']);
  });

  test('what was pulled in is left out, and what the turn committed and pushed is not', async () => {
    const origin = project({ [CONFIG]: {}, 'package.json': {}, '.oxlintrc.json': {} }).commit();
    const repo = new Project(tempDir());
    repo.git('clone', '--quiet', origin.dir, '.');
    const head = repo.git('rev-parse', 'HEAD').trim();
    const start = { tree: head, head, time: Date.now() - 1000 };
    origin.write({ 'theirs.ts': '// @ts-nocheck\n', [BASELINE]: baseline('lint', 'theirs.ts:r:m') }).commit();
    repo.write({ 'mine.ts': SUPPRESSED }).commit().git('pull', '--quiet', '--no-rebase', '--no-edit');
    repo.git('push', '--quiet', 'origin', 'HEAD:topic');
    expect(await since(repo, start)).toEqual(['mine.ts']);
    expect(await since(repo, { tree: head })).toEqual([BASELINE, 'mine.ts', 'theirs.ts']);
  });
});
