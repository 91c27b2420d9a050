import { DISK } from '../lib/fs/file-source.ts';
import { oneLine } from '../lib/text.ts';
import { TaskCatalogue } from '../tasks/catalogue.ts';
import { isChore, isFileChore } from '../tasks/chores.ts';
import { followTask } from '../tasks/follow.ts';
import { hazardOf } from '../tasks/hazards.ts';
import { commandOf, keyOf, type Step, stepsIn } from '../tasks/step.ts';
import { usesIn } from '../tasks/tool-uses.ts';
import { toolOf } from '../tools/registry.ts';
import type { ChosenCheck } from './outline.ts';
import { followCheck } from './tasks-of-check.ts';

/** Describes each of these test checks whose package's `test` script also runs something that no check does. */
export function describeScriptDrift(
  tests: readonly ChosenCheck[],
  all: readonly ChosenCheck[],
  root: string,
  files: readonly string[],
): string[] {
  const catalogue = new TaskCatalogue({ root, files, source: DISK });
  const run = new Set(all.flatMap((check) => followCheck(check, catalogue).flatMap(stepsIn).map(keyOf)));
  const tools = all.flatMap(({ choice }) => (choice.kind === 'adapter' ? toolOf(choice.adapter) : []));
  const isCovered = (step: Step): boolean => {
    const programs = usesIn(step).map(({ adapter }) => adapter?.name ?? step.words[0]);
    const isRun = (program: string | undefined): boolean =>
      tools.some(({ name }) => name === program) ||
      all.some(({ choice }) => choice.kind === 'custom' && choice.entry.command === program);
    const isBuiltIn = tools.some(({ scripts }) => scripts?.alsoRuns?.includes(commandOf(step)));
    return run.has(keyOf(step)) || isBuiltIn || (programs.length > 0 && programs.every(isRun));
  };
  return tests.flatMap(({ name, directory }) => {
    const script = catalogue.scriptsIn(directory).filter((task) => task.name === 'test');
    const steps = script.flatMap((task) => followTask(catalogue, task)).flatMap(stepsIn);
    const lost = steps.find(
      (step) => !isChore(step) && !isFileChore(step) && hazardOf(step) === undefined && !isCovered(step),
    );
    if (!lost) return [];
    return `The "test" script and the check ${name} have drifted apart: no check runs "${oneLine(commandOf(lost))}". "checkride init" adds it.`;
  });
}
