import type { Creation } from '../../core/creation.ts';
import type { Io } from '../../core/io.ts';
import { Draft } from '../../repo/draft.ts';
import { tryGit } from '../../repo/git.ts';
import { projectRoot } from '../home.ts';
import { HOOKS_FILE, setReminderHooks } from '../reminders/install.ts';
import { ignoreInGit } from './ignoring.ts';

export async function planHooks(io: Io, isWanted: boolean): Promise<Creation> {
  const draft = new Draft(projectRoot(io.cwd));
  setReminderHooks(draft, isWanted);
  const context = { cwd: draft.root, env: io.env, signal: io.signal };
  if (isWanted && !(await tryGit(context, 'check-ignore', '--no-index', HOOKS_FILE))) ignoreInGit(draft, HOOKS_FILE);
  return draft.toCreation();
}
