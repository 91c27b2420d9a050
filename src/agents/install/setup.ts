import fs from 'node:fs';
import path from 'node:path';

import { packageRoot } from '../../model/build.ts';
import type { PackageManager } from '../../model/slots.ts';
import type { Draft } from '../../project/draft.ts';
import { CLIENTS } from '../clients/all.ts';
import type { Client } from '../clients/client.ts';
import {
  HARNESS_NAMES,
  type HarnessName,
  HOOK_NAMES,
  HOOK_SCRIPT,
  type HookName,
  REMINDER_SCRIPT,
  REMINDER_SETTINGS,
} from '../names.ts';
import { hookEntryFor, runsHook } from './entries.ts';
import { cliInvocationOf } from './invocation.ts';
import { hookCommands, mendNotes, setHookEntries } from './settings.ts';
import { AGENTS_FILE, appendParagraph, notesIn, renderStanza, stanzaIn, withStanza } from './stanza.ts';

export interface AgentOptions {
  /** With the draft's `package.json` or `mise.toml`, it decides how the command is spelled. */
  readonly packageManager: PackageManager | undefined;
  /** More paragraphs for the stanza, in plain Markdown. Without this, those it has now are kept. */
  readonly notes?: readonly string[] | undefined;
  /** The clients to set up besides Claude Code. The default is those that are detected. */
  readonly harnesses?: readonly HarnessName[] | undefined;
  /** The hooks to add. The default is all of them. */
  readonly hooks?: readonly HookName[] | undefined;
  /** Leaves out `gate`, for a repository that is not green yet. */
  readonly holdGate?: boolean | undefined;
  /** Replaces a stanza that the user has edited. */
  readonly force?: boolean | undefined;
}

/** Claude Code, and each other client that the repository shows signs of. */
export function detectClients(draft: Draft): HarnessName[] {
  return HARNESS_NAMES.filter(
    (name) => CLIENTS[name].isAlwaysSetUp || CLIENTS[name].markers.some((file) => draft.has(file)),
  );
}

/** The clients to set up: Claude Code always, and those that are named or else detected. */
export function chooseClients(draft: Draft, named: readonly HarnessName[] | undefined): HarnessName[] {
  return named
    ? HARNESS_NAMES.filter((name) => CLIENTS[name].isAlwaysSetUp || named.includes(name))
    : detectClients(draft);
}

function addImport(draft: Draft, { file, title, line }: NonNullable<Client['instructions']>): void {
  draft.edit(file, (text) => {
    // A file that holds the stanza is a link to `AGENTS.md`, and needs no import.
    const isLoaded = text !== undefined && (/(^|\s)@(\.\/)?AGENTS\.md(\s|$)/.test(text) || stanzaIn(text));
    return isLoaded ? undefined : appendParagraph(text, title, line);
  });
}

function isAnyOf(hooks: readonly HookName[]): (command: string) => boolean {
  return (command) => hooks.some((hook) => runsHook(command, hook));
}

/** This searches the text without parsing it, so that broken settings of an unrelated client fail nothing. */
function clientsWithHooks(draft: Draft): HarnessName[] {
  return HARNESS_NAMES.filter((name) => draft.read(CLIENTS[name].settings.path)?.includes(HOOK_SCRIPT));
}

/** Adds hooks, and leaves any others in place. */
export function addHooks(draft: Draft, hooks: readonly HookName[], clients: readonly HarnessName[]): void {
  if (hooks.length === 0 || clients.length === 0) return;
  const script = fs.readFileSync(path.join(packageRoot(), 'templates/agents/hook.sh'), 'utf8');
  draft.write(HOOK_SCRIPT, script, { executable: true });
  for (const client of clients) {
    const entries = HOOK_NAMES.filter((hook) => hooks.includes(hook)).map((hook) => hookEntryFor(client, hook));
    setHookEntries(draft, CLIENTS[client].settings, isAnyOf(hooks), entries);
  }
}

/** Removes hooks, and with the last of them the script. */
export function removeHooks(draft: Draft, hooks: readonly HookName[], clients: readonly HarnessName[]): void {
  for (const client of clientsWithHooks(draft).filter((name) => clients.includes(name))) {
    setHookEntries(draft, CLIENTS[client].settings, isAnyOf(hooks), []);
  }
  if (clientsWithHooks(draft).length === 0) draft.remove(HOOK_SCRIPT);
}

/** Brings the hooks that are set up to what this build writes. It adds none. */
export function refreshHooks(draft: Draft): void {
  for (const client of clientsWithHooks(draft)) {
    const commands = hookCommands(draft, CLIENTS[client].settings);
    const present = HOOK_NAMES.filter((hook) => commands.some((command) => runsHook(command, hook)));
    addHooks(draft, present, [client]);
  }
  mendNotes(draft, { path: REMINDER_SETTINGS }, (command) => command.includes(REMINDER_SCRIPT));
}

/**
 * Adds the stanza, the imports that load it, and the hooks. The draft needs its `package.json` or `mise.toml` first.
 */
export function addAgentFiles(draft: Draft, options: AgentOptions): void {
  const clients = chooseClients(draft, options.harnesses);
  const invocation = cliInvocationOf(draft, options.packageManager);
  draft.edit(AGENTS_FILE, (text) =>
    withStanza(text, renderStanza(invocation, options.notes ?? notesIn(text ?? '')), options.force ?? false),
  );
  for (const client of clients) {
    const { instructions } = CLIENTS[client];
    if (instructions) addImport(draft, instructions);
  }
  const hooks = (options.hooks ?? HOOK_NAMES).filter((hook) => hook !== 'gate' || !options.holdGate);
  addHooks(draft, hooks, clients);
}
