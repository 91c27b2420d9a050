export type Env = Readonly<Record<string, string | undefined>>;

/** The part of a writable stream that commands use. */
export interface Output {
  write(text: string): unknown;
  readonly isTTY?: boolean;
  readonly columns?: number;
}

/** Everything a command knows about its process. No module below `cli/` reads `process.env` or `process.cwd()`. */
export interface Io {
  /** An absolute path with symlinks resolved. */
  readonly cwd: string;
  readonly env: Env;
  readonly stdin: NodeJS.ReadableStream & { readonly isTTY?: boolean };
  /** Machine output only. */
  readonly stdout: Output;
  /** Everything meant for a person. */
  readonly stderr: Output;
  /** Aborting ends every process that the command started. */
  readonly signal: AbortSignal | undefined;
}

/** The options that every exported command takes. Each defaults to the current process's. */
export type IoOptions = Partial<Io>;

export function isCi(env: Env): boolean {
  const value = env['CI']?.toLowerCase();
  return value !== undefined && !['', '0', 'false'].includes(value);
}

export function isGitHubActions(env: Env): boolean {
  return env['GITHUB_ACTIONS'] === 'true';
}
