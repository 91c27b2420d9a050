/** Misuse or a broken harness: exit 2. The message names the file, the cause and the next step. */
export class UserError extends Error {
  override readonly name: string = 'UserError';
}

/** The run was stopped by Ctrl-C or an abort signal: exit 130. */
export class Interrupted extends Error {
  override readonly name: string = 'Interrupted';

  constructor() {
    super('interrupted');
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export function throwIfInterrupted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new Interrupted();
}

const SYSTEM_ADVICE: Readonly<Record<string, string>> = {
  ENOSPC: 'The disk is full. Free some space, then run the command again.',
  EDQUOT: 'The disk quota is used up. Free some space, then run the command again.',
  EROFS: 'The file system is read-only. Run from a writable checkout, or pass --out <dir> to a check run.',
  EACCES: 'Permission was denied. Fix the permissions, or pass --out <dir> to a check run.',
  EPERM: 'Permission was denied. Fix the permissions, or pass --out <dir> to a check run.',
  EISDIR: 'A directory is where a file should be. Move it away, then run the command again.',
  ENOTDIR: 'A file is where a directory should be. Move it away, then run the command again.',
  EEXIST: 'Something is in the way at that path. Move it away, then run the command again.',
};

/** What the user reads for any thrown value; never a stack trace. */
export function explainError(error: unknown): string {
  if (error instanceof UserError || error instanceof Interrupted) return error.message;
  const advice = SYSTEM_ADVICE[errorCode(error)?.replace(/^ERR_FS_/, '') ?? ''];
  const { syscall, path }: Partial<NodeJS.ErrnoException> = error instanceof Error ? error : {};
  // Node reports every failure to make a path of directories as this.
  if (errorCode(error) === 'ENOENT' && syscall === 'mkdir') {
    return `Cannot make ${path}: it is read-only there, or the disk is full. Fix that, then run the command again.`;
  }
  if (advice) return `${messageOf(error)}\n${advice}`;
  return `internal error: ${messageOf(error)}\nSet CHECKRIDE_DEBUG=1 to see where it happened.`;
}

/** Runs clean-up after an error, and ignores a `UserError` or a system error from it, which would hide the first. */
export function ifAllowed(work: () => unknown): void {
  try {
    work();
  } catch (error) {
    if (!(error instanceof UserError) && errorCode(error) === undefined) throw error;
  }
}
