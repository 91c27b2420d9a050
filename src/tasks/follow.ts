// Follows a task through the scripts, targets and wrappers that it calls, down to the programs that it would start.
import path from 'node:path';

import { shellLine } from '../lib/text.ts';
import { UserError } from '../model/errors.ts';
import { selectMembers } from '../project/workspace.ts';
import type { GraphTask } from '../tools/facets.ts';
import { findTool } from '../tools/registry.ts';
import { joinPaths, type TaskCatalogue } from './catalogue.ts';
import { canFailByItself, isChore, isCondition, isFilter } from './chores.ts';
import { type Launch, launchOf } from './launchers.ts';
import { READERS } from './readers/all.ts';
import { parseShell, type ShellCommand } from './shell.ts';
import { isStep, simpleStepsIn, type Step, stepsIn, type TaskNode, type TaskRun } from './step.ts';
import { isCiTask, type Task, type TaskLine } from './task.ts';
import { usesIn } from './tool-uses.ts';
import { withoutUnknownWords } from './unknown-words.ts';
import { unwrapped } from './wrappers.ts';

interface FollowContext extends Omit<Step, keyof ShellCommand>, Pick<Step, 'directory' | 'env'> {
  readonly catalogue: TaskCatalogue;
  readonly budget: { left: number };
}

const MAX_COMMANDS = 20_000;
const MAX_DEPTH = 100;
const SHELL = /^(\/(usr\/)?bin\/)?(ba|da|z)?sh$/;
/** The ways in which a shell script finds its own directory. */
const OWN_DIRECTORY = /\$\(dirname (-- )?"?\$(0|\{0\}|\{BASH_SOURCE(\[0\])?\}|BASH_SOURCE)"?\)/g;

function stepOf(
  command: ShellCommand,
  { route, label, ciEnv, isInVenv, isDownloaded, notRun, directory, env }: FollowContext,
  parts: readonly Step[] = [],
): Step {
  return { ...command, route, label, ciEnv, isInVenv, isDownloaded, notRun, directory, env, parts };
}

const hasKnownTool = (node: TaskNode): boolean => stepsIn(node).some((step) => usesIn(step).length > 0);

function byLaunch(launch: Launch, command: ShellCommand, context: FollowContext): TaskNode[] {
  const { catalogue, directory } = context;
  const workspace = catalogue.workspaceOf(directory);
  const fromTop = (filter: string): string =>
    filter.startsWith('..') && !filter.startsWith('...')
      ? path.posix.relative(workspace.base, joinPaths(directory, filter)) || '.'
      : filter;
  const directories = launch.members
    ? selectMembers(workspace, launch.members.map(fromTop)).map((member) => joinPaths(workspace.base, member.directory))
    : [catalogue.packageDirectoryOf(directory) ?? directory];
  const scripts = (launch.scripts ?? []).flatMap((selects) =>
    directories.flatMap((each) => catalogue.scriptsIn(each).filter(({ name }) => selects(name))),
  );
  const lines = (launch.lines ?? []).flatMap((text) => followText(text, context));
  const { command: words } = launch;
  if (scripts.length > 0 || !words)
    return [...[...new Set(scripts)].flatMap((task) => run(task, launch.args ?? [], context)), ...lines];
  if (command.words.includes('--if-present')) return [stepOf({ ...command, words: ['true'] }, context)];
  return (launch.members ? directories : [directory]).flatMap((each) =>
    follow({ ...command, words }, { ...context, directory: each }),
  );
}

/** Finds the script or the runner's own task that a task graph names. `base` is the top of its workspace. */
export function taskOfGraph(catalogue: TaskCatalogue, base: string, { directory, name }: GraphTask): Task | undefined {
  const own = joinPaths(base, directory);
  const isNamed = (task: Task): boolean => task.name === name && task.directory === own;
  return catalogue.runnerTasksOf(base).find(isNamed) ?? catalogue.scriptsIn(own).find(isNamed);
}

function byRunner(command: ShellCommand, context: FollowContext): TaskNode[] | undefined {
  const [program, ...args] = command.words;
  const { catalogue, directory } = context;
  if (!findTool(program ?? '')?.scripts?.readGraph) return undefined;
  const found = catalogue.graphsOf(directory).find(({ runner }) => runner === program);
  if (!found) return undefined;
  const selected = found.graph.select(args);
  const tasks = selected?.tasks.flatMap((task) => taskOfGraph(catalogue, found.base, task) ?? []);
  return tasks?.flatMap((task) => run(task, selected?.args ?? [], context)) ?? [stepOf(command, context)];
}

