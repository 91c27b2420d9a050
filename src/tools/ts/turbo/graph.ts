import path from 'node:path';

import type { Workspace } from '../../../project/workspace.ts';
import type { GraphTask, TaskGraph } from '../../facets.ts';
import { memberDependencies, TaskWalker } from '../shared/task-graph.ts';
import { filterPackages, readCall } from './call.ts';
import { readTurboConfig, type TurboConfig } from './config.ts';

/** Selects each package that another depends on. */
const DEPENDENCIES = '--filter=*^...';

/** Reads `package#task`. `undefined` when no package has that name. */
function qualifiedTask(id: string, { directories }: TurboConfig): GraphTask | undefined {
  const at = id.indexOf('#');
  const directory = directories.get(id.slice(0, at));
  return directory === undefined ? undefined : { directory, name: id.slice(at + 1) };
}

/** Ways to ask for tasks, from the one that best follows later edits. The last may be too long, or run too much. */
function spellingsOf(tasks: readonly GraphTask[], outermost: readonly GraphTask[], config: TurboConfig): string[][] {
  const names = [...new Set(outermost.map(({ name }) => name))].toSorted();
  const filterOf = ({ directory }: GraphTask): string => `--filter=${config.names.get(directory) || `./${directory}`}`;
  const folders = new Set(tasks.map(({ directory }) => `--filter=./${path.posix.dirname(directory)}/*`));
  const filtered = [...names, ...new Set(outermost.map(filterOf))];
  const qualified = outermost.map(({ directory, name }) => `${config.names.get(directory)}#${name}`);
  return [
    [...names, DEPENDENCIES],
    names,
    [...names, ...folders],
    filtered,
    config.takesQualifiedTasks ? qualified : filtered,
  ];
}

export function readGraph(workspace: Workspace): TaskGraph | undefined {
  const config = readTurboConfig(workspace);
  if (!config) return undefined;
  const uses = memberDependencies(workspace);
  const scripts = new Map([workspace.top, ...workspace.members].map((each) => [each.directory, each.manifest.scripts]));
  const isDefined = (task: GraphTask): boolean => config.dependsOn(task) !== undefined;

  const walker = new TaskWalker({
    hasCommand: (task) => Object.hasOwn(scripts.get(task.directory) ?? {}, task.name) && isDefined(task),
    directlyBefore: (task) =>
      (config.dependsOn(task) ?? []).flatMap((entry) => {
        if (entry.includes('#')) return qualifiedTask(entry, config) ?? [];
        if (!entry.startsWith('^')) return { directory: task.directory, name: entry };
        return (uses.get(task.directory) ?? []).map((directory) => ({ directory, name: entry.slice(1) }));
      }),
  });

  const select: TaskGraph['select'] = (args) => {
    const call = config.unread.length === 0 ? readCall(args) : undefined;
    const directories = call && filterPackages(call.filters, config, uses);
    if (!call || !directories) return undefined;
    const tasksIn = (places: Iterable<string>, name: string): GraphTask[] =>
      name.includes('#')
        ? [qualifiedTask(name, config) ?? []].flat()
        : [...places].map((directory) => ({ directory, name }));
    // turbo refuses a task that no config has.
    if (!call.tasks.every((name) => tasksIn(scripts.keys(), name).some(isDefined))) return undefined;
    return {
      tasks: walker.withCommands(call.tasks.flatMap((name) => tasksIn(directories, name))),
      args: call.passedOn,
    };
  };

  const argsToRun: TaskGraph['argsToRun'] = (tasks) => {
    const spellings = spellingsOf(tasks, walker.outermost(tasks), config);
    const isExact = (args: readonly string[]): boolean =>
      walker.runsTheSame(select(['run', ...args])?.tasks ?? [], tasks);
    return spellings.find(isExact) ?? spellings.at(-1) ?? [];
  };

  return { tasks: [], select, dependenciesOf: (task) => walker.dependenciesOf(task), argsToRun, unread: config.unread };
}
