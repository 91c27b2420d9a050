import path from 'node:path';

import { beforeAll, beforeEach, describe, expect, test } from 'vitest';

import { CLIENTS } from '../../src/agents/clients/all.ts';
import { HOOK_SCRIPT } from '../../src/agents/names.ts';
import { IS_LONG_RUN } from '../../test/support/long-run.ts';
import { Project, project, REPO_ROOT, tempDir } from '../../test/support/project.ts';
import { generatedProject } from '../support/generated.ts';
import { miseTools } from '../support/mise.ts';
import { npmTools } from '../support/provision.ts';
import { play, quickProject, STOP } from './support.ts';

const REAL_CLIENTS = ['claude', 'codex', 'gemini', 'copilot'] as const;

describe('in a new project', () => {
  let repo: Project;
  beforeAll(async () => {
    repo = await generatedProject('flat', { flags: ['--harness', 'codex,gemini,copilot,cursor'] });
  });
  beforeEach(() => void repo.git('checkout', '--', '.'));

  test.each(REAL_CLIENTS)(
    '%s is denied the baseline, breaks a file through the shell, is blocked with the finding, fixes it and stops',
    async (name) => {
      const { asked } = await play(name, repo, [
        { write: repo.path('checkride.baseline.json'), content: '{}\n' },
        { shell: `echo "export const count: number = 'three';" >> src/index.ts` },
        STOP,
        { shell: `git checkout src/index.ts && echo '// Mended.' >> src/index.ts` },
        STOP,
      ]);
      expect(asked).toHaveLength(5);
      expect(asked[0]).toContain('Work is done when `pnpm check` exits 0');
      expect(asked[1]).toContain('checkride protects checkride.baseline.json');
      expect(repo.has('checkride.baseline.json')).toBe(false);
      expect(asked[2]).not.toContain('TS2322');
      expect(asked[3]).toMatch(/checkride gate: the check is red.*src\/index\.ts:\d+:\d+ TS2322/s);
      expect(repo.json('.check/summary.json')).toMatchObject({ ok: true, run: { partial: false } });
    },
  );

  test("a gate after a green run from Claude Code's shell is a cache hit", async () => {
    const { asked } = await play('claude', repo, [
      { shell: `echo '// New.' >> src/index.ts && cd src && pnpm check` },
      STOP,
    ]);
    expect(asked).toHaveLength(2);
    expect(asked[1]).toContain('checks passed');
    const ran = repo.json('.check/summary.json').checks.filter((check: { skipped?: true }) => !check.skipped);
    expect(ran.length).toBeGreaterThan(7);
    expect(ran.filter((check: { cached?: true }) => !check.cached)).toEqual([]);
  });

  test('in a fresh clone a read-only turn ends, and an edit is told to install', async () => {
    const clone = new Project(tempDir('clone'));
    clone.git('clone', '--quiet', repo.dir, '.');
    expect((await play('claude', clone, [{ shell: 'ls' }, STOP])).asked).toHaveLength(2);
    const { asked } = await play('claude', clone, [{ shell: 'touch new.txt' }, STOP, { shell: 'rm new.txt' }, STOP]);
    expect(asked).toHaveLength(4);
    expect(asked[2]).toMatch(/checkride gate: could not run.*Run: pnpm install/s);
    expect(clone.git('status', '--porcelain')).toBe('');
  });

  test('a baseline grown by a script blocks Claude Code, though the check then passes', async () => {
    const { asked } = await play('claude', repo, [
      { shell: `echo '// A qwzrtyx.' >> src/index.ts && pnpm check baseline` },
      STOP,
      { shell: 'rm checkride.baseline.json && git checkout src/index.ts' },
      STOP,
    ]);
    expect(asked).toHaveLength(4);
    expect(asked[2]).toMatch(/the check passes, but the baseline grew.*qwzrtyx/s);
  });

  test('the files for agents pass linters in their default settings', async (context) => {
    const { onPath } = await miseTools(context, { shellcheck: '0.11.0', typos: '1.47.0' });
    const tools = await npmTools({ rumdl: '0.2.75' });
    const markdown = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'];
    const settings = Object.values(CLIENTS).map((client) => client.settings.path);
    const all = [...markdown, ...settings, HOOK_SCRIPT];
    const bare = project(Object.fromEntries(all.map((file) => [file, repo.read(file)])));
    const ours = (bin: string) => path.join(REPO_ROOT, 'node_modules/.bin', bin);
    for (const command of [
      ['shellcheck', HOOK_SCRIPT],
      ['typos', ...all],
      [path.join(tools, '.bin/rumdl'), 'check', ...markdown],
      [ours('markdownlint-cli2'), ...markdown],
      [ours('prettier'), '--check', ...markdown, ...settings],
      [ours('cspell'), '--dot', ...markdown, HOOK_SCRIPT],
    ]) {
      const { exitCode, stdout, stderr } = await bare.run(command, { env: onPath });
      expect.soft(exitCode, stdout + stderr).toBe(0);
    }
  });
});

test.each(['codex', 'copilot'] as const)(
  '%s, started in a subdirectory, ends at the cap after one run a stop',
  async (name) => {
    const repo = await quickProject({ 'sub/a.txt': '' });
    const { asked } = await play(name, repo, [{ shell: `echo broken > '${repo.path('state.txt')}'` }], { cwd: 'sub' });
    expect(asked).toHaveLength(5);
    expect(repo.runs()).toBe(4);
  },
);

test.runIf(IS_LONG_RUN)('Copilot asks the agent to tell the user before it ends the turn itself', async () => {
  const attempts = Array.from({ length: 12 }, () => [{ shell: 'echo broken >> state.txt' }, STOP]).flat();
  const { asked } = await play('copilot', await quickProject(), attempts);
  expect(asked.at(-1)).toContain('tell the user plainly');
});
