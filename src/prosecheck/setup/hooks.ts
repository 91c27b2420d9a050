import type { Creation } from '../../core/creation.ts';
import type { Io } from '../../core/io.ts';
import { Draft } from '../../repo/draft.ts';
import { tryGit } from '../../repo/git.ts';
import { projectRoot } from '../home.ts';
import { REMINDER_SETTINGS } from '../../hooks/names.ts';
import { setReminderHooks } from '../reminders/install.ts';
import { ignoreInGit } from './ignoring.ts';

export async function planHooks(io: Io, isWanted: boolean): Promise<Creation> {
  const draft = new Draft(projectRoot(io.cwd));
  setReminderHooks(draft, isWanted);
  const context = { cwd: draft.root, env: io.env, signal: io.signal };
  if (isWanted && !(await tryGit(context, 'check-ignore', '--no-index', REMINDER_SETTINGS)))
    ignoreInGit(draft, REMINDER_SETTINGS);
  return draft.toCreation();
}
