import type { FileSource } from '../lib/fs/file-source.ts';

export type TaskKind =
  'package' | 'runner' | 'shell' | 'make' | 'just' | 'tox' | 'pre-commit' | 'lefthook' | 'github' | 'gitlab';

/** A piece of shell that a task runs: a recipe's line, a workflow's step, a hook's entry. */
export interface TaskLine {
  /**
   * Shell text, with the file's own variables filled in. A value that cannot be known stands as a shell variable, such
   * as `${matrix_shard}`.
   */
  readonly text: string;
  /** From the project root. The default is the task's. */
  readonly directory?: string | undefined;
  /** Only the variables whose values are known. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Its own name, as a workflow's step may have. */
  readonly name?: string | undefined;
  /** Why it must not become a check, such as "it is PowerShell". `text` is then only shown. */
  readonly notRun?: string | undefined;
}

/** A named list of commands: a package script, a make target, a tox environment, a hook or a CI job. */
export interface Task {
  readonly kind: TaskKind;
  /** From the project root. */
  readonly file: string;
  readonly name: string;
  /** The other names that a call may use, such as `py312` for tox's `test`. */
  readonly aliases?: readonly string[] | undefined;
  /** The sets that a call may ask for: tox's labels, or the git hooks that run it. */
  readonly groups?: readonly string[] | undefined;
  /** Where it runs, from the project root. */
  readonly directory: string;
  /** The tasks of the same file that run first. */
  readonly prerequisites?: readonly string[] | undefined;
  readonly lines: readonly TaskLine[];
  /** The command that runs it by name in `directory`. There is none if that would install, or if only CI can run it. */
  readonly start?: readonly string[] | undefined;
  /** Its program runs it when no task is named. */
  readonly isDefault?: boolean | undefined;
  /** CI starts containers beside it, such as a database. */
  readonly hasServices?: boolean | undefined;
  /** The Python packages that its runner installs for it, as arguments of `pip install`: `ruff==0.6.1`, `-r dev.txt`. */
  readonly requirements?: readonly string[] | undefined;
}

export function isCiTask({ kind }: Task): boolean {
  return kind === 'github' || kind === 'gitlab';
}

export function isHook({ kind }: Task): boolean {
  return kind === 'pre-commit' || kind === 'lefthook';
}

/** Something that may hold checks, and that could not be read. */
export interface Unread {
  /** From the project root. */
  readonly file: string;
  /** What could not be read and why, as in "it is Python code". */
  readonly reason: string;
}

export interface TaskFile {
  readonly tasks: readonly Task[];
  readonly unread: readonly Unread[];
}

/** The project that a reader reads. */
export interface TaskSource {
  /** The path is absolute. */
  readonly root: string;
  /** The files that git does not ignore, from the root. */
  readonly files: readonly string[];
  readonly source: FileSource;
}

/** A command line that runs tasks of one file. */
export interface TaskCall {
  /** The files that it may read, from the project root. It reads the first that exists. */
  readonly files: readonly string[];
  /** Chooses the tasks that it runs, in order. `undefined` when it names one that is not there. */
  select(tasks: readonly Task[]): readonly Task[] | undefined;
  /** The words that it passes on to the tasks, such as `RACE=1`. */
  readonly args?: readonly string[] | undefined;
}

/** Reads one kind of file. It runs nothing. */
export interface TaskReader {
  /** A reader that only names files as unread has none. */
  readonly kind?: TaskKind;
  /** Globs from the project root. */
  readonly files: readonly string[];
  /** Reads a file. It throws a `UserError` for one that cannot be parsed at all. */
  read(file: string, project: TaskSource): TaskFile;
  /** Understands a command that starts its program in `directory`, which is from the project root. */
  callOf?(words: readonly string[], directory: string): TaskCall | undefined;
}
