import { expect } from 'vitest';

import { expectExit } from './exit.ts';
import { type Files, Project } from './project.ts';

const WORKTREES = ['.claude/worktrees/a', 'ignored/b', 'untracked (c)'];
const CLONE = 'clone';

/**
 * Breaks three worktrees and a clone inside a clean project. Its checks must still pass, and its fixes must leave those
 * alone. The same fault must then fail each check in the project itself.
 */
export async function expectOnlyOwnFaultsCount(place: Project, checks: string[], fault: Record<string, string>) {
  const ignored: Files = { '.gitignore': `${place.read('.gitignore')}\n.claude/worktrees\nignored\n` };
  place.write(ignored).commit();
  for (const directory of WORKTREES) place.git('worktree', 'add', '--quiet', '--detach', directory);
  place.git('clone', '--quiet', '.', CLONE);
  const others = [...WORKTREES, CLONE].map((directory) => new Project(place.path(directory)).write(fault));
  const only = ['--only', checks.join(',')];

  expectExit(await place.cli([...only, '--no-cache']), 0);
  await place.cli(['fix', ...only]);
  for (const other of others) expect(Object.keys(fault).map((file) => other.read(file))).toEqual(Object.values(fault));
  expectExit(await place.cli(only), 0);

  expectExit(await place.write(fault).cli(only), 1);
  expect(checks.filter((name) => place.check(name).ok)).toEqual([]);
}
