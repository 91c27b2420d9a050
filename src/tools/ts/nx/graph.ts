import path from 'node:path';

import { matcher } from '../../../lib/fs/globs.ts';
import { isRecord, stringAt, stringsIn, valueAt } from '../../../lib/unknown.ts';
import type { Workspace } from '../../../project/workspace.ts';
import type { GraphTask, RunnerTask, TaskGraph } from '../../facets.ts';
import { keyOf, reachedFrom, readOrNote, TaskWalker, type UnreadFile } from '../shared/task-graph.ts';
import { type NxCall, readCall } from './call.ts';
import { commandsOf } from './commands.ts';
import { type Plugins, readPlugins } from './plugins.ts';
import { matchProjects, type NxProject, projectDependencies, readProjects } from './projects.ts';
import { isPackageScript, type NxTarget, targetsOf } from './targets.ts';

const CONFIG = 'nx.json';
const MAX_NAMED_PROJECTS = 8;

/** It is no target, and its name is none that a script would have. */
const FORMAT_CHECK: RunnerTask = {
  directory: '.',
  name: 'nx format:check',
  file: CONFIG,
  commands: [{ text: 'prettier --check .', directory: '.' }],
  start: ['nx', 'format:check', '--all'],
};

const idOf = ({ project, name }: NxTarget): string => `${project.name}:${name}`;
const taskOf = ({ project, name }: Pick<NxTarget, 'project' | 'name'>): GraphTask => ({
  directory: project.directory,
  name,
});