function byReader({ words }: ShellCommand, context: FollowContext): TaskNode[] | undefined {
  const { catalogue, directory } = context;
  for (const reader of READERS) {
    const call = reader.callOf?.(words, directory);
    const file = call?.files.find((each) => catalogue.has(each) && catalogue.tasksIn(reader, each).length > 0);
    if (!call || file === undefined) continue;
    const tasks = catalogue.tasksIn(reader, file);
    const runs = call.select(tasks)?.flatMap((task) => run(task, call.args ?? [], context, tasks));
    for (const { task } of runs?.filter((each) => each.args.length > 0 && hasKnownTool(each)) ?? [])
      catalogue.reportUnread({ file, reason: `its tools run without the values that a call passes to "${task.name}"` });
    return runs;
  }
  return undefined;
}

function byShell(command: ShellCommand, context: FollowContext): TaskNode[] | undefined {
  const { words } = command;
  const { catalogue, directory } = context;
  const start = SHELL.test(words[0] ?? '') ? words.findIndex((word, index) => index > 0 && !word.startsWith('-')) : 0;
  const [operand = '', ...args] = words.slice(start);
  if (start > 0 && /^-\w*c$/.test(words[start - 1] ?? '')) return followText(operand, context);
  const file = joinPaths(directory, operand);
  if (!catalogue.has(file) || (start === 0 && !operand.includes('/'))) return undefined;
  const { source, root } = catalogue.project;
  if (start === 0 && !/^#!.*\b(ba|da|z)?sh\b/.test(source.readStart(path.join(root, file), 100))) return undefined;
  const text = catalogue.read(file).replaceAll(OWN_DIRECTORY, () => path.posix.dirname(operand));
  const name = path.posix.basename(file).replace(/\.\w+$/, '');
  const task: Task = { kind: 'shell', file, name, directory, lines: [{ text }], start: words.slice(0, start + 1) };
  return run(task, args, context).map((each) => Object.assign(each, { call: stepOf(command, context) }));
}

/** Keeps the tools and tasks inside a pipe, a loop or a condition, if nothing else there does any work. */
function followOpaque(command: ShellCommand, from: FollowContext, context: FollowContext): TaskNode[] {
  const nodes = command.parts.flatMap((part) => follow(part, from, true));
  const working = nodes.filter((node) => !isStep(node) || !(isChore(node) || isFilter(node)));
  // What a tool's output is piped into only reports it.
  const [first] = working;
  const isPiped =
    first && isStep(first) && hasKnownTool(first) && command.text.slice(first.text.length).trimStart().startsWith('| ');
  if (isPiped && command.text.startsWith(first.text)) return [first];
  const isUnderstood = working.every((node) => !isStep(node) || usesIn(node).length > 0);
  const whole = stepOf(command, context, nodes.flatMap(simpleStepsIn));
  if (working.length === 0) return canFailByItself(whole) ? [whole] : [];
  return isUnderstood ? working : [whole];
}

function spend({ budget, route }: FollowContext): void {
  budget.left -= 1;
  if (budget.left >= 0 && route.length <= MAX_DEPTH) return;
  throw new UserError(
    `${route[0]?.file}: "${route[0]?.name}" starts more than ${MAX_COMMANDS} commands, or nests ${MAX_DEPTH} tasks. Simplify it, then run the command again.`,
  );
}

/** `isFresh` says that the command's own directory and variables are not in the context yet. */
function follow(command: ShellCommand, from: FollowContext, isFresh: boolean = false): TaskNode[] {
  spend(from);
  const directory = path.isAbsolute(command.directory)
    ? command.directory
    : joinPaths(from.directory, command.directory);
  const context = isFresh ? { ...from, directory, env: { ...from.env, ...command.env } } : from;
  if (command.words.length === 0) return followOpaque(command, from, context);
  const step = stepOf(command, context);
  if (!isInProject(context.directory)) return [step];

  const wrapped = unwrapped(command.words, context.env);
  if (wrapped?.words.length) {
    return follow(
      { ...command, words: wrapped.words },
      {
        ...context,
        env: { ...context.env, ...wrapped.env },
        directory: joinPaths(context.directory, wrapped.directory ?? '.'),
        isInVenv: context.isInVenv || wrapped.isInVenv === true,
        isDownloaded: context.isDownloaded || wrapped.isDownloaded === true,
      },
    );
  }
  const [program = '', ...args] = command.words;
  const tools = command.isOpaque
    ? undefined
    : findTool(program)?.scripts?.unwrap?.(args, context.catalogue.placeOf(context.directory));
  // The tools that a wrapper starts are the project's own, even if the wrapper is downloaded.
  if (tools) return tools.map((words) => stepOf({ ...command, words }, { ...context, isDownloaded: false }));
  const inner = command.cannotFail ? { ...context, notRun: context.notRun ?? CANNOT_FAIL } : context;
  const launch = launchOf(command.words);
  const nodes =
    byRunner(command, inner) ??
    byReader(command, inner) ??
    byShell(command, inner) ??
    (launch && byLaunch(launch, command, inner));
  return nodes?.length ? nodes : [withoutUnknownWords(step)];
}

export const CANNOT_FAIL = 'its failure is ignored';

export function isInProject(directory: string): boolean {
  return !/^(\/|\.\.(\/|$))|[$~`]/.test(directory);
}

function unreadStep(text: string, notRun: string, context: FollowContext): Step {
  const command = { text, env: {}, words: [], directory: '.', isOpaque: true, needsScript: true, parts: [] };
  return stepOf(command, { ...context, notRun });
}

function followText(text: string, context: FollowContext, args: readonly string[] = []): TaskNode[] {
  const { commands, syntaxError } = parseShell(text, { ...context.ciEnv, ...context.env }, args);
  const task = context.route.at(-1);
  if (syntaxError === undefined) {
    const nodes = commands.flatMap((command) => follow(command, context, true));
    // `files=$(gofmt -l .); [ -z "$files" ]` is one check, and the tool's own verdict stands for the condition.
    const tool = nodes.findIndex((node) => isStep(node) && hasKnownTool(node));
    return nodes.filter(
      (node, index) => tool < 0 || index <= tool || !(isStep(node) && node.needsScript && isCondition(node)),
    );
  }
  const reason = `"${task?.name}" is not valid shell (${syntaxError})`;
  context.catalogue.reportUnread({ file: task?.file ?? '.', reason });
  return [unreadStep(text, 'it could not be parsed', context)];
}

/** Puts in the text of each project file that a CI step sources, since its variables hold for the later commands. */
function withSourced(text: string, { catalogue, directory }: FollowContext): string {
  return text.replaceAll(/^[ \t]*(?:source|\.) +([\w./-]+)[ \t]*$/gm, (line, operand: string) => {
    const file = joinPaths(directory, operand);
    return catalogue.has(file) ? catalogue.read(file) : line;
  });
}

function followLine(task: Task, line: TaskLine, args: readonly string[], from: FollowContext): TaskNode[] {
  const variables = isCiTask(task) ? { ciEnv: { ...from.ciEnv, ...line.env } } : { env: { ...from.env, ...line.env } };
  const context = {
    ...from,
    ...variables,
    directory: line.directory ?? task.directory,
    label: line.name ?? from.label,
  };
  if (line.notRun !== undefined) return [unreadStep(line.text, line.notRun, context)];
  if (task.kind === 'shell') return followText(line.text, context, args);
  if (isCiTask(task)) return followText(withSourced(line.text, context), context);
  // A package manager adds the arguments to the end of the script.
  const isExtended = (task.kind === 'package' || task.kind === 'runner') && args.length > 0;
  return followText(isExtended ? `${line.text} ${shellLine(args)}` : line.text, context);
}

/** `siblings` are the tasks of its file, among which are its prerequisites. */
function run(task: Task, args: readonly string[], from: FollowContext, siblings: readonly Task[] = []): TaskRun[] {
  spend(from);
  // A task that calls itself would never end.
  const { env, ciEnv, label, isInVenv } = from;
  const empty = { task, args, children: [], directory: task.directory, env, ciEnv, label, isInVenv };
  if (from.route.some(({ file, name }) => file === task.file && name === task.name)) return [empty];
  const context = { ...from, route: [...from.route, task] };
  const others = task.kind === 'package' ? from.catalogue.scriptsIn(task.directory) : siblings;
  const runAll = (names: readonly string[]): TaskRun[] =>
    names.flatMap((name) =>
      others.filter((other) => other.name === name).flatMap((other) => run(other, [], context, siblings)),
    );
  const around = (prefix: string): string[] => (task.kind === 'package' ? [prefix + task.name] : []);
  const lines = task.kind === 'runner' && task.lines.length === 0 ? undefined : task.lines;
  const own = lines?.flatMap((line) => followLine(task, line, args, context)) ?? [asOneStep(task, context)];
  const children = [...runAll([...around('pre'), ...(task.prerequisites ?? [])]), ...own, ...runAll(around('post'))];
  return [{ ...empty, children }];
}

/** A runner's task whose commands are not known is the call that runs it. */
function asOneStep({ start: words = [], directory }: Task, context: FollowContext): Step {
  const command = {
    text: shellLine(words),
    env: {},
    words,
    directory: '.',
    isOpaque: false,
    needsScript: false,
    parts: [],
  };
  return stepOf(command, { ...context, directory: context.catalogue.workspaceOf(directory).base });
}

function startIn(catalogue: TaskCatalogue, directory: string): FollowContext {
  const flags = { isInVenv: false, isDownloaded: false, label: undefined, notRun: undefined };
  return { catalogue, directory, env: {}, ciEnv: {}, route: [], budget: { left: MAX_COMMANDS }, ...flags };
}

/** Follows everything that a task would start. `siblings` are the tasks of its file. */
export function followTask(catalogue: TaskCatalogue, task: Task, siblings: readonly Task[] = []): TaskRun[] {
  return run(task, [], startIn(catalogue, task.directory), siblings);
}

/** Follows everything that a command would start in a directory of the project. */
export function followCommand(catalogue: TaskCatalogue, directory: string, words: readonly string[]): TaskNode[] {
  return followText(shellLine(words), startIn(catalogue, directory));
}
