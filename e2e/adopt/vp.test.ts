import { describe, expect, test } from 'vitest';

import { VERSION } from '../../src/model/build.ts';
import { adopt, adoptedConfig, repoWith } from '../../test/support/adopt.ts';
import { ran } from '../../test/support/checks.ts';
import { expectExit } from '../../test/support/exit.ts';
import { guardAfter } from '../../test/support/guard.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import type { Files, Project } from '../../test/support/project.ts';
import { expectGreen, expectRed } from '../../test/support/verdict.ts';
import { expectDebtIsHeld } from '../support/debt.ts';
import { expectGuardSays, repoUsing } from '../support/linters.ts';

const CONFIG = 'vite.config.ts';
const LINT = 'lint: { options: { typeAware: true, typeCheck: true }, rules: { "no-debugger": "error" } }';
const configWith = (blocks: string) => `export default { ${blocks} };\n`;
const FAULTS = {
  format: 'export const a   = 1\n',
  lint: 'export const a = 1;\ndebugger;\n',
  warning: 'export const a = 1;\nconst unused = 1;\n',
  types: 'export const a: number = "a";\n',
  none: 'export const a = 1;\n',
};

const vp = (repo: Project, args: string[], cwd = '.') =>
  repo.run([repo.path('node_modules/.bin/vp'), ...args], { cwd });

async function usingVp(script: string, blocks = LINT, files: Files = {}, manifest = {}) {
  // A tsconfig at the top would turn on tsc, whose findings could hide a fault that Vite+ let pass.
  const all = { [CONFIG]: configWith(blocks), 'src/tsconfig.json': {}, ...files };
  const repo = await repoUsing({ 'vite-plus': '1.12.0' }, { verify: script }, all, manifest);
  expectExit(await vp(repo, ['fmt']), 0);
  return repo.commit();
}

// Vite+ takes half a minute to install.
describe.runIf(IS_LONG_RUN)('the real program', { timeout: 600_000 }, () => {
  test.each([
    ['vp check', LINT, 'format lint types'],
    ['vp check --quiet --deny-warnings --continue-on-error src', LINT, 'format lint warning types'],
    ['vp check --no-fmt', LINT, 'lint types'],
    ['vp check --no-lint', LINT, 'format types'],
    ['vp check --no-lint', 'lint: { rules: { "no-debugger": "error" } }', 'format'],
    ['vp check', `${LINT}, check: { lint: false, fmt: false }`, 'types'],
    ['vp check', 'fmt: { tabWidth: 4, proseWrap: "always" }', 'format'],
    [
      'vp check --no-lint',
      'lint: { extends: [{ options: { typeAware: true } }], options: { typeCheck: true } }',
      'format types',
    ],
    ['vp lint', `${LINT}, check: { lint: false }`, 'lint types'],
    ['vp fmt --check', 'check: { fmt: false, lint: false }', 'format'],
  ])('the verdict is that of `%s` under { %s }', async (script, blocks, expected) => {
    const repo = await usingVp(script, blocks);
    await adopt(repo);
    const failed = [];
    for (const [name, text] of Object.entries(FAULTS)) {
      const { exitCode } = await vp(repo.write({ 'src/a.ts': text }), script.split(' ').slice(1));
      expectExit(await repo.cli([]), exitCode);
      if (exitCode !== 0) failed.push(name);
    }
    expect(failed.join(' ')).toBe(expected);
  });

  test('old lint and type errors are held, and nothing broken masks them', async () => {
    const repo = await usingVp('vp check', LINT, { 'src/a.ts': FAULTS.types, 'src/b.ts': FAULTS.lint });
    await expectDebtIsHeld(repo, {
      check: 'lint',
      tool: 'vp',
      added: { 'src/c.ts': FAULTS.types },
      reported: 'src/c.ts:1:14',
      fixed: { 'src/a.ts': FAULTS.none },
      broken: [
        { [CONFIG]: 'export default {' },
        { [CONFIG]: configWith('lint: { ignorePatterns: ["*"] }') },
        { [CONFIG]: configWith('check: { lint: false }') },
        { 'src/tsconfig.json': { compilerOptions: { strict: 3 } } },
        { 'src/c.ts': 'const = ' },
      ],
    });
  });

  test('old formatting is held, and nothing broken masks it', async () => {
    const repo = (await usingVp('vp check')).write({ 'src/a.ts': FAULTS.format, 'src/b.ts': FAULTS.format });
    await expectDebtIsHeld(repo.commit(), {
      check: 'format',
      tool: 'vp',
      added: { 'src/c.ts': FAULTS.format },
      reported: 'src/c.ts',
      fixed: { 'src/a.ts': FAULTS.none },
      broken: [{ [CONFIG]: configWith('fmt: { semi: 3 }') }, { [CONFIG]: configWith('check: { fmt: false }') }],
    });
  });

  test('a warning that an imported config denies is not let through beside an old error', async () => {
    const shared = 'export default { options: { denyWarnings: true }, rules: { "no-debugger": "error" } };\n';
    const config = 'import lint from "./lint.js";\n\nconsole.log("loading");\nexport default { lint };\n';
    const repo = await usingVp('vp check', '', { [CONFIG]: config, 'lint.js': shared, 'src/a.ts': FAULTS.lint });
    await adopt(repo, '--baseline');
    await expectRed(repo.write({ 'src/b.ts': FAULTS.warning }), 'lint', 'src/b.ts:2:7');
  });

  test("in a workspace's member, the config at the top rules", async () => {
    const files = {
      'app/package.json': { name: 'app' },
      [`app/${CONFIG}`]: configWith('lint: { rules: { "no-debugger": "off" } }, check: { lint: false }'),
      'app/src/a.ts': FAULTS.lint,
      'checkride.config.json': { targets: { app: { lang: 'ts', root: 'app', checks: { lint: 'vp' } } } },
    };
    const repo = await usingVp('', LINT, files, { workspaces: ['app'] });
    expectExit(await vp(repo, ['check'], 'app'), 1);
    await expectRed(repo, 'lint', 'app/src/a.ts:2:1');
  });

  test('it fixes, is cached, and writes nothing else', async () => {
    const repo = await usingVp('vp check --fix', 'lint: { rules: { "no-var": "error" } }');
    await adopt(repo);
    repo.write({ 'src/a.ts': 'var a   = 1\nexport { a };\n', '.checkride/a.js': FAULTS.format }).commit();
    await expectRed(repo, 'lint', 'no-var');
    await expectRed(repo, 'format', 'src/a.ts');
    expect(repo.git('status', '--porcelain')).toBe('');
    expectExit(await repo.cli(['fix']), 0);
    expect(repo.git('status', '--porcelain').trim()).toBe('M src/a.ts');
    await expectGreen(repo, 'lint');
    await expectGreen(repo, 'lint');
    expect(ran(repo)).toEqual(['lint (cached)']);
  });
});

