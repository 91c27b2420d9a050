import path from 'node:path';

import type { TaskCatalogue } from '../tasks/catalogue.ts';
import { followTask } from '../tasks/follow.ts';
import { type TaskRun, tasksIn } from '../tasks/step.ts';
import { isCiTask, isHook, type Task } from '../tasks/task.ts';
import type { Role } from './candidate.ts';
import { roleOfTask } from './roles.ts';

export interface EntryTasks {
  /** Each task that may hold checks, followed, with what its unknown commands are for. */
  readonly entries: readonly (readonly [TaskRun, Role | undefined])[];
  /** The scripts and targets that are named as something else, and that none of those calls. */
  readonly others: readonly Task[];
}

/** `directories` hold the projects and the members of their workspaces. Tasks that people run come before those of CI. */
export function entryTasksOf(catalogue: TaskCatalogue, directories: readonly string[]): EntryTasks {
  const wanted = new Set(directories);
  const bases = new Set(directories.map((directory) => catalogue.workspaceOf(directory).base));
  const ofRunners = [...bases].flatMap((base) => catalogue.runnerTasksOf(base));
  const idOf = ({ file, name }: Task): string => `${file}\0${name}`;
  const replaced = new Set(ofRunners.map(({ directory, name }) => `${directory}\0${name}`));
  const scripts = directories.flatMap((directory) => {
    const own = catalogue.scriptsIn(directory);
    // A package manager runs `pretest` and `posttest` with `test`.
    const runsWithAnother = ({ name }: Task): boolean =>
      own.some((other) => name === `pre${other.name}` || name === `post${other.name}`);
    return own.filter((task) => !runsWithAnother(task) && !replaced.has(`${directory}\0${task.name}`));
  });
  const inFiles = catalogue.tasksOfFiles((file) => wanted.has(path.posix.dirname(file)) || file.startsWith('.'));
  const siblings = Map.groupBy(inFiles, ({ file }) => file);
  const rankOf = (task: Task): number => Number(isHook(task)) + 2 * Number(isCiTask(task));
  // A short name, such as `test`, is the usual way to run a check.
  const byLength = (a: Task, b: Task): number =>
    a.file === b.file && !isCiTask(a) && !isHook(a) ? a.name.length - b.name.length : 0;
  const tasks = [...Map.groupBy([...scripts, ...ofRunners, ...inFiles], ({ file }) => file).values()]
    .flatMap((ofFile) => ofFile.toSorted(byLength))
    .toSorted((a, b) => rankOf(a) - rankOf(b));
  const entries = tasks.flatMap((task) => {
    const role = roleOfTask(task);
    return role === false
      ? []
      : followTask(catalogue, task, siblings.get(task.file)).map((run) => [run, role] as const);
  });
  const reached = new Set(entries.flatMap(([run]) => tasksIn(run).map(idOf)));
  return { entries, others: tasks.filter((task) => !reached.has(idOf(task))) };
}
