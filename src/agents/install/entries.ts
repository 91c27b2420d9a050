import path from 'node:path';

import { checkoutOf } from '../../project/root.ts';
import { CLIENTS } from '../clients/all.ts';
import type { Client } from '../clients/client.ts';
import { CLIENT_TIMEOUT_SECONDS, type HarnessName, HOOK_SCRIPT, type HookName } from '../names.ts';
import type { HookEntry } from './settings.ts';

/** A deleted script must not open the gate. This blocks once, having no state to count in. */
function whenScriptIsGone({ replies, wasBlockedPattern }: Client): string {
  const reply = JSON.stringify(replies.stop({ block: `Restore ${HOOK_SCRIPT}` }));
  return `grep -q "${wasBlockedPattern}" || echo ${JSON.stringify(reply)}`;
}

/**
 * The line for a client's settings. It is one simple command with no comment, because a client may append to it:
 * some builds of Cursor add the payload as a here-document. It is also valid in a shell that is not POSIX.
 */
function commandFor(harness: HarnessName, hook: HookName): string {
  const { projectDir } = CLIENTS[harness];
  const fallback = hook === 'gate' ? whenScriptIsGone(CLIENTS[harness]) : 'echo "{}"';
  // The script is sourced, which is quicker than starting one more shell. The subshell contains its failures.
  if (projectDir !== undefined)
    return `sh -c '(. "$0") || ${fallback}' "${projectDir}/${HOOK_SCRIPT}" ${hook} ${harness}`;
  const findProject = `d=$PWD; until [ -f "$d/${HOOK_SCRIPT}" ] || [ -z "$d" ]; do d=\${d%/*}; done`;
  return `sh -c '${findProject}; sh "$d/${HOOK_SCRIPT}" ${hook} ${harness} || ${fallback}'`;
}

export function entryFor(harness: HarnessName, hook: HookName): HookEntry {
  const client = CLIENTS[harness];
  const extra =
    hook === 'gate' ? { ...client.timeout(CLIENT_TIMEOUT_SECONDS), ...client.gateKeys } : client.timeout(60);
  const matcher = hook === 'protect' ? { matcher: client.editTools } : {};
  return { event: client.events[hook], command: commandFor(harness, hook), extra, ...matcher };
}

/** Whether a command line in a client's settings runs that hook of ours. */
export function runsHook(command: string, hook: HookName): boolean {
  return command.includes(`${HOOK_SCRIPT}" ${hook} `);
}

/** What the user must still do in each client whose settings just got our hooks. */
export function adviceForClients(root: string, files: readonly { path: string; contents?: string }[]): string {
  const below = path.relative(checkoutOf(root), root);
  const isGrown = ({ settings }: Client): boolean =>
    files.some((file) => file.path === settings.path && file.contents?.includes(HOOK_SCRIPT));
  const lines = Object.values(CLIENTS).map((harness) => isGrown(harness) && harness.advice?.(below));
  return lines.map((line) => (line ? `${line}\n` : '')).join('');
}
