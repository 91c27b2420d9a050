import { parse } from 'shell-quote';
import { describe, expect, test } from 'vitest';

import { expectExit } from '../support/exit.ts';
import type { Project } from '../support/project.ts';
import { releasedProject } from '../support/released.ts';

const CLAUDE = '.claude/settings.json';

/** What the user had before 0.1.0 added its hooks. */
const USER_SETTINGS = {
  [CLAUDE]: '{}\n',
  '.cursor/hooks.json': '{}\n',
  '.codex/hooks.json': '{\n  "hooks": {}\n}\n',
};
const CREATED_SETTINGS = ['.gemini/settings.json', '.github/hooks/checkride.json'];
const SETTINGS = [...Object.keys(USER_SETTINGS), ...CREATED_SETTINGS];

function commandsIn(repo: Project, files: string[]) {
  const commands: string[] = [];
  for (const file of files) {
    JSON.parse(repo.read(file), (key, value) => {
      if (key === 'command' || key === 'bash') commands.push(value);
      return value;
    });
  }
  return commands;
}

/** The parser gives an operator or a comment as an object. */
const isOneCommand = (line: string) => parse(line).every((word) => typeof word === 'string');
const hasDirective = (line: string) => line.includes('cspell:ignore checkride;');

describe('the hook entries of 0.1.0', () => {
  test('become one command each with no comment, and the user is told to trust them again in Codex', async () => {
    const repo = releasedProject('adopted');
    const before = commandsIn(repo, SETTINGS);
    expect(before.join('\n')).toContain(' # cspell:ignore checkride; # keep:file');
    expect(before.every(isOneCommand)).toBe(false);

    expect(expectExit(await repo.cli(['upgrade']), 0)).toMatch(/Codex .*changed hooks .*trust them/);
    const after = commandsIn(repo, SETTINGS);
    expect(after).toHaveLength(SETTINGS.length * 3);
    expect(after.filter((line) => line.includes(' #') || !isOneCommand(line))).toEqual([]);
    expect(after.map(hasDirective)).toEqual(before.map(hasDirective));
  });

  test.for(['typescript', 'go', 'rust'] as const)('are mended in the %s project, which has no Codex', async (name) => {
    const repo = releasedProject(name);
    expect(expectExit(await repo.cli(['upgrade']), 0)).not.toContain('Codex');
    expect(commandsIn(repo, [CLAUDE]).map(isOneCommand)).toEqual([true, true, true]);
  });

  test.for(['before', 'after'])("are removed %s the upgrade, which restores the user's files", async (when) => {
    const repo = releasedProject('adopted');
    if (when === 'after') expectExit(await repo.cli(['upgrade']), 0);
    expectExit(await repo.cli(['hooks', 'remove']), 0);
    for (const [file, text] of Object.entries(USER_SETTINGS)) expect(repo.read(file), file).toBe(text);
    expect(CREATED_SETTINGS.filter((file) => repo.has(file))).toEqual([]);
  });
});
