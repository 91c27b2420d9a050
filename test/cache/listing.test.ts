import fs from 'node:fs';

import { expect, test } from 'vitest';

import { executed, toolProject } from '../support/checks.ts';
import { IS_LONG_RUN } from '../support/long-run.ts';
import { type Files, project } from '../support/project.ts';

test('a directory whose name changed only in case is still checked, by a run and by the gate', async () => {
  const repo = project({ 'Src/a.md': '# Title\n' }).commit();
  repo.git('config', 'core.ignorecase', 'true');
  fs.renameSync(repo.path('Src'), repo.path('src'));
  const hook = (command: string, event: string) =>
    repo.cli([command, '--harness', 'claude'], {
      input: JSON.stringify({ cwd: repo.dir, session_id: 'one', hook_event_name: event }),
    });
  expect((await repo.cli()).exitCode).toBe(0);
  await hook('dirty', 'UserPromptSubmit');
  repo.write({ 'src/a.md': '[gone](gone.md)\n' });
  const { stdout, stderr } = await hook('gate', 'Stop');
  expect(stdout + stderr).toContain('src/a.md:1');
  expect((await repo.cli()).exitCode).toBe(1);
});

test('--changed checks a file under its spelling on disk', async () => {
  const repo = toolProject({ 'Lib/a.ts': '' });
  repo.git('config', 'core.ignorecase', 'true');
  fs.renameSync(repo.path('Lib'), repo.path('lib'));
  repo.write({ 'lib/a.ts': 'alert(1);\n' });
  expect((await repo.cli(['--changed', '--only', 'struct'])).stderr).toContain('lib/a.ts:1');
});

test('--changed checks what changed in a submodule, and nothing else there', async () => {
  const inner = project({ 'a.ts': 'export const a = 1;\n', 'old.ts': 'alert(1);\n' }).commit();
  const repo = toolProject();
  const flagged = async () => {
    const { stderr } = await repo.cli(['--changed', '--base', 'HEAD', '--only', 'struct']);
    return [...new Set(stderr.match(/lib\/\w+\.ts(?=:1)/g))].toSorted();
  };
  repo.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', inner.dir, 'lib');
  expect(await flagged()).toEqual(['lib/old.ts']);
  repo.commit().git('config', 'submodule.lib.ignore', 'all');
  repo.write({ 'lib/a.ts': 'alert(1);\n', 'lib/new.ts': 'alert(1);\n' });
  expect(await flagged()).toEqual(['lib/a.ts', 'lib/new.ts']);
  repo.git('-C', 'lib', 'commit', '--quiet', '--all', '--message', 'Edit');
  expect(await flagged()).toEqual(['lib/a.ts', 'lib/new.ts']);
});

/** What would make each analyser fail, or load other settings, if it looked there. */
const built = (directory: string, count: number, text: string): Files => {
  const names = ['a.js', 'a.md', 'a.txt', 'a.yml', 'tsconfig.json', 'cspell.json', '.markdownlint.json'];
  const files = Array.from({ length: count }, (_, index) => `${Math.floor(index / 7)}/${names[index % 7]}`);
  return Object.fromEntries(files.map((file) => [`${directory}/${file}`, text]));
};

test.for(IS_LONG_RUN ? [7, 20_000] : [7])(
  '%i built files make no analyser run that stays out of them',
  async (count) => {
    const repo = toolProject({
      '.gitignore': 'node_modules\n/dist\n.next/\n',
      'nested/go.mod': 'module nested\n',
      'nested/a.go': 'package nested\n',
      'checkride.config.json': { unclaimed: { ignore: ['nested'] } },
    });
    const checks = ['struct', 'dead', 'spell', 'docs', 'links', 'unclaimed'];
    const run = async (...flags: string[]) => {
      expect((await repo.cli(['--only', checks.join(), ...flags])).exitCode).toBe(0);
      return executed(repo);
    };
    expect((await run()).toSorted()).toEqual(checks.toSorted());
    for (const text of ['alert(wrold)', 'alert(wrold, 2)']) {
      repo.write(built('.next', count, text));
      expect(await run()).toEqual([]);
    }
    repo.write(built('dist', count, 'alert(wrold)'));
    expect(await run()).toEqual([]);
    await run('--no-cache');
  },
);

test.for<[string, string, Files, Files]>([
  [
    'rules',
    'struct',
    { 'sgconfig.yml': 'ruleDirs: [rules, generated]\n', 'generated/.keep': '', 'src/a.ts': 'confirm(1);\n' },
    { 'generated/a.yml': 'id: a\nlanguage: TypeScript\nseverity: error\nrule:\n  pattern: confirm($A)\n' },
  ],
  [
    'Markdown that the tool is not told to skip',
    'docs',
    { '.markdownlint-cli2.jsonc': { globs: ['**/*.md'] } },
    { 'generated/a.md': '#Title\n' },
  ],
])('%s in an ignored directory still count', async ([, check, files, change]) => {
  const repo = toolProject(files);
  expect((await repo.cli(['--only', check])).exitCode).toBe(0);
  expect((await repo.write(change).cli(['--only', check])).exitCode).toBe(1);
});

test('fallow runs again when a built file that a source imports is gone', async () => {
  const repo = toolProject({
    '.gitignore': 'node_modules\ndist\n',
    'src/index.ts': "import '../dist/kept.js';\n",
    'src/kept.ts': 'process.exitCode = 0;\n',
    'dist/kept.js': '',
  });
  const run = async () => (await repo.cli(['--only', 'dead'])).stderr;
  expect(await run()).not.toContain('src/kept.ts');
  repo.remove('dist/kept.js');
  expect(await run()).toContain('src/kept.ts');
});
