import path from 'node:path';

import { checkoutOf } from '../../project/root.ts';
import type { HookEntry, SettingsFile } from '../install/settings.ts';
import { CLIENT_TIMEOUT_SECONDS, type HarnessName, HOOK_SCRIPT, type HookName } from '../names.ts';

/** One coding agent's client: where its hooks go, and what they are called there. */
export interface Harness {
  readonly settings: SettingsFile;
  /** Files that show a repository is used with it. */
  readonly markers: readonly string[];
  /** The file it reads in place of `AGENTS.md`, and the line that imports that. */
  readonly instructions?: { readonly file: string; readonly title: string; readonly line: string };
  readonly events: Readonly<Record<HookName, string>>;
  /** Matches the tools that write a file by name. */
  readonly editTools: string;
  /** The project's directory, in shell syntax. Without it, the script is looked for from the working directory up. */
  readonly projectDir?: string;
  /** The handler's keys that set its time limit. */
  timeout(seconds: number): Record<string, number>;
  /** More keys for the gate's handler. */
  readonly gateKeys?: Readonly<Record<string, unknown>>;
  /** What the user must do before its hooks run. `below` is the project's path from the git root, or empty. */
  advice?(below: string): string | undefined;
}

const CLAUDE_EVENTS = { gate: 'Stop', dirty: 'UserPromptSubmit', protect: 'PreToolUse' };

export const HARNESSES: Readonly<Record<HarnessName, Harness>> = {
  claude: {
    settings: { path: '.claude/settings.json' },
    markers: [],
    instructions: { file: 'CLAUDE.md', title: 'Claude Code', line: '@AGENTS.md' },
    events: CLAUDE_EVENTS,
    editTools: 'Edit|MultiEdit|Write|NotebookEdit',
    projectDir: '${CLAUDE_PROJECT_DIR:-.}',
    timeout: (timeout) => ({ timeout }),
    gateKeys: { statusMessage: 'checkride gate' },
  },
  cursor: {
    settings: { path: '.cursor/hooks.json', isFlat: true, skeleton: { version: 1 } },
    markers: ['.cursor', '.cursorrules'],
    events: { gate: 'stop', dirty: 'beforeSubmitPrompt', protect: 'preToolUse' },
    editTools: 'Write|StrReplace|Edit|ApplyPatch|Delete',
    projectDir: '.',
    timeout: (timeout) => ({ timeout }),
    // Its default of 5 would end the turn before the gate's own cap, with no word to the user.
    gateKeys: { loop_limit: null },
  },
  codex: {
    settings: { path: '.codex/hooks.json' },
    markers: ['.codex'],
    events: CLAUDE_EVENTS,
    editTools: 'apply_patch',
    timeout: (timeout) => ({ timeout }),
    advice: () => 'Codex runs new or changed hooks only once you trust them: open /hooks in Codex.',
  },
  gemini: {
    settings: { path: '.gemini/settings.json' },
    markers: ['.gemini', 'GEMINI.md'],
    instructions: { file: 'GEMINI.md', title: 'Gemini CLI', line: '@./AGENTS.md' },
    events: { gate: 'AfterAgent', dirty: 'BeforeAgent', protect: 'BeforeTool' },
    editTools: 'write_file|replace',
    projectDir: '${GEMINI_PROJECT_DIR}',
    timeout: (seconds) => ({ timeout: seconds * 1000 }),
  },
  copilot: {
    settings: { path: '.github/hooks/checkride.json', isFlat: true, commandKey: 'bash', skeleton: { version: 1 } },
    markers: ['.github/copilot-instructions.md', '.github/instructions', '.github/hooks'],
    events: { gate: 'agentStop', dirty: 'userPromptSubmitted', protect: 'preToolUse' },
    editTools: 'create|edit|apply_patch|str_replace_editor',
    timeout: (timeoutSec) => ({ timeoutSec }),
    advice: (below) =>
      below &&
      `Copilot CLI reads hooks only at the git root. Copy .github/hooks/checkride.json there, and add "cwd": ${JSON.stringify(below)} to each entry.`,
  },
};

/** A deleted script must not open the gate. This blocks once, having no state to count in. */
function whenScriptIsGone(harness: HarnessName): string {
  const reason = `Restore ${HOOK_SCRIPT}`;
  const answer = harness === 'cursor' ? { followup_message: reason } : { decision: 'block', reason };
  const wasBlocked = harness === 'cursor' ? 'loop_count.: *[1-9]' : 'stop_hook_active.: *true';
  return `grep -q "${wasBlocked}" || echo ${JSON.stringify(JSON.stringify(answer))}`;
}

/**
 * The line for a client's settings. It is one simple command with no comment, because a client may append to it:
 * some builds of Cursor add the payload as a here-document. It is also valid in a shell that is not POSIX.
 */
function commandFor(harness: HarnessName, hook: HookName): string {
  const { projectDir } = HARNESSES[harness];
  const fallback = hook === 'gate' ? whenScriptIsGone(harness) : 'echo "{}"';
  // The script is sourced, which is quicker than starting one more shell. The subshell contains its failures.
  if (projectDir !== undefined)
    return `sh -c '(. "$0") || ${fallback}' "${projectDir}/${HOOK_SCRIPT}" ${hook} ${harness}`;
  const findProject = `d=$PWD; until [ -f "$d/${HOOK_SCRIPT}" ] || [ -z "$d" ]; do d=\${d%/*}; done`;
  return `sh -c '${findProject}; sh "$d/${HOOK_SCRIPT}" ${hook} ${harness} || ${fallback}'`;
}

export function entryFor(harness: HarnessName, hook: HookName): HookEntry {
  const client = HARNESSES[harness];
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
  const isGrown = ({ settings }: Harness): boolean =>
    files.some((file) => file.path === settings.path && file.contents?.includes(HOOK_SCRIPT));
  const lines = Object.values(HARNESSES).map((harness) => isGrown(harness) && harness.advice?.(below));
  return lines.map((line) => (line ? `${line}\n` : '')).join('');
}
