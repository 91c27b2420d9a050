// What Turborepo's and Nx's task graphs have in common.
import path from 'node:path';

import semver from 'semver';

import { stringAt } from '../../../lib/unknown.ts';
import { UserError } from '../../../model/errors.ts';
import type { Package, Workspace } from '../../../project/workspace.ts';
import type { GraphTask, TaskGraph } from '../../facets.ts';
import { readConfig, tryReadConfig } from '../../shared/config-reader.ts';

export type UnreadFile = TaskGraph['unread'][number];

export const keyOf = ({ directory, name }: GraphTask): string => `${directory}\0${name}`;

export const nameOf = ({ manifest }: Package): string | undefined => stringAt(manifest.raw, 'name');

/** Reads a runner's config, named from the top of the workspace. A broken one is added to `unread`. */
export function readOrNote({ location, source }: Workspace, file: string, unread: UnreadFile[]): unknown {
  const absolute = path.join(location, file);
  try {
    return readConfig(absolute, source);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    unread.push({ file, reason: error.message.replaceAll(absolute, file) });
    return undefined;
  }
}

/** The installed version of a runner, or else the least that the workspace allows. */
export function runnerVersion({ location, source, top }: Workspace, name: string): semver.SemVer | undefined {
  const installed = tryReadConfig(path.join(location, 'node_modules', name, 'package.json'), source);
  return semver.coerce(stringAt(installed, 'version') ?? top.manifest.dependencies[name]) ?? undefined;
}

/** Maps each package's directory to those of the members that it depends on. */
export function memberDependencies({ top, members }: Workspace): Map<string, string[]> {
  const byName = new Map(members.map((member) => [nameOf(member), member]));
  const resolve = ([name, range]: [string, string]): string[] => {
    const member = byName.get(/^workspace:(.+)@/.exec(range)?.[1] ?? name);
    const version = stringAt(member?.manifest.raw, 'version');
    // A range that the member's version is outside of is installed from the registry.
    const isOtherVersion = version !== undefined && !/^\*?$/.test(range) && !semver.satisfies(version, range);
    const isExternal = semver.validRange(range) === null ? /^(npm|git.*|https?):/.test(range) : isOtherVersion;
    return member && !isExternal ? [member.directory] : [];
  };
  return new Map(
    [top, ...members].map(({ directory, manifest }) => [
      directory,
      Object.entries(manifest.dependencies).flatMap(resolve),
    ]),
  );
}

/** All that `next` leads to from `starts`, in one step or more. */
export function reachedFrom(starts: readonly string[], next: (from: string) => readonly string[]): Set<string> {
  const reached = new Set(starts.flatMap(next));
  // A set's iterator also visits what is added on the way.
  for (const each of reached) for (const further of next(each)) reached.add(further);
  return reached;
}

export interface TaskEdges {
  /** A task without a command only passes its dependencies on. */
  hasCommand(task: GraphTask): boolean;
  directlyBefore(task: GraphTask): readonly GraphTask[];
}

interface GraphNode {
  readonly task: GraphTask;
  readonly hasCommand: boolean;
  before?: readonly GraphNode[];
}

/** Walks a runner's tasks. It asks for each task's edges once, and a cycle does not trap it. */
export class TaskWalker {
  readonly #edges: TaskEdges;
  readonly #nodes = new Map<string, GraphNode>();

  constructor(edges: TaskEdges) {
    this.#edges = edges;
  }

  /** Every task with a command that runs before this one, each after its own dependencies. */
  dependenciesOf(task: GraphTask): GraphTask[] {
    const own = this.#nodeOf(task).task;
    return this.#walk([task], () => true).filter((each) => each !== own);
  }

  /** Replaces each task that has no command with the nearest ones that it has the runner run. */
  withCommands(tasks: readonly GraphTask[]): GraphTask[] {
    return this.#walk(tasks, ({ hasCommand }) => !hasCommand);
  }

  /** Leaves out each task that another of them has the runner run anyway. */
  outermost(tasks: readonly GraphTask[]): GraphTask[] {
    const before = tasks.flatMap((task) => this.#beforeOf(this.#nodeOf(task)).map((node) => node.task));
    const implied = new Set(this.#walk(before, () => true).map(keyOf));
    const kept = tasks.filter((task) => !implied.has(keyOf(task)));
    // In a cycle, each task implies the others.
    return this.runsTheSame(kept, tasks) ? kept : [...tasks];
  }

  /** Whether asking for either list runs the same commands. */
  runsTheSame(left: readonly GraphTask[], right: readonly GraphTask[]): boolean {
    const [ran, others] = [new Set(this.#walk(left, () => true)), this.#walk(right, () => true)];
    return ran.size === others.length && others.every((task) => ran.has(task));
  }

  #nodeOf({ directory, name }: GraphTask): GraphNode {
    const task = { directory, name };
    const node = this.#nodes.get(keyOf(task)) ?? { task, hasCommand: this.#edges.hasCommand(task) };
    this.#nodes.set(keyOf(task), node);
    return node;
  }

  #beforeOf(node: GraphNode): readonly GraphNode[] {
    node.before ??= this.#edges.directlyBefore(node.task).map((task) => this.#nodeOf(task));
    return node.before;
  }

  #walk(starts: readonly GraphTask[], goesOn: (node: GraphNode) => boolean): GraphTask[] {
    const seen = new Set<GraphNode>();
    const found: GraphTask[] = [];
    const visit = (node: GraphNode): void => {
      if (seen.has(node)) return;
      seen.add(node);
      if (goesOn(node)) for (const each of this.#beforeOf(node)) visit(each);
      if (node.hasCommand) found.push(node.task);
    };
    for (const task of starts) visit(this.#nodeOf(task));
    return found;
  }
}