const declaring = (scripts: Record<string, string>, blocks = LINT) =>
  repoWith(scripts, { [CONFIG]: configWith(blocks) }, { devDependencies: { checkride: VERSION, 'vite-plus': '*' } });
const running = (...args: string[]) => ({ use: 'vp', args: [...args, '.'] });

test.each<[Record<string, string>, string, object]>([
  [{}, LINT, { lint: 'vp' }],
  [{}, 'check: { lint: false }', {}],
  [{}, 'fmt: {}', { format: 'vp', lint: 'vp' }],
  [{ ready: 'vp check && vp run -r build' }, LINT, { format: 'vp', lint: 'vp' }],
  [{ verify: 'vp check --fix' }, LINT, { format: 'vp', lint: 'vp' }],
  [{ verify: 'vp check' }, `${LINT}, check: { fmt: false }`, { lint: 'vp' }],
  [{ verify: 'vp check' }, `${LINT}, /* check: { fmt: false } */`, { format: 'vp', lint: 'vp' }],
  [{ verify: 'vp check --no-fmt --deny-warnings' }, LINT, { lint: running('check', '--deny-warnings') }],
  [{ verify: 'vp check --no-lint' }, LINT, { format: 'vp', lint: running('check', '--no-lint') }],
  [{ verify: 'vp check --no-lint' }, '', { format: 'vp' }],
  [
    { ci: 'vp check', lint: 'vp lint', format: 'vp fmt --check' },
    LINT,
    { format: running('fmt'), lint: running('lint') },
  ],
  [
    { test: 'vp test', build: 'vp build' },
    LINT,
    { lint: 'vp', test: 'script', build: { use: 'build', onRequest: true, note: 'No check needs this build.' } },
  ],
])('the scripts %j under { %s } are adopted', async (scripts, blocks, checks) => {
  expect((await adoptedConfig(declaring(scripts, blocks))).checks).toEqual(checks);
});

test('a vp that is only on PATH is never started', async () => {
  const repo = repoWith(
    {},
    { 'checkride.config.json': { checks: { lint: 'vp', format: 'vp' } }, 'bin/vp': '#!/bin/sh\ntouch started\n' },
  );
  await repo.run(['chmod', '+x', 'bin/vp']);
  const said = expectExit(await repo.cli([], { env: { PATH: `${repo.path('bin')}:${process.env.PATH}` } }), 1);
  expect(said).toContain('Add vite-plus to devDependencies');
  expect(repo.has('started')).toBe(false);
});

test.each([
  ['check', 'src'],
  ['check', '--no-lint', '.'],
])('guard reports the arguments %s %s', async (...args) => {
  const linting = (lint: unknown) => ({ 'package.json': {}, 'checkride.config.json': { checks: { lint } } });
  expect(await guardAfter(linting('vp'), linting({ use: 'vp', args }))).toEqual([expect.stringContaining(args[1])]);
});

test('guard reads the blocks of the Vite config', async () => {
  const config = `import { defineConfig } from "vite-plus";\nexport default defineConfig({ ${LINT}, fmt: {} });\n`;
  await expectGuardSays([
    [[CONFIG, config, '"error"', '"warn"'], 'lint.rules.no-debugger went from error to warn'],
    [[CONFIG, config, 'typeCheck: true', 'typeCheck: false'], 'lint.options.typeCheck went from true to false'],
    [[CONFIG, config, 'typeAware: true,', ''], 'lint.options.typeAware was true, and is gone'],
    [[CONFIG, config, 'lint: {', 'lint: { ignorePatterns: ["src"],'], 'lint.ignorePatterns now holds "src"'],
    [[CONFIG, config, 'lint: {', 'lint: { overrides: [{ files: ["lib/**"], rules: { a: "off" } }],'], '(for lib/**)'],
    [[CONFIG, config, 'fmt: {}', 'fmt: { ignorePatterns: ["src"] }'], 'fmt.ignorePatterns now holds "src"'],
    [[CONFIG, config, 'fmt: {}', 'check: { lint: false }'], 'check.lint was set to false'],
    [[CONFIG, config, 'fmt: {}', 'check: { fmt: false }'], 'check.fmt was set to false'],
    [[CONFIG, config, 'fmt: {}', 'fmt: { semi: false }, check: { fmt: true }, optimizeDeps: { exclude: ["a"] }']],
  ]);
});
