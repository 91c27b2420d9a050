import type { Task } from '../../task.ts';

export function tasksNamed(tasks: readonly Task[], name: string): Task[] {
  return tasks.filter((task) => task.name === name || task.aliases?.includes(name));
}

export function defaultTasks(tasks: readonly Task[]): Task[] {
  return tasks.filter((task) => task.isDefault);
}

export function tasksInGroup(tasks: readonly Task[], group: string): Task[] {
  return tasks.filter((task) => task.groups?.includes(group));
}

/** Joins what was found for each name of a call, or gives `undefined` if one of them found nothing. */
export function allFound(found: readonly (readonly Task[])[]): Task[] | undefined {
  return found.some((tasks) => tasks.length === 0) ? undefined : [...new Set(found.flat())];
}

/** Numbers the tasks that repeat an earlier one's name. A call by that name still finds them all. */
export function withUniqueNames(tasks: readonly Task[]): Task[] {
  const counts = new Map<string, number>();
  return tasks.map((task) => {
    const count = (counts.get(task.name) ?? 0) + 1;
    counts.set(task.name, count);
    return count === 1
      ? task
      : { ...task, name: `${task.name}-${count}`, aliases: [task.name, ...(task.aliases ?? [])] };
  });
}
