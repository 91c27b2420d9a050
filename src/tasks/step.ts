import { shellLine } from '../lib/text.ts';
import type { ShellCommand } from './shell.ts';
import { isHook, type Task } from './task.ts';

const LISTING = /^git ls-files -z .*? \| (?=\(IFS=)/;

/** One start of a program, once every task that calls another is followed. Its `directory` is from the project root. */
export interface Step extends Omit<ShellCommand, 'parts'> {
  /** The tasks that lead to it, the outermost first. */
  readonly route: readonly Task[];
  /** The name of the workflow step that leads to it. */
  readonly label: string | undefined;
  /** The variables that CI sets for it. */
  readonly ciEnv: Readonly<Record<string, string>>;
  readonly isInVenv: boolean;
  readonly isDownloaded: boolean;
  /** Why its file keeps it from being a check. */
  readonly notRun: string | undefined;
  /** The steps inside an opaque one. */
  readonly parts: readonly Step[];
}

/** One run of a task. */
export interface TaskRun extends Pick<Step, 'directory' | 'env' | 'ciEnv' | 'label' | 'isInVenv'> {
  readonly task: Task;
  readonly args: readonly string[];
  readonly children: readonly TaskNode[];
  /** For a shell script: the command that starts it. */
  readonly call?: Step;
}

export type TaskNode = Step | TaskRun;

export function isStep(node: TaskNode): node is Step {
  return !('task' in node);
}

export function stepsIn(node: TaskNode): Step[] {
  return isStep(node) ? [node] : node.children.flatMap(stepsIn);
}

/** A step, or else the steps inside it. */
export function simpleStepsIn(node: TaskNode): Step[] {
  return stepsIn(node).flatMap((step) => (step.parts.length > 0 ? step.parts : step));
}

export function tasksIn(node: TaskNode): Task[] {
  return isStep(node) ? node.parts.flatMap(({ route }) => route) : [node.task, ...node.children.flatMap(tasksIn)];
}

export function commandOf({ words, text, isOpaque }: Step): string {
  return isOpaque ? text : shellLine(words);
}

/** Two steps with one key do the same work. */
export function keyOf(step: Step): string {
  const task = step.route.at(-1);
  // The globs that list a hook's files are inferred from today's files, so the hook's name stands for them.
  const command = task && isHook(task) ? commandOf(step).replace(LISTING, () => `${task.name}: `) : commandOf(step);
  return step.directory === '.' ? command : `${step.directory}: ${command}`;
}