function readNxJson(workspace: Workspace, unread: UnreadFile[]): unknown {
  const nxJson = readOrNote(workspace, CONFIG, unread);
  if (nxJson !== undefined && !isRecord(nxJson)) unread.push({ file: CONFIG, reason: 'it is not an object' });
  // Nx's own presets only say where projects are.
  const parent = stringAt(nxJson, 'extends') ?? 'nx/presets/';
  if (!/^(nx|@nx\/workspace)\/presets\//.test(parent)) unread.push({ file: CONFIG, reason: `it extends ${parent}` });
  return nxJson;
}

export class NxGraph implements TaskGraph {
  readonly tasks: readonly RunnerTask[];
  readonly unread: readonly UnreadFile[];
  readonly #projects: readonly NxProject[];
  readonly #plugins: Plugins;
  readonly #byId: ReadonlyMap<string, NxTarget>;
  readonly #byKey: ReadonlyMap<string, NxTarget>;
  readonly #byName: ReadonlyMap<string, readonly NxTarget[]>;
  readonly #byDirectory: ReadonlyMap<string, NxProject>;
  readonly #uses: (project: NxProject) => readonly string[];
  readonly #walker = new TaskWalker({
    hasCommand: (task) => this.#byKey.get(keyOf(task))?.executor !== undefined,
    directlyBefore: (task) => this.#directlyBefore(task),
  });

  constructor(workspace: Workspace, files: readonly string[]) {
    const unread: UnreadFile[] = [];
    const nxJson = readNxJson(workspace, unread);
    this.unread = unread;
    this.#projects = readProjects(workspace, files, unread);
    this.#plugins = readPlugins(nxJson, workspace, files);
    this.#uses = projectDependencies(workspace, this.#projects);
    const targets = this.#projects.flatMap((project) => targetsOf(project, this.#plugins.targetsOf(project), nxJson));
    this.#byId = new Map(targets.map((target) => [idOf(target), target]));
    this.#byKey = new Map(targets.map((target) => [keyOf(taskOf(target)), target]));
    this.#byName = Map.groupBy(targets, ({ name }) => name);
    this.#byDirectory = new Map(this.#projects.map((project) => [project.directory, project]));
    const { prettier, oxfmt } = workspace.top.manifest.dependencies;
    this.tasks = targets
      .filter((target) => target.executor !== undefined && !isPackageScript(target))
      .map((target): RunnerTask => {
        const { directory, name } = taskOf(target);
        return { directory, name, file: target.file, commands: commandsOf(target), start: ['nx', 'run', idOf(target)] };
      })
      .concat(prettier !== undefined && oxfmt === undefined ? FORMAT_CHECK : []);
  }

  /** The target of a task that Nx has printed, whose name may end in a configuration. */
  targetOf(id: string): NxTarget | undefined {
    return this.#byId.get(id) ?? this.#byId.get(id.replace(/:[^:]*$/, ''));
  }

  /** Puts each target after those that it depends on. */
  inOrder(targets: readonly NxTarget[]): NxTarget[] {
    const depths = new Map(targets.map((target) => [target, this.dependenciesOf(taskOf(target)).length]));
    return targets.toSorted((left, right) => (depths.get(left) ?? 0) - (depths.get(right) ?? 0));
  }

  select(args: readonly string[]): ReturnType<TaskGraph['select']> {
    const call = this.unread.length === 0 ? readCall(args) : undefined;
    if (call?.command === 'format:check') {
      const isWhole = this.tasks.includes(FORMAT_CHECK) && call.projects.length + call.exclude.length === 0;
      return isWhole ? { tasks: [{ directory: '.', name: FORMAT_CHECK.name }], args: [] } : undefined;
    }
    const targets = call && this.#targetsOf(call);
    if (!call || !targets?.length) return undefined;
    const names = call.command === 'run' ? targets.map(({ name }) => name) : call.targets;
    const needed = reachedFrom(names, (name) =>
      (this.#byName.get(name) ?? []).flatMap(({ dependsOn }) => dependsOn.map((entry) => this.#readEntry(entry).name)),
    );
    if ([...names, ...needed].some((name) => this.#plugins.mayHide(name))) return undefined;
    return { tasks: this.#walker.withCommands(targets.map(taskOf)), args: call.passedOn };
  }

  dependenciesOf(task: GraphTask): GraphTask[] {
    return this.#walker.dependenciesOf(task);
  }

  argsToRun(tasks: readonly GraphTask[]): string[] {
    const outermost = this.#walker.outermost(tasks).flatMap((task) => this.#byKey.get(keyOf(task)) ?? []);
    const names = [...new Set(outermost.map(({ name }) => name))].toSorted();
    const wanted = new Set(tasks.map(keyOf));
    const unwanted = names
      .flatMap((name) => this.#byName.get(name) ?? [])
      .filter((each) => !wanted.has(keyOf(taskOf(each))));
    const list = (flag: string, values: readonly string[]): string[] => [`--${flag}=${[...new Set(values)].join(',')}`];
    const namesOf = (targets: readonly NxTarget[]): string[] => targets.map(({ project }) => project.name);
    // The first ones follow later edits best.
    const isExcludingShorter = outermost.length > MAX_NAMED_PROJECTS && unwanted.length < outermost.length;
    const scopes = [
      list(
        'projects',
        tasks.map(({ directory }) => `directory:${path.posix.join(directory, '../*')}`),
      ),
      [],
      ...(isExcludingShorter ? [list('exclude', namesOf(unwanted))] : []),
      list('projects', namesOf(outermost)),
    ];
    const isExact = (args: readonly string[]): boolean => {
      const call = readCall(['run-many', ...args]);
      return this.#walker.runsTheSame((call && this.#targetsOf(call))?.map(taskOf) ?? [], tasks);
    };
    return scopes.map((scope) => list('targets', names).concat(scope)).find(isExact) ?? outermost.map(idOf);
  }

  #targetsOf({ command, targets, projects, exclude }: NxCall): NxTarget[] {
    if (command === 'run') {
      // A target with no project is the top's.
      return targets.flatMap((id) => this.#byId.get(id) ?? this.#byKey.get(keyOf({ directory: '.', name: id })) ?? []);
    }
    const chosen = new Set(matchProjects(projects.length > 0 ? projects : ['*'], this.#projects));
    for (const project of matchProjects(exclude, this.#projects)) chosen.delete(project);
    return targets.flatMap((name) => this.#byName.get(name) ?? []).filter(({ project }) => chosen.has(project));
  }

  /** An entry of `dependsOn`, in either form. Its `projects` are none for the task's own. */
  #readEntry(entry: unknown): { name: string; projects: readonly string[]; isOfDependencies: boolean } {
    if (typeof entry === 'string') {
      const other = this.#byId.get(entry);
      if (other) return { name: other.name, projects: [other.project.name], isOfDependencies: false };
      return { name: entry.replace(/^\^/, ''), projects: [], isOfDependencies: entry.startsWith('^') };
    }
    const projects = stringsIn(valueAt(entry, 'projects'));
    return {
      name: stringAt(entry, 'target') ?? '',
      projects: projects.filter((each) => !/^\{?(self|dependencies)\}?$/.test(each)),
      isOfDependencies: valueAt(entry, 'dependencies') === true || /^\{?dependencies\}?$/.test(projects.join()),
    };
  }

  #directlyBefore(task: GraphTask): GraphTask[] {
    const project = this.#byDirectory.get(task.directory);
    if (!project) return [];
    // A name that starts with `^` stands for the nearest dependencies that have that target.
    const ofDependencies = (name: string): GraphTask[] =>
      this.#uses(project).map((directory) => ({
        directory,
        name: this.#byKey.has(keyOf({ directory, name })) ? name : `^${name}`,
      }));
    if (task.name.startsWith('^')) return ofDependencies(task.name.slice(1));
    return (this.#byKey.get(keyOf(task))?.dependsOn ?? []).flatMap((entry) => {
      const { name: pattern, projects, isOfDependencies } = this.#readEntry(entry);
      const names = /[*{|]/.test(pattern) ? [...this.#byName.keys()].filter(matcher([pattern])) : [pattern];
      if (isOfDependencies && projects.length === 0) return names.flatMap(ofDependencies);
      const owners = projects.length > 0 ? matchProjects(projects, this.#projects) : [project];
      return owners.flatMap((owner) => names.map((name) => taskOf({ project: owner, name })));
    });
  }
}

export function readGraph(workspace: Workspace, files: readonly string[]): TaskGraph | undefined {
  return workspace.source.isFile(path.join(workspace.location, CONFIG)) ? new NxGraph(workspace, files) : undefined;
}
