import { expect, test } from 'vitest';

import { blockIn, commandsOf, runBlock } from '../../test/support/docs.ts';
import { project } from '../../test/support/project.ts';
import { languageTools } from '../support/languages.ts';
import { managerEnv } from '../support/managers.ts';
import { mustRun, packedProduct } from '../support/provision.ts';

test('an adopted repository installs its runtime, and its gate reaches it past a check script of its own', async () => {
  const repo = project({
    '.gitignore': 'node_modules\n*.tgz\n',
    'package.json': { name: 'legacy', scripts: { check: 'exit 0', test: 'node --test' } },
    'a.test.js': "require('node:test')('a', () => {});\n",
    'README.md': '[old](gone.md)\n',
  }).commit();
  repo.env = await managerEnv('pnpm');
  const { stderr } = await mustRun(repo, [
    (await packedProduct()).checkride,
    'init',
    '--baseline',
    '--install',
    '--pm',
    'pnpm',
    '--add',
    'format',
  ]);
  expect(stderr).toContain('holds 2 findings: format 1, links 1');
  expect(repo.commit().git('ls-files', '.checkride')).toContain('.tgz');
  await mustRun(repo, ['pnpm', 'exec', 'checkride', '--strict']);

  repo.write({ 'a.test.js': 'throw new Error("planted");\n' });
  const { command } = repo.json('.claude/settings.json').hooks.Stop[0].hooks[0];
  const gate = await repo.run(['sh', '-c', command], { input: '{}', env: { CLAUDE_PROJECT_DIR: repo.dir } });
  expect(JSON.parse(gate.stdout)).toMatchObject({ decision: 'block', reason: expect.stringContaining('a.test.js') });
});

test("the manual's steps adopt a repository, and add tools to it", async () => {
  const repo = project({
    '.gitignore': 'node_modules\n',
    'package.json': { name: 'legacy', main: 'index.js', scripts: { test: 'node index.js' } },
    'index.js': 'exports.one  =  1;\n',
    'README.md': '[old](gone.md)\n',
  }).commit();
  repo.env = await managerEnv('npm');
  const commands = commandsOf((await packedProduct()).packageDir);
  await runBlock(repo, blockIn('docs/adopting.md', 'init --dry-run'), commands);
  await runBlock(repo, blockIn('docs/adopting.md', 'init --add'), commands);
  await mustRun(repo, ['npm', 'run', 'check']);
  expect(['format', 'links', 'dead'].map((name) => repo.check(name))).toMatchObject([
    { baselined: 1 },
    { baselined: 1 },
    { exit_code: 0 },
  ]);
});

test('--add struct and dead leave an adopted pnpm project installed and green', async () => {
  const manifest = { name: 'shop', type: 'module', exports: './src/index.ts', scripts: { check: 'true' } };
  const repo = project({
    'package.json': manifest,
    'src/index.ts': 'export const one = 1;\n',
    '.gitignore': 'node_modules\n',
  });
  repo.env = await managerEnv('pnpm');
  await mustRun(repo.commit(), [
    (await packedProduct()).checkride,
    'init',
    '--pm',
    'pnpm',
    '--add',
    'struct,dead',
    '--install',
  ]);
  for (const slot of ['struct', 'dead']) expect(repo.check(slot), slot).toMatchObject({ ok: true, exit_code: 0 });
});

test.for([
  {
    lang: 'go' as const,
    files: { 'go.mod': 'module example.com/old\n\ngo 1.22\n', 'old.go': 'package old\nfunc  Old() {}\n' },
    debt: 'format 1',
    fault: { 'new.go': 'package old\nfunc  New() {}\n' },
  },
  {
    lang: 'rust' as const,
    files: {
      '.gitignore': 'target\nCargo.lock\n',
      'Cargo.toml': '[package]\nname = "old"\nversion = "0.1.0"\nedition = "2021"\n',
      Makefile: 'lint:\n\tcargo clippy -- -D warnings\n',
      'src/lib.rs': 'pub fn old() -> u8 {\n    return 1;\n}\n',
    },
    debt: 'lint 1',
    fault: { 'src/lib.rs': 'pub fn old() -> u8 {\n    return 1;\n}\n\npub fn new(a: &Vec<u8>) -> u8 {\n    a[0]\n}\n' },
  },
])('a $lang repository adopts in place', async ({ lang, files, debt, fault }, context) => {
  const { env, onPath } = await languageTools(context, lang);
  const repo = project(files).commit();
  // It pins no toolchain, so that comes from PATH.
  repo.env = { ...env, ...onPath, PATH: `${env.PATH}:${onPath.PATH}` };
  expect((await mustRun(repo, [(await packedProduct()).checkride, 'init', '--baseline'])).stderr).toContain(debt);
  await mustRun(repo.commit(), ['.checkride/bin/checkride', '--strict']);
  expect(repo.git('status', '--porcelain')).toBe('');
  expect(await repo.write(fault).run(['.checkride/bin/checkride'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(Object.keys(fault)[0]),
  });
});
