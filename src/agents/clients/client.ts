import type { HookName } from '../names.ts';

/** The settings file from which a client reads its hooks. */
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

/** Everything that differs between the programs that run a coding agent, such as Claude Code and Cursor. */
export interface Client {
  readonly settings: HookSettingsFile;
  /** Its hooks are set up in every repository, whether or not it is detected or named. */
  readonly isAlwaysSetUp?: true;
  /** A repository that has one of these paths is taken to use this client. */
  readonly markers: readonly string[];
  /** The file that the client reads in place of `AGENTS.md`, and the line that makes it import `AGENTS.md`. */
  readonly instructions?: { readonly file: string; readonly title: string; readonly line: string };
  /** The client's name for the event that fires each of our hooks. */
  readonly events: Readonly<Record<HookName, string>>;
  /** A pattern for the names of the client's tools that edit a file. */
  readonly editTools: string;
  /** The project's directory, in shell syntax. Without it, a hook searches upwards from its working directory. */
  readonly projectDir?: string;
  /** Returns the keys that set a handler's time limit. */
  timeout(seconds: number): Record<string, number>;
  /** More keys for the gate's handler. */
  readonly gateKeys?: Readonly<Record<string, unknown>>;
  /** The most blocks that the gate may give in a turn, for a client that ends the turn itself after more. */
  readonly maxBlocks?: number;
  readonly replies: HookReplies;
  /** A `grep` pattern, free of quotes, that matches a stop's payload when a hook has already blocked this turn. */
  readonly wasBlockedPattern: string;
  /** Recognizes the payload of a client that also runs the hooks in another client's settings. */
  isSenderOf?(payload: Readonly<Record<string, unknown>>): boolean;
  /** Says what the user must do before the hooks run. `projectPath` is relative to the git root, and may be empty. */
  advice?(projectPath: string): string | undefined;
}
