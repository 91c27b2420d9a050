import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { execa } from 'execa';
import { expect, test, type TestContext } from 'vitest';

import { executed, toolProject } from '../../test/support/checks.ts';
import { expectExit } from '../../test/support/exit.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { cleanEnv, type Project, tempDir } from '../../test/support/project.ts';
import { mustRun, npmTools, packedProduct } from '../support/provision.ts';
import { pipTools } from '../support/python.ts';

const ADD = 'export const add = (a: number, b: number): number => a + b;\n';
const ADD_HOOK = ['node_modules/.bin/checkride', 'hooks', 'add', 'pre-commit'];

const managers = () => npmTools({ husky: '9.1.7', lefthook: '2.3.3' });

/** Each sets its manager up, and gives the command that installs its hook. */
const MANAGERS: Record<string, (repo: Project, t: TestContext) => Promise<string[]>> = {
  git: async () => ['true'],
  async husky(repo) {
    await mustRun(repo.link(['husky'], await managers()), ['node_modules/.bin/husky']);
    return ['true'];
  },
  async lefthook(repo) {
    repo
      .link(['lefthook'], await managers())
      .write({ 'lefthook.yml': 'pre-commit:\n  commands:\n    own:\n      run: "true"\n' });
    return ['node_modules/.bin/lefthook', 'install'];
  },
  async 'pre-commit'(repo, t) {
    repo.env = { PRE_COMMIT_HOME: tempDir('pre-commit') };
    repo.write({ '.pre-commit-config.yaml': 'repos:\n  - repo: meta\n    hooks:\n      - id: identity\n' });
    return [path.join(await pipTools(t, ['pre-commit==4.7.0']), 'bin/pre-commit'), 'install'];
  },
};

/** lefthook and pre-commit set unstaged edits aside themselves, so under them only our own process is killed. */
async function commitAndKill(repo: Project, delay: number, killsAll: boolean) {
  const options = { cwd: repo.dir, env: cleanEnv(repo.env), extendEnv: false, reject: false, detached: true };
  const commit = execa('git', ['commit', '--message', 'Killed'], options);
  await Promise.race([commit, sleep(delay)]);
  const family = killsAll
    ? ['-g', String(commit.pid)]
    : ['-f', `^node .*checkride.* --staged`, '-s', String(commit.pid)];
  await execa('pkill', ['-KILL', ...family], { reject: false });
  await commit;
  // Git itself leaves this when it is killed.
  repo.remove('.git/index.lock');
}

test.for(Object.entries(MANAGERS))(
  'a commit through %s judges what is staged, and a kill loses no edit',
  async ([name, setUp], t) => {
    const repo = toolProject({
      'checkride.config.json': { checks: { dead: false, docs: false, spell: false, struct: false } },
    });
    repo.link(['checkride'], path.dirname((await packedProduct()).packageDir));
    const install = await setUp(repo, t);
    repo.commit();
    await mustRun(repo, ADD_HOOK);
    await mustRun(repo, install);
    const commit = (...args: string[]) => repo.run(['git', 'commit', '--message', 'Change', ...args]);
    const stage = (staged: string, unstaged: string) => {
      repo.write({ 'src/add.ts': staged }).git('add', '--all');
      return repo.write({ 'src/add.ts': unstaged });
    };

    await mustRun(stage(`// Sums.\n${ADD}`, `// Sums.\n${ADD}`), ['node_modules/.bin/checkride']);
    expectExit(await commit(), 0);
    expect([repo.json('.check/summary.json').run.staged, executed(repo)]).toEqual([true, []]);

    stage(`${ADD}debugger;\n`, ADD);
    const refused = await commit();
    expect([refused.exitCode, refused.stdout + refused.stderr]).toEqual([1, expect.stringContaining('no-debugger')]);
    expect(repo.read('src/add.ts')).toBe(ADD);

    stage(ADD, `${ADD}debugger;\n`);
    expectExit(await commit(), 0);
    expect(repo.git('show', 'HEAD:src/add.ts')).toBe(ADD);
    expect((await commit('--all')).exitCode).toBe(1);

    for (const delay of IS_LONG_RUN ? [10, 50, 100, 150, 200, 300, 450, 600, 900, 1300] : [100, 500]) {
      const [staged, unstaged] = [`// ${delay}\n${ADD}`, `// ${delay}\n${ADD}// Not staged.\n`];
      stage(staged, unstaged).write({ 'notes.md': 'Untracked' });
      await commitAndKill(repo, delay, name === 'git' || name === 'husky');
      expect([repo.git('show', ':src/add.ts'), repo.read('src/add.ts'), repo.read('notes.md')]).toEqual([
        staged,
        unstaged,
        'Untracked',
      ]);
    }

    await mustRun(repo, ['node_modules/.bin/checkride', 'hooks', 'remove', 'pre-commit']);
    fs.rmSync(repo.path('notes.md'));
    stage(`${ADD}debugger;\n`, `${ADD}debugger;\n`);
    expectExit(await commit(), 0);
  },
);
