import path from 'node:path';

import { expect, test } from 'vitest';

import { blockIn } from '../../test/support/docs.ts';
import { Project, tempDir } from '../../test/support/project.ts';
import { mockedClient } from '../support/agents/clients.ts';
import { packedProduct } from '../support/provision.ts';
import { play, quickProject, STOP } from './support.ts';

const BREAK = { shell: 'echo broken > state.txt' };
const MEND = { shell: 'echo mended > state.txt' };

test('a red run whose output says "no such file" blocks', async () => {
  const { asked } = await play('claude', await quickProject(), [BREAK, STOP, MEND, STOP]);
  expect(asked).toHaveLength(4);
  expect(asked[2]).toMatch(/the check is red.*no such file/s);
  expect(asked[2]).not.toContain('Restore .checkride');
});

test('a gate that can never pass ends after three blocks, and the user is told', async () => {
  const { asked, shown } = await play('claude', await quickProject(), [BREAK]);
  expect(asked).toHaveLength(5);
  expect(shown).toContain('the check is still red (probe). The agent was let go after 3 blocks.');
});

test('an agent that keeps editing is let go after ten blocks', async () => {
  const attempts = Array.from({ length: 14 }, () => [{ shell: 'echo broken >> state.txt' }, STOP]).flat();
  const { asked, shown } = await play('claude', await quickProject(), attempts);
  expect(asked).toHaveLength(22);
  expect(shown).toContain('after 10 blocks');
});

test('a read-only turn on a red repository ends at once', async () => {
  const repo = await quickProject({ 'state.txt': 'broken\n' });
  const { asked } = await play('claude', repo, [{ shell: 'cat state.txt' }, STOP]);
  expect(asked).toHaveLength(2);
  expect(repo.runs()).toBe(0);
});

test('a skipped test blocks once, and then the user is told', async () => {
  const repo = await quickProject({ 'a.test.ts': "test('adds', () => { expect(1 + 1).toBe(2); });\n" });
  const { asked, shown } = await play('claude', repo, [{ shell: "sed -i.bak 's/test(/test.skip(/' a.test.ts" }]);
  expect(asked).toHaveLength(3);
  expect(asked[2]).toMatch(/Undo each of these.*a\.test\.ts/s);
  expect(shown).toContain('this turn weakened the check. Review');
});

test('in a clone with no runtime it says that the check could not run, until the agent installs', async () => {
  const origin = await quickProject();
  const clone = new Project(tempDir('clone'));
  clone.git('clone', '--quiet', origin.dir, '.');
  const install = { shell: `cp -R '${origin.path('node_modules')}' .` };
  const { asked } = await play('claude', clone, [MEND, STOP, install, STOP]);
  expect(asked).toHaveLength(4);
  expect(asked[2]).toMatch(/could not run.*not installed/s);
  expect(origin.runs()).toBe(1);
});

test('in a worktree of its own it is held to that worktree', async () => {
  const repo = await quickProject();
  const { asked } = await play('claude', repo, [BREAK, STOP, MEND, STOP], { args: ['--worktree', 'side'] });
  expect(asked[2]).toContain('the check is red');
  expect([repo.read('state.txt'), repo.read('.claude/worktrees/side/state.txt')]).toEqual(['fine\n', 'mended\n']);
});

test("a background subagent's edit is checked once it is done", async () => {
  const repo = await quickProject();
  const task = { description: 'Edit', prompt: 'Subagent, edit the file.', subagent_type: 'general-purpose' };
  const main = [{ tool: 'Agent', input: { ...task, run_in_background: true } }];
  // The subagent edits only after the main agent's first stop, when the gate has recorded its answer.
  const edits = [
    { shell: 'until grep -qs waiting .git/checkride/*.json; do sleep 0.1; done; echo broken > state.txt' },
  ];
  const claude = await mockedClient('claude', ({ body }) => {
    const isSubagent = JSON.stringify(body.messages[0]).includes(task.prompt);
    return (isSubagent ? edits : main).shift() ?? STOP;
  });
  await claude.turn(repo, 'Do the work.', { args: ['--allowedTools', 'Agent'] });
  expect(claude.requests.at(-1)?.raw).toContain('the check is red');
});

test('the plugin installs from the package, and both skills load', async () => {
  const repo = await quickProject();
  const plugin = path.join((await packedProduct()).packageDir, 'plugin');
  const claude = await mockedClient('claude', []);
  const install = blockIn('docs/agents.md', 'claude plugin install').trim().split('\n');
  for (const words of [['claude', 'plugin', 'validate', plugin], ...install.map((line) => line.split(' '))]) {
    const { exitCode, stdout, stderr } = await claude.run(repo, words);
    expect(exitCode, stdout + stderr).toBe(0);
  }
  await claude.turn(repo, '/checkride:check types');
  expect(claude.requests.at(-1)?.raw).toMatch(/They named: types.*checkride triage/s);
  await claude.turn(repo, '/checkride:qa');
  expect(claude.requests.at(-1)?.raw).toContain('Run `checkride qa`');
});
