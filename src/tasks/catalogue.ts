import path from 'node:path';

import { matcher } from '../lib/fs/globs.ts';
import { ancestorsOf } from '../lib/fs/paths.ts';
import { UserError } from '../model/errors.ts';
import { type Package, packageAt, readWorkspace, type Workspace } from '../project/workspace.ts';
import type { ScriptPlace, TaskGraph } from '../tools/facets.ts';
import { TOOLS } from '../tools/registry.ts';
import { READERS } from './readers/all.ts';
import type { Task, TaskReader, TaskSource, Unread } from './task.ts';

/** A workspace of packages, in its place in the project. */
export interface PlacedWorkspace extends Workspace {
  /** The directory of its top, from the project root. */
  readonly base: string;
}

export interface RunnerGraph {
  /** The name of the runner's tool. */
  readonly runner: string;
  readonly base: string;
  readonly graph: TaskGraph;
}

/** Joins paths from the project root. The result has no final slash. */
export const joinPaths = (...paths: readonly string[]): string => path.posix.join(...paths).replace(/(?<=.)\/$/, '');

function memoized<Value>(read: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, { value: Value }>();
  return (key) => {
    const entry = known.get(key) ?? { value: read(key) };
    known.set(key, entry);
    return entry.value;
  };
}

/** Finds a project's tasks, and reads each file once. Every directory is from the project root. */
export class TaskCatalogue {
  readonly project: TaskSource;
  readonly #files: ReadonlySet<string>;
  #directories: ReadonlySet<string> | undefined;
  readonly #tasks = new Map<string, readonly Task[]>();
  readonly #unread = new Map<string, Unread>();

  constructor(project: TaskSource) {
    this.project = project;
    this.#files = new Set(project.files);
  }

  /** What could not be read so far. */
  get unread(): Unread[] {
    return [...this.#unread.values()];
  }

  reportUnread(unread: Unread): void {
    this.#unread.set(`${unread.file} ${unread.reason}`, unread);
  }

  has(file: string): boolean {
    return this.#files.has(file);
  }

  /** Whether the project has a file in this directory, or below it. */
  hasDirectory(directory: string): boolean {
    this.#directories ??= new Set(
      [...new Set(this.project.files.map((file) => path.posix.dirname(file)))].flatMap(ancestorsOf),
    );
    return this.#directories.has(directory);
  }

  read(file: string): string {
    return this.project.source.readText(path.join(this.project.root, file)) ?? '';
  }

  tasksIn(reader: TaskReader, file: string): readonly Task[] {
    const key = `${READERS.indexOf(reader)} ${file}`;
    if (!this.#tasks.has(key)) this.#tasks.set(key, this.#readTasks(reader, file));
    return this.#tasks.get(key) ?? [];
  }

  /** The tasks of every file that a reader knows, among the files that `isWanted` accepts. */
  tasksOfFiles(isWanted: (file: string) => boolean): Task[] {
    const files = this.project.files.filter(isWanted);
    return READERS.flatMap((reader) =>
      files.filter(matcher(reader.files)).flatMap((file) => this.tasksIn(reader, file)),
    );
  }

  readonly #workspaceHeadedBy = memoized((base): PlacedWorkspace & { readonly directories: ReadonlySet<string> } => {
    const workspace = readWorkspace(path.join(this.project.root, base), this.#filesIn(base), this.project.source);
    return {
      ...workspace,
      base,
      directories: new Set(workspace.members.map(({ directory }) => joinPaths(base, directory))),
    };
  });

  /** The nearest directory that has a package, at or above this one. */
  readonly packageDirectoryOf = memoized((directory): string | undefined =>
    ancestorsOf(directory).find((each) =>
      ['package.json', 'pnpm-workspace.yaml'].some((name) => this.has(joinPaths(each, name))),
    ),
  );

  /** The workspace that has the directory's package as a member, or else the one that the package heads. */
  readonly workspaceOf = memoized((directory): PlacedWorkspace => {
    const own = this.packageDirectoryOf(directory) ?? directory;
    const above = ancestorsOf(own).filter((each) => each !== own && this.packageDirectoryOf(each) === each);
    return (
      above.map(this.#workspaceHeadedBy).findLast(({ directories }) => directories.has(own)) ??
      this.#workspaceHeadedBy(own)
    );
  });

  readonly #graphsOf = memoized((base): RunnerGraph[] =>
    TOOLS.flatMap(({ name, scripts }) => {
      const graph = scripts?.readGraph?.(this.#workspaceHeadedBy(base), this.#filesIn(base));
      for (const { file, reason } of graph?.unread ?? []) this.reportUnread({ file: joinPaths(base, file), reason });
      return graph ? [{ runner: name, base, graph }] : [];
    }),
  );

  graphsOf(directory: string): RunnerGraph[] {
    return this.#graphsOf(this.workspaceOf(directory).base);
  }

  readonly packageIn = memoized((directory): Package | undefined =>
    packageAt({ location: this.project.root, source: this.project.source }, directory),
  );

  readonly scriptsIn = memoized((directory): Task[] => {
    const file = joinPaths(directory, 'package.json');
    const scripts = Object.entries(this.packageIn(directory)?.manifest.scripts ?? {});
    return scripts.map(([name, text]) => ({ kind: 'package', file, name, directory, lines: [{ text }] }));
  });

  /** The tasks that task runners' own files define in a workspace. */
  readonly runnerTasksOf = memoized((base): Task[] =>
    this.#graphsOf(base).flatMap(({ graph }) =>
      graph.tasks.map(({ name, file, directory, commands, start }): Task => {
        const lines = commands.map((command) => ({
          text: command.text,
          directory: joinPaths(base, command.directory),
        }));
        return {
          kind: 'runner',
          name,
          file: joinPaths(base, file),
          directory: joinPaths(base, directory),
          lines,
          start,
        };
      }),
    ),
  );

  placeOf(directory: string): ScriptPlace {
    const { location, top } = this.workspaceOf(directory);
    const own = this.packageIn(this.packageDirectoryOf(directory) ?? directory)?.manifest.dependencies;
    const cwd = path.join(this.project.root, directory);
    return { root: location, cwd, dependencies: { ...top.manifest.dependencies, ...own } };
  }

  #filesIn(base: string): readonly string[] {
    const { files } = this.project;
    return base === '.'
      ? files
      : files.flatMap((file) => (file.startsWith(`${base}/`) ? file.slice(base.length + 1) : []));
  }

  #readTasks(reader: TaskReader, file: string): readonly Task[] {
    try {
      const { tasks, unread } = reader.read(file, this.project);
      for (const each of unread) this.reportUnread(each);
      return tasks;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.reportUnread({ file, reason: error.message.replace(`${this.project.root}/`, '') });
      return [];
    }
  }
}
