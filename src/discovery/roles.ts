// Says what a task's commands are for, from their names and their order.
import { isFileChore } from '../tasks/chores.ts';
import { hazardOf } from '../tasks/hazards.ts';
import {
  isAuxiliaryName,
  isBuildName,
  isCheckName,
  isGeneratorName,
  mayBeCheckName,
  slotNamedBy,
} from '../tasks/names.ts';
import { isStep, simpleStepsIn, type TaskNode, type TaskRun } from '../tasks/step.ts';
import { isCiTask, isHook, type Task } from '../tasks/task.ts';
import type { Role } from './candidate.ts';
import { holdsCheck, isBuild, isGenerator, isNamedAsCheck, namesCheck, namesOf, workOf } from './evidence.ts';

/** `false` for a task that is not followed, and `undefined` for one in which only known tools and named checks count. */
export function roleOfTask(task: Task): Role | undefined | false {
  const { kind, name } = task;
  if (isCiTask(task)) return undefined;
  if (isHook(task)) return namesCheck(name) ? 'check' : undefined;
  if (/^(build|compile)$/.test(name)) return 'build';
  if (namesCheck(name)) return 'check';
  if (kind === 'tox' && task.isDefault) return /^docs?$/.test(name) ? 'build' : undefined;
  const isOther = isAuxiliaryName(name) || isBuildName(name) || isGeneratorName(name);
  return !isOther && (isCheckName(name) || mayBeCheckName(name)) ? undefined : false;
}

/** Where a step or a task stands in the task that calls it. */
export interface Position {
  readonly parent: TaskRun;
  /** What the parent's unknown commands are for. */
  readonly parentRole: Role | undefined;
  /** What the parent runs after it. */
  readonly later: readonly TaskNode[];
  readonly hasService: boolean;
  readonly readsBuild: (check: TaskNode) => boolean;
}

/** A long label may mention the tests without running them. */
function isNamedByLabel({ label = '' }: TaskNode): boolean {
  return namesCheck(label) && label.split(' ').slice(0, 3).some(isCheckName);
}

/** A job's name speaks for a step if the job only lints, or has no other work. Tests tend to come after set-up. */
function isNamedByJob(child: TaskNode, { task, children }: TaskRun): boolean {
  if (!namesCheck(task.name)) return false;
  const isOnlyWork = children.every(
    (other) => other === child || workOf(other).length === 0 || isFileChore(other) || hazardOf(other) !== undefined,
  );
  return isOnlyWork || (isStep(child) && (slotNamedBy(task.name) ?? 'test') !== 'test');
}

/** In a CI job, a name counts only for its own step, since the others set up a machine that is thrown away. */
function roleInJob(child: TaskNode, { parent, later, hasService, readsBuild }: Position): Role | undefined {
  if (isFileChore(child)) return undefined;
  if (isBuild(child)) return later.some((node) => holdsCheck(node) && readsBuild(node)) ? 'prerequisite' : 'build';
  if (isGenerator(child)) {
    const isCommitted = later.some((node) => simpleStepsIn(node).some(({ words }) => words[0] === 'git'));
    return later.some(holdsCheck) && !isCommitted && !hasService ? 'prerequisite' : undefined;
  }
  const isOtherWork = /^(fix|apply|migrate|seed)\b/i.test(child.label ?? '');
  if (isOtherWork || [...namesOf(child), child.label ?? ''].some(isAuxiliaryName))
    return isNamedAsCheck(child) ? 'check' : undefined;
  const isNamed = isNamedAsCheck(child) || (isStep(child) && holdsCheck(child)) || isNamedByLabel(child);
  return isNamed || isNamedByJob(child, parent) ? 'check' : undefined;
}

/** What a step or a task is for. Without an answer, only its known tools and named checks count. */
export function roleOf(child: TaskNode, position: Position): Role | undefined {
  const { parent, parentRole, later } = position;
  // One call starts many environments or hooks, and each has its own purpose.
  if (!isStep(child) && (child.task.kind === 'tox' || isHook(child.task))) return roleOfTask(child.task) || undefined;
  if (parentRole === 'build' || parentRole === 'prerequisite') return parentRole;
  if (parentRole === undefined) return roleInJob(child, position);
  // The name `prelint` says when a script runs, and not that it lints.
  const isPreScript = !isStep(child) && child.task.name === `pre${parent.task.name}`;
  if (isPreScript ? child.children.some(holdsCheck) : holdsCheck(child)) return 'check';
  if (isBuild(child)) return later.some(holdsCheck) ? 'prerequisite' : 'build';
  // The rest of a task that must not run may serve what is left out, and a line of a real program the next line.
  const spoils = (other: TaskNode): boolean =>
    (!holdsCheck(other) && hazardOf(other) !== undefined) ||
    (parent.task.kind === 'shell' && isStep(other) && other.isOpaque);
  if (!isGenerator(child) && parent.children.some((other) => other !== child && spoils(other))) return undefined;
  return later.some(holdsCheck) ? 'prerequisite' : 'check';
}
