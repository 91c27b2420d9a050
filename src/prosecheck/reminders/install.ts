import path from 'node:path';

import { parse } from 'shell-quote';

import { hookCommands, setHookEntries } from '../../agents/install/settings.ts';
import { REMINDER_SCRIPT, REMINDER_SETTINGS } from '../../agents/names.ts';
import { isFile, realPath } from '../../lib/fs/files.ts';
import { shellLine } from '../../lib/text.ts';
import { stringsIn } from '../../lib/unknown.ts';
import { packageRoot } from '../../model/build.ts';
import type { Draft } from '../../project/draft.ts';

/** A shell command that fails fires `PostToolUseFailure` and not `PostToolUse`, so both are needed to count calls. */
const EVENTS = ['SessionStart', 'PostToolUse', 'PostToolUseFailure'];

const TIMEOUT_SECONDS = 60;

const isOurs = (command: string): boolean => command.includes(REMINDER_SCRIPT);

/**
 * The settings file is not committed, so the command can name this Node by its path. A hook's shell may find no Node.
 */
function hookCommand(root: string): string {
  // The project's own link survives an upgrade, where the directory behind it may not.
  const linked = path.join(root, 'node_modules/checkride');
  const packageDir = realPath(linked) === realPath(packageRoot()) ? linked : packageRoot();
  return shellLine([process.execPath, path.join(packageDir, REMINDER_SCRIPT)]);
}

export function setReminderHooks(draft: Draft, isWanted: boolean): void {
  const entry = { command: hookCommand(draft.root), extra: { timeout: TIMEOUT_SECONDS } };
  setHookEntries(
    draft,
    { path: REMINDER_SETTINGS },
    isOurs,
    isWanted ? EVENTS.map((event) => ({ event, ...entry })) : [],
  );
}

/** `stale` hooks name a Node or a prosecheck that is no longer there. */
export type HookState = 'installed' | 'stale' | 'missing';

export function reminderHookState(draft: Draft): HookState {
  const commands = hookCommands(draft, { path: REMINDER_SETTINGS }).filter(isOurs);
  if (commands.length === 0) return 'missing';
  const nodeAndScript = commands.flatMap((command) => stringsIn(parse(command)).slice(0, 2));
  return nodeAndScript.every(isFile) ? 'installed' : 'stale';
}
