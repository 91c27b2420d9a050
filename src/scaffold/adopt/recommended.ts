import { ADDABLE_BLOCKS } from '../../../generators/blocks/addable.ts';
import { FRAMEWORK_FACTS } from '../../../generators/blocks/ts/frameworks.ts';
import { ADOPTED, FRAMEWORKS, type Starter } from '../../../generators/model.ts';
import type { Repository } from '../../discovery/projects.ts';
import { valueAt } from '../../lib/unknown.ts';
import type { SlotName } from '../../model/slots.ts';
import { readPackageJson } from '../../project/package-json.ts';
import type { AdoptionState } from './state.ts';

/** The slots that a new project fills. */
const RECOMMENDED_SLOTS: readonly SlotName[] = [
  'types',
  'format',
  'lint',
  'struct',
  'dead',
  'test',
  'docs',
  'links',
  'spell',
];

/** Lists the recommended slots that have no check, and that the user has not turned off. */
export function emptySlots({ answers, config, setup }: AdoptionState): SlotName[] {
  if (answers.shape !== ADOPTED || setup.hasTargets || setup.targets.length === 0) return [];
  const isEmpty = (slot: SlotName): boolean =>
    valueAt(config, 'checks', slot) === undefined &&
    !setup.checks.some((check) => check.slot === slot) &&
    !setup.optIn.some((found) => found.slot === slot);
  const isOffered = (slot: SlotName): boolean =>
    ADDABLE_BLOCKS.some((block) => block.slot === slot && (block.langs?.includes(answers.lang) ?? true));
  return RECOMMENDED_SLOTS.filter((slot) => isEmpty(slot) && isOffered(slot));
}

export function emptySlotNotes(slots: readonly SlotName[]): string[] {
  return slots.length === 0
    ? []
    : [`No tool fills ${slots.join(', ')}. "init --add recommended" sets one up for each.`];
}

/** Finds the framework of the package at the root. */
export function starterIn({ root, files }: Repository): Starter | undefined {
  const dependencies = readPackageJson(root)?.dependencies ?? {};
  const framework = FRAMEWORKS.find((name) => FRAMEWORK_FACTS[name].package in dependencies);
  if (framework === undefined) return undefined;
  return {
    framework,
    page: files.find((file) => FRAMEWORK_FACTS[framework].page.test(file)),
    viteConfig: files.find((file) => /^vite\.config\.m?[jt]s$/.test(file)),
  };
}
