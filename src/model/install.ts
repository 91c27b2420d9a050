/** What CI must run in one directory of an adopted repository, before its checks can. */
export interface Install {
  /** A package manager, a toolchain, or a tool with `prerequisites.ci`. */
  readonly tool: string;
  readonly version?: string | undefined;
  /** mise installs the tool. */
  readonly isPinned?: true | undefined;
  readonly directory: string;
  /** Lines for a shell. */
  readonly commands: readonly string[];
}
