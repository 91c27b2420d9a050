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

/** One coding agent's client: where its hooks go, and what they are called there. */
export interface Client {
  readonly settings: HookSettingsFile;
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
