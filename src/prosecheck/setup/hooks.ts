import { REMINDER_SETTINGS } from '../../agents/names.ts';
import { tryGit } from '../../lib/git/git.ts';
import type { Creation } from '../../model/creation.ts';
import type { Io } from '../../model/io.ts';
import { Draft } from '../../project/draft.ts';
import { projectRoot } from '../paths.ts';
import { setReminderHooks } from '../reminders/install.ts';
import { ignoreInGit } from './gitignore.ts';

export async function planHooks(io: Io, isWanted: boolean): Promise<Creation> {
  const draft = new Draft(projectRoot(io.cwd));
  setReminderHooks(draft, isWanted);
  const context = { cwd: draft.root, env: io.env, signal: io.signal };
  if (isWanted && !(await tryGit(context, 'check-ignore', '--no-index', REMINDER_SETTINGS)))
    ignoreInGit(draft, REMINDER_SETTINGS);
  return draft.toCreation();
}
