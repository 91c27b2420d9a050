// Tells from names and words which of a task's commands are checks.
import path from 'node:path';

import type { SlotName } from '../model/slots.ts';
import { isChore, isFileChore, isFilter } from '../tasks/chores.ts';
import { NEEDS_BROWSER, requirementOf } from '../tasks/hazards.ts';
import { isAuxiliaryName, isBuildName, isCheckName, isGeneratorName, slotNamedBy } from '../tasks/names.ts';
import { isStep, simpleStepsIn, type Step, stepsIn, type TaskNode, type TaskRun } from '../tasks/step.ts';
import { usesIn } from '../tasks/tool-uses.ts';

const TEST_RUNNER = /^(mocha|ava|tap|tape|uvu|jasmine|c8|nyc|bats|ginkgo|nose2|behave)$|^node .*--test\b|^coverage run/;

export const workOf = (node: TaskNode): Step[] => stepsIn(node).filter((step) => !isChore(step));

/** The words that name a command's work: its program and the operands that directly follow, less their directories. */
function namesIn({ words }: Step): string[] {
  const isInterpreter = /^(node|tsx|ts-node|bun|deno|python[\d.]*|bash|sh|go|cargo|pnpm|npm|yarn)$/.test(
    words[0] ?? '',
  );
  const operands = words.filter((word) => !/^-|\s/.test(word));
  return operands.slice(0, isInterpreter ? 3 : 2).map((word) => path.posix.basename(word));
}

/** What a node is called, the most telling name first. */
export function namesOf(node: TaskNode): string[] {
  if (!isStep(node)) return [node.task.name];
  return simpleStepsIn(node)
    .filter((step) => !isChore(step) && !isFilter(step) && !isFileChore(step))
    .flatMap((step) =>
      TEST_RUNNER.test(step.words[0] ?? '') || TEST_RUNNER.test(step.words.join(' ')) ? ['test'] : namesIn(step),
    );
}

export const isBuild = (node: TaskNode): boolean => namesOf(node).some(isBuildName) && !isNamedAsCheck(node);
export const isGenerator = (node: TaskNode): boolean => namesOf(node).some(isGeneratorName) && !isNamedAsCheck(node);

/** `build:test` builds what the tests need, while `test:build` tests the build. */
export function namesCheck(name: string): boolean {
  const [first = ''] = name.split(/[^a-z]+/i);
  return isCheckName(name) && !isAuxiliaryName(name) && !isBuildName(first) && !isGeneratorName(first);
}

/** Whether the step holds the coverage of an earlier run to a floor. */
export function isCoverageFloor(node: TaskNode): boolean {
  return isStep(node) && /^(coverage report|(nyc|c8) check-coverage)/.test(node.words.join(' '));
}

export function isNamedAsCheck(node: TaskNode): boolean {
  const names = namesOf(node);
  if (isCoverageFloor(node)) return true;
  if (isStep(node) && (names.slice(0, 2).some(isBuildName) || names.some(isAuxiliaryName))) return false;
  return names.some(namesCheck) || (isStep(node) && requirementOf(node) === NEEDS_BROWSER);
}

/** Whether a node is a check or leads to one, whatever calls it. */
export function holdsCheck(node: TaskNode): boolean {
  if (isStep(node)) return !isChore(node) && (usesIn(node).length > 0 || isNamedAsCheck(node));
  return isNamedAsCheck(node) || (!isBuild(node) && !isGenerator(node) && node.children.some(holdsCheck));
}

/** The slot that a check which runs as written belongs in, by the nearest name that tells. */
export function slotOf(node: TaskNode): SlotName | undefined {
  const route = (stepsIn(node)[0]?.route ?? []).map(({ name }) => name).toReversed();
  const names = [...namesOf(node), node.label ?? '', ...route];
  return requirementOf(node) === NEEDS_BROWSER ? 'test' : names.map(slotNamedBy).find(Boolean);
}

export function canStart({ task }: TaskRun): boolean {
  return task.kind === 'package' || task.start !== undefined;
}
