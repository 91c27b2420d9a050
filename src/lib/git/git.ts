import { UserError } from '../../model/errors.ts';
import type { Env } from '../../model/io.ts';
import type { ProcessResult } from '../process/process.ts';

export interface GitContext {
  readonly cwd: string;
  readonly env: Env;
  readonly signal?: AbortSignal | undefined;
  /** An index to use in place of the repository's. */
  readonly indexFile?: string;
}

/** A checkout's own git settings must not start a program just because we read it. */
const INERT_SETTINGS = [
  'core.fsmonitor=false',
  'core.hooksPath=/dev/null',
  'core.quotePath=false',
  'log.showSignature=false',
];

/** Git sets these for its hooks. They are relative to another directory, or name another index. */
const HOOK_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)$/;

/** Every git that we start has this set to nothing, for `--config-env`. */
export const EMPTY_VARIABLE = 'CHECKRIDE_EMPTY';

export async function runGit(context: GitContext, args: readonly string[], input?: string): Promise<ProcessResult> {
  const { runProcess } = await import('../process/process.ts');
  const inherited = Object.fromEntries(Object.entries(context.env).filter(([name]) => !HOOK_VARIABLES.test(name)));
  return runProcess(['git', ...INERT_SETTINGS.flatMap((setting) => ['-c', setting]), ...args], {
    cwd: context.cwd,
    env: {
      ...inherited,
      GIT_INDEX_FILE: context.indexFile,
      GIT_OPTIONAL_LOCKS: '0',
      GIT_TERMINAL_PROMPT: '0',
      GIT_NO_LAZY_FETCH: '1',
      LC_ALL: 'C',
      [EMPTY_VARIABLE]: '',
    },
    signal: context.signal,
    isBrief: true,
    ...(input === undefined ? {} : { input }),
  });
}

/** Runs git and returns its stdout, or `undefined` when git fails or is not installed. */
export async function tryGit(context: GitContext, ...args: readonly string[]): Promise<string | undefined> {
  const { exitCode, stdout } = await runGit(context, args);
  return exitCode === 0 ? stdout : undefined;
}

/** Runs git and returns its stdout. A failure throws a `UserError`. */
export async function git(context: GitContext, ...args: readonly string[]): Promise<string> {
  const { exitCode, failure, stdout, stderr } = await runGit(context, args);
  if (exitCode === 0) return stdout;
  if (failure?.kind === 'start') throw new UserError('git is not installed. Install it, then run the command again.');
  throw new UserError(`git ${args[0]} failed in ${context.cwd}: ${failure?.message ?? stderr.trim()}`);
}

/** Splits the output of a `-z` command. */
export function nulSeparated(output: string): string[] {
  return output.split('\0').filter((entry) => entry !== '');
}

/** The commit that a ref names, if there is one. */
export async function resolveCommit(context: GitContext, ref: string): Promise<string | undefined> {
  return (await tryGit(context, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`))?.trim();
}

/** A file's text at a commit, by its path from `cwd`. */
export function fileAtCommit(context: GitContext, commit: string, file: string): Promise<string | undefined> {
  return tryGit(context, 'cat-file', 'blob', `${commit}:./${file}`);
}
