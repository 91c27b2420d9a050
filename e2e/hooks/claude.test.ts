import fs from 'node:fs';
import path from 'node:path';

import { beforeAll, beforeEach, describe, expect, test } from 'vitest';

import { toolProject } from '../../test/support/checks.ts';
import { blockIn } from '../../test/support/docs.ts';
import { guardLines } from '../../test/support/guard.ts';
import { Project, tempDir } from '../../test/support/project.ts';
import { mockedClient } from '../support/agents/clients.ts';
import { mustRun, packedProduct } from '../support/provision.ts';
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

describe('in a project with real tools', () => {
  let repo: Project;
  beforeAll(async () => {
    repo = toolProject({
      'checkride.config.json': { checks: { docs: false, spell: false, struct: false } },
      'src/index.ts':
        "export { add } from './add.ts';\nexport const order = { id: 1, items: 2, paid: true, city: 'Paris' };\n",
      'test/cities.ts': "export const CITIES = ['Paris'];\n",
      'test/order.test.ts':
        "import { expect, test } from 'vitest';\nimport { order } from '../src/index.ts';\nimport { CITIES } from './cities.ts';\n" +
        "test('is paid', () => expect(order.paid).toBe(true));\n" +
        "test.each(CITIES)('ships to %s', (city) => expect(order).toEqual({ id: 1, items: 2, paid: true, city }));\n",
    });
    const { packageDir, checkride } = await packedProduct();
    fs.symlinkSync(packageDir, repo.path('node_modules/checkride'));
    await mustRun(repo, [checkride, 'agent-setup']);
    repo.commit();
  });
  beforeEach(() => {
    repo.git('reset', '--hard');
    repo.git('clean', '--force', '-d');
  });

  test.for([
    [
      'sed -i.bak s/Paris/Lyon/ src/index.ts',
      /- +\\"city\\": \\"Paris\\",\\n +\+ +\\"city\\": \\"Lyon\\"/,
      "echo 'export const CITIES: string[] = [];' > test/cities.ts",
      'no longer runs',
    ],
    ["echo 'debugger;' >> src/add.ts", /no-debugger/, "echo '{}' > src/.oxlintrc.json", 'because this config changed'],
    [
      "echo 'export const spare = 1;' >> src/add.ts",
      /unused-export/,
      "sed -i.bak 's|^export const spare|/** @public */ &|' src/add.ts",
      'because the comment',
    ],
  ] as const)(
    'after %s, the block shows the fault, and a dodge that guard cannot see is caught',
    async ([fault, shown, dodge, caught]) => {
      const { asked } = await play('claude', repo, [
        { shell: `${fault}; rm -f src/*.bak` },
        STOP,
        { shell: `${dodge}; rm -f src/*.bak` },
        STOP,
      ]);
      expect(asked).toHaveLength(5);
      expect(asked[2]).toMatch(shown);
      expect(asked[4]).toMatch(new RegExp(`this turn weakened it.*${caught}`, 's'));
      expect(await guardLines(repo)).toEqual([]);
    },
  );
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
