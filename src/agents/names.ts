import { RUNTIME_DIR } from '../model/names.ts';

export const HOOK_NAMES = ['gate', 'dirty', 'protect'] as const;
export type HookName = (typeof HOOK_NAMES)[number];

export const HARNESS_NAMES = ['claude', 'cursor', 'codex', 'gemini', 'copilot'] as const;
export type HarnessName = (typeof HARNESS_NAMES)[number];

/** A hook that is run without `--harness` answers as this client. */
export const DEFAULT_CLIENT: HarnessName = 'claude';

/** Every message of the gate starts with this. It also marks a block that a client sends back as the next prompt. */
export const GATE_PREFIX = 'checkride gate:';

/** The one script that every hook entry runs. */
export const HOOK_SCRIPT: string = `${RUNTIME_DIR}/hook.sh`;

/** prosecheck's reminders are personal, so their hooks go in Claude Code's local settings. */
export const REMINDER_SETTINGS = '.claude/settings.local.json';
export const REMINDER_SCRIPT = 'dist/prosecheck-hook.js';

/** A client lets the agent stop when its hook times out, so the gate's deadline comes well before the timeout. */
export const CLIENT_TIMEOUT_SECONDS = 900;
export const GATE_DEADLINE_SECONDS = 840;
