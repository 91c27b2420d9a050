import type { HookName } from '../names.ts';

/** A client's file of hooks. */
export interface HookSettingsFile {
  readonly path: string;
  /** Its entries are handlers themselves, not `{ matcher, hooks: [handler] }` groups as in Claude Code. */
  readonly isFlat?: true;
  /** The handler's key for the command line, when that is not `command`. */
  readonly commandKey?: 'bash';
  /** What the file must hold besides `hooks`. */
  readonly skeleton?: Readonly<Record<string, unknown>>;
}

/** What the gate says when the agent wants to stop. */
export interface StopAnswer {
  /** The message that keeps the agent working. Without one, the agent may stop. */
  readonly block?: string;
  /** A message for the user, which not every client can show. */
  readonly notice?: string;
}

/**
 * The JSON that each hook prints for one client. Hooks always exit 0, because a client may take exit 2 for a broken
 * hook and let the agent stop. `templates/agents/hook.sh` repeats these shapes for when checkride cannot start.
 */
export interface HookReplies {
  readonly turnStarted: object;
  stop(answer: StopAnswer): object;
  denyEdit(reason: string): object;
}

/** One coding agent's client: where its hooks go, and what they are called there. */
export interface Client {
  readonly settings: HookSettingsFile;
  /** Its hooks are set up in every repository, whether or not it is detected or named. */
  readonly isAlwaysSetUp?: true;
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
  readonly replies: HookReplies;
  /** A `grep` pattern, free of quotes, that matches a stop's payload when a hook has already blocked this turn. */
  readonly wasBlockedPattern: string;
  /** Recognizes the payload of a client that also runs the hooks in another client's settings. */
  isSenderOf?(payload: Readonly<Record<string, unknown>>): boolean;
  /** What the user must do before its hooks run. `below` is the project's path from the git root, or empty. */
  advice?(below: string): string | undefined;
}
