import path from 'node:path';

import { checkoutOf } from '../../project/root.ts';
import { CLIENTS } from '../clients/all.ts';
import type { Client } from '../clients/client.ts';
import { CLIENT_TIMEOUT_SECONDS, type HarnessName, HOOK_SCRIPT, type HookName } from '../names.ts';
import type { HookEntry } from './settings.ts';

const QUICK_HOOK_SECONDS = 60;

/** Returns shell code that blocks the stop when the hook script is gone. It cannot count, so it blocks only once. */
function missingScriptFallback({ replies, wasBlockedPattern }: Client): string {
  const reply = JSON.stringify(replies.stop({ block: `Restore ${HOOK_SCRIPT}` }));
  return `grep -q "${wasBlockedPattern}" || echo ${JSON.stringify(reply)}`;
}

/**
 * The line for a client's settings. It is one simple command with no comment, because a client may append to it:
 * some builds of Cursor add the payload as a here-document. It is also valid in a shell that is not POSIX.
 */
function commandFor(clientName: HarnessName, hook: HookName): string {
  const { projectDir } = CLIENTS[clientName];
  const fallback = hook === 'gate' ? missingScriptFallback(CLIENTS[clientName]) : 'echo "{}"';
  // The script is sourced, which saves starting a process. It ends the shell once it has answered, and `command`
  // keeps a syntax error in it from doing so.
  if (projectDir !== undefined)
    return `sh -c '[ -f "$0" ] && command . "$0"; ${fallback}' "${projectDir}/${HOOK_SCRIPT}" ${hook} ${clientName}`;
  const findProject = `d=$PWD; until [ -f "$d/${HOOK_SCRIPT}" ] || [ -z "$d" ]; do d=\${d%/*}; done`;
  return `sh -c '${findProject}; sh "$d/${HOOK_SCRIPT}" ${hook} ${clientName} || ${fallback}'`;
}

export function hookEntryFor(clientName: HarnessName, hook: HookName): HookEntry {
  const client = CLIENTS[clientName];
  const extra =
    hook === 'gate'
      ? { ...client.timeout(CLIENT_TIMEOUT_SECONDS), ...client.gateKeys }
      : client.timeout(QUICK_HOOK_SECONDS);
  const matcher = hook === 'protect' ? { matcher: client.editTools } : {};
  return { event: client.events[hook], command: commandFor(clientName, hook), extra, ...matcher };
}

/** Whether a command line in a client's settings runs that hook of ours. */
export function runsHook(command: string, hook: HookName): boolean {
  return command.includes(`${HOOK_SCRIPT}" ${hook} `);
}

/** What the user must still do in each client whose settings just got our hooks. */
export function adviceForClients(root: string, files: readonly { path: string; contents?: string }[]): string {
  const projectPath = path.relative(checkoutOf(root), root);
  const gotHooks = ({ settings }: Client): boolean =>
    files.some((file) => file.path === settings.path && file.contents?.includes(HOOK_SCRIPT));
  const lines = Object.values(CLIENTS).map((client) => gotHooks(client) && client.advice?.(projectPath));
  return lines.map((line) => (line ? `${line}\n` : '')).join('');
}
