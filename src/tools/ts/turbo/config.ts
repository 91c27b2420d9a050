import path from 'node:path';

import { isRecord, stringsIn, valueAt } from '../../../lib/unknown.ts';
import type { Workspace } from '../../../project/workspace.ts';
import type { GraphTask } from '../../facets.ts';
import { nameOf, readOrNote, runnerVersion, type UnreadFile } from '../shared/task-graph.ts';

export const CONFIG_NAMES: readonly string[] = ['turbo.json', 'turbo.jsonc'];

/** Turborepo's name for the package at the top. */
export const ROOT = '//';
const INHERITED = '$TURBO_EXTENDS$';

interface ConfigFile {
  readonly file: string;
  readonly tasks: unknown;
  readonly extends: readonly string[];
  readonly isVersion1: boolean;
}

export interface TurboConfig {
  /** The names of the packages, by directory. */
  readonly names: ReadonlyMap<string, string>;
  readonly directories: ReadonlyMap<string, string>;
  readonly isVersion1: boolean;
  /** Before 2.3, a command line takes `package#task` only if the config spells the task that way. */
  readonly takesQualifiedTasks: boolean;
  readonly unread: readonly UnreadFile[];
  /** A task's `dependsOn`, or `undefined` when its package has no such task. */
  dependsOn(task: GraphTask): readonly string[] | undefined;
}

function problemWith(tasks: unknown, isTop: boolean): string | undefined {
  if (!isRecord(tasks)) return tasks === undefined && !isTop ? undefined : 'it has no table of "tasks"';
  const isSound = (task: unknown): boolean => {
    const dependsOn = valueAt(task, 'dependsOn') ?? [];
    return isRecord(task) && Array.isArray(dependsOn) && stringsIn(dependsOn).length === dependsOn.length;
  };
  const [broken] = Object.entries(tasks).find(([, task]) => !isSound(task)) ?? [];
  return broken === undefined ? undefined : `its task "${broken}" is not an object with a list of "dependsOn"`;
}

function readFile(workspace: Workspace, directory: string, unread: UnreadFile[]): ConfigFile | undefined {
  const file = CONFIG_NAMES.map((name) => path.posix.join(directory, name)).find((each) =>
    workspace.source.isFile(path.join(workspace.location, each)),
  );
  if (file === undefined) return undefined;
  const raw = readOrNote(workspace, file, unread);
  const pipeline = valueAt(raw, 'pipeline');
  const tasks = valueAt(raw, 'tasks') ?? pipeline;
  const reason = raw === undefined ? undefined : problemWith(tasks, directory === '.');
  if (reason !== undefined) unread.push({ file, reason });
  const flags = valueAt(raw, 'futureFlags');
  const [language] =
    Object.entries(isRecord(flags) ? flags : {}).find(([flag, isOn]) => isOn && flag.endsWith('Workspaces')) ?? [];
  if (language !== undefined) unread.push({ file, reason: `"${language}" adds tasks that are no package scripts` });
  const parents = stringsIn(valueAt(raw, 'extends')).filter((name) => name !== ROOT);
  return { file, tasks, extends: parents, isVersion1: pipeline !== undefined };
}

/** A package's own list replaces the inherited one, unless it includes it. */
function override(inherited: readonly string[] | undefined, task: unknown): readonly string[] | undefined {
  if (!isRecord(task)) return inherited;
  const isFresh = task['extends'] === false;
  if (isFresh && Object.keys(task).length === 1) return undefined;
  const base = (isFresh ? undefined : inherited) ?? [];
  const own = task['dependsOn'];
  return own === undefined ? base : stringsIn(own).flatMap((entry) => (entry === INHERITED ? base : entry));
}

/** `undefined` when the workspace does not use Turborepo. */
export function readTurboConfig(workspace: Workspace): TurboConfig | undefined {
  const unread: UnreadFile[] = [];
  const top = readFile(workspace, '.', unread);
  if (!top) return undefined;
  const { members } = workspace;
  const names = new Map([['.', ROOT], ...members.map((each) => [each.directory, nameOf(each) ?? ''] as const)]);
  const directories = new Map([...names].map(([directory, name]) => [name, directory]));
  const own = new Map(members.map(({ directory }) => [directory, readFile(workspace, directory, unread)]));
  const parentOf = (name: string): ConfigFile | undefined => own.get(directories.get(name) ?? '');
  for (const config of own.values()) {
    const missing = config?.extends.find((name) => !parentOf(name));
    if (config && missing) unread.push({ file: config.file, reason: `it extends "${missing}", which has no config` });
  }

  /** A package's config comes after those that it extends. */
  const chainOf = (config: ConfigFile | undefined, seen: Set<ConfigFile>): ConfigFile[] => {
    if (!config || seen.has(config)) return [];
    seen.add(config);
    return [...config.extends.flatMap((name) => chainOf(parentOf(name), seen)), config];
  };
  const dependsOn = ({ directory, name }: GraphTask): readonly string[] | undefined => {
    // The top of a workspace has only the tasks that name it.
    const common = directory === '.' && members.length > 0 ? undefined : valueAt(top.tasks, name);
    const fromTop = valueAt(top.tasks, `${names.get(directory)}#${name}`) ?? common;
    const layers = chainOf(own.get(directory), new Set()).map(({ tasks }) => valueAt(tasks, name));
    return [fromTop, ...layers].reduce<readonly string[] | undefined>(override, undefined);
  };
  const takesQualifiedTasks = (runnerVersion(workspace, 'turbo')?.compare('2.3.0') ?? -1) >= 0;
  return { names, directories, isVersion1: top.isVersion1, takesQualifiedTasks, unread, dependsOn };
}
