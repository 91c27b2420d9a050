/** What must run in one directory of an adopted repository, before its checks can. */
export interface Install {
  /** A package manager, a toolchain, or a tool with `prerequisites.ci`. */
  readonly tool: string;
  readonly version?: string | undefined;
  /** The inputs of the action that sets the tool up. */
  readonly inputs?: Readonly<Record<string, string | boolean>> | undefined;
  /** mise installs the tool. */
  readonly isPinned?: true | undefined;
  readonly directory: string;
  /** Lines for a shell. */
  readonly commands: readonly string[];
  /** What the commands leave in the directory, as lines of `.gitignore`. */
  readonly leaves?: readonly string[] | undefined;
}

/** The workflow starts from a fresh clone and sets up its tools. A local install uses what the machine has. */
export type InstallSite = 'workflow' | 'local';
