import { spawnSync } from 'node:child_process';
import path from 'node:path';

import { split } from 'shlex';
import { describe, expect, test, type TestContext } from 'vitest';

import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { cleanEnv, type Project } from '../../test/support/project.ts';
import { JUSTFILE, LEFTHOOK, MORE_JUST, TOX_INI } from '../../test/support/task-samples.ts';
import { readTasks } from '../../test/support/tasks.ts';
import { pipTools } from '../support/python.ts';

const PACKAGES = ['lefthook==2.2.2', 'rust-just==1.59.0', 'tox==4.71.1'];

async function outputOf(context: TestContext, repo: Project, program: string, ...args: string[]) {
  const bin = path.join(await pipTools(context, PACKAGES), 'bin');
  const { stdout, stderr, status } = spawnSync(path.join(bin, program), args, {
    cwd: repo.dir,
    env: cleanEnv({ NO_COLOR: '1' }),
    encoding: 'utf8',
  });
  expect(status, stdout + stderr).toBe(0);
  return (stdout + stderr)
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /^[^#]/.test(line));
}

const withoutIgnoring = (lines: string[] = []) => lines.map((line) => line.replace(' || true', ''));

describe.runIf(IS_LONG_RUN)('the readers agree with the real programs', () => {
  test.for(['test', 'lint', 'report'])('just --dry-run %s', async (name, context) => {
    const { repo, texts } = readTasks('just', { justfile: JUSTFILE, 'more.just': MORE_JUST });
    expect(withoutIgnoring(texts[name])).toEqual(await outputOf(context, repo, 'just', '--dry-run', name));
  });

  test.for(['py311-django4', 'lint', 'types', 'docs'])('tox config -e %s', async (name, context) => {
    const { repo, texts, selected } = readTasks('tox', { 'tox.ini': TOX_INI });
    const [, ...printed] = await outputOf(context, repo, 'tox', 'config', '-e', name, '-k', 'commands_pre', 'commands');
    const commands = printed
      .map((line) =>
        line
          .replace(/^commands\w* =\s*/, '')
          .replace(/^- /, '')
          .replace(/^\S+\/python /, 'python '),
      )
      .filter(Boolean);
    expect(withoutIgnoring(texts[selected(`tox -e ${name}`)?.[0] ?? '']).map(split)).toEqual(commands.map(split));
  });

  test('lefthook run pre-commit', async (context) => {
    const { repo, texts } = readTasks('lefthook', {
      'lefthook.yml': LEFTHOOK,
      'web/a.ts': '',
      '.lefthook/pre-commit/check.sh': 'echo "ran in $PWD"',
    });
    repo.git('init');
    repo.git('add', '.');
    const printed = await outputOf(context, repo, 'lefthook', 'run', 'pre-commit', '--no-auto-install');
    expect(printed).toEqual(expect.arrayContaining(['lint ./a.ts', `ran in ${repo.dir}`]));
    expect(printed).not.toContain('off');
    expect([texts.lint, texts.off]).toEqual([['echo lint .'], ['echo off (lefthook skips it)']]);
  });
});
