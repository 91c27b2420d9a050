import type { CheckEntry } from '../../config/schema.ts';
import { shellLine } from '../../lib/text.ts';
import { SLOT_NAMES, type SlotName } from '../../model/slots.ts';
import { type Step, stepsOf } from '../../project/scripts/steps.ts';
import type { Package, Workspace } from '../../project/workspace.ts';
import { customEntryOf, mergeUses, slotEntryOf } from './entries.ts';
import { type ScriptedTest, scriptedTest } from './scripted-tests.ts';
import { isFixing, scriptUsageOf, type Use, usesIn } from './uses.ts';

export interface ScriptedCheck {
  /** The directory that the check runs in, relative to the top of the workspace. */
  readonly directory: string;
  /** A slot, or a custom check's name. */
  readonly name: string;
  readonly entry: CheckEntry;
  readonly script: string;
}

export interface Scripted {
  readonly checks: readonly ScriptedCheck[];
  /** The commands in lint, test and similar scripts that no check will run. */
  readonly left: readonly { readonly command: string; readonly script: string }[];
}

/** Whether a tool that does a slot's whole job is detected in a directory of the workspace. */
type HasOwnTool = (slot: SlotName, directory: string) => boolean;

const CHECKS =
  /lint|type|tsc|check|format|fmt|prettier|biome|style|spell|knip|dead|unused|deps|valid|verify|^(ci|test)$/i;
const DOES_MORE =
  /watch|staged|changed|commit|debug|report|inspect|typedoc|gen\b|generate|build|release|publish|update|init|^(pre|post)(?!t[ti])/i;
const FIXES = /fix|write/i;
/** Commands that check nothing. */
const CHORES = /^(echo|exit|true|rm|rimraf|mkdir|cp|checkride)$/;

const scriptOf = ({ via }: Step): string => via[0] ?? '';
const commandOf = ({ directory, words }: Step): string => JSON.stringify([directory, words]);

function stepsOfScripts(workspace: Workspace, owner: Package, isWanted: (name: string) => boolean): Step[] {
  const names = Object.keys(owner.manifest.scripts).filter(isWanted);
  return names.toSorted((a, b) => a.length - b.length).flatMap((name) => stepsOf(workspace, owner, name));
}

const checkingSteps = (workspace: Workspace, owner: Package): Step[] =>
  stepsOfScripts(workspace, owner, (name) => CHECKS.test(name) && !DOES_MORE.test(name));

/**
 * Groups the tools that scripts run, with the best evidence first: scripts that only check, then also those that fix,
 * then builds.
 */
function tiersOf(workspace: Workspace, owners: readonly Package[]): Use[][] {
  const checking = owners.flatMap((owner) => checkingSteps(workspace, owner)).flatMap(usesIn);
  const building = owners.flatMap((owner) =>
    stepsOfScripts(workspace, owner, (name) => /^(build|compile)$/.test(name)),
  );
  const fixing = new Set(checking.filter(isFixing).map(({ step }) => scriptOf(step)));
  const fixes = ({ step }: Use): boolean => fixing.has(scriptOf(step)) || FIXES.test(scriptOf(step));
  return [checking.filter((use) => !fixes(use)), checking, building.flatMap(usesIn)];
}

function mergedInto(uses: readonly Use[], next: Use): Use[] | undefined {
  const merged = uses.map((use) => mergeUses(use, next));
  const index = merged.findIndex(Boolean);
  return index < 0 ? undefined : uses.map((use, at) => (at === index && merged[at]) || use);
}

/**
 * Chooses which uses of a slot become checks. The script with the most uses leads, and another script's use of the same
 * tool is merged in if one command can cover both. Otherwise it is left out, because it may not pass yet, like
 * `lint:strict`.
 */
function leading(uses: readonly Use[]): { kept: Use[]; left: Step[] } {
  const scripts = [...Map.groupBy(uses, ({ step }) => scriptOf(step)).values()];
  const [lead = [], ...others] = scripts.toSorted((a, b) => b.length - a.length);
  let kept: Use[] = [];
  const left: Step[] = [];
  for (const next of [...lead, ...others.flat()]) {
    const standsAlone = lead.includes(next) || kept.every(({ step }) => step.words[0] !== next.step.words[0]);
    const joined = mergedInto(kept, next) ?? (standsAlone ? [...kept, next] : undefined);
    if (joined) kept = joined;
    else left.push(next.step);
  }
  return { kept, left };
}

/** Names a custom check after its tool, and adds a number if that name is taken. */
function claimName(bin: string, directory: string, taken: Set<string>, count: number = 1): string {
  const name = count === 1 ? bin : `${bin}-${count}`;
  if (taken.has(`${directory}/${name}`)) return claimName(bin, directory, taken, count + 1);
  taken.add(`${directory}/${name}`);
  return name;
}

/** Picks the use that fills the slot. The others become custom checks. */
function mainUse(uses: readonly Use[], hasOwnTool: HasOwnTool): Use | undefined {
  const whole = uses.filter((use) => use.adapter && !scriptUsageOf(use)?.isPartial?.(use.args));
  return (
    whole.find(({ adapter }) => !adapter?.secondary) ??
    uses.find(({ fillsSlot }) => fillsSlot) ??
    whole.find(({ slot, step }) => !hasOwnTool(slot, step.directory))
  );
}

function checksFor(slot: SlotName, uses: readonly Use[], main: Use | undefined, taken: Set<string>): ScriptedCheck[] {
  return uses.map((use) => {
    const { directory, words } = use.step;
    const name = use === main ? slot : claimName(words[0] ?? '', directory, taken);
    const entry = use === main && use.adapter ? slotEntryOf(use) : customEntryOf(use, name);
    return { directory, name, entry, script: scriptOf(use.step) };
  });
}

function testsOf(workspace: Workspace): (ScriptedTest & { directory: string })[] {
  const testOf = (owner: Package): (ScriptedTest & { directory: string })[] => {
    const test = scriptedTest(workspace, owner);
    return test ? [{ ...test, directory: owner.directory }] : [];
  };
  const atTop = testOf(workspace.top);
  return atTop.length > 0 ? atTop : workspace.members.flatMap(testOf);
}

/**
 * Turns a workspace's scripts into checks. The top package's scripts come first, and the members' scripts fill the
 * slots that are left.
 */
export function readScripts(workspace: Workspace, hasOwnTool: HasOwnTool): Scripted {
  const tests = testsOf(workspace);
  const tested = new Set(tests.flatMap(({ steps }) => steps.map(commandOf)));
  const [top, members] = [tiersOf(workspace, [workspace.top]), tiersOf(workspace, workspace.members)];
  const tiers = [top[0], top[1], members[0], members[1], top[2], members[2]];
  const chosen = SLOT_NAMES.filter((slot) => slot !== 'test').flatMap((slot) => {
    const isWanted = (use: Use): boolean =>
      use.slot === slot && (use.adapter !== undefined || !tested.has(commandOf(use.step)));
    const uses = tiers.map((tier = []) => tier.filter(isWanted)).find((tier) => tier.length > 0) ?? [];
    return [...Map.groupBy(uses, ({ step }) => step.directory).values()].map((here) => ({ slot, ...leading(here) }));
  });
  const unknown = checkingSteps(workspace, workspace.top).filter(
    (step) => usesIn(step).length === 0 && !CHORES.test(step.words[0] ?? 'true'),
  );
  const left = [...unknown, ...chosen.flatMap((choice) => choice.left)].filter(
    (step) => !tested.has(commandOf(step)) && !FIXES.test(scriptOf(step)),
  );
  const taken = new Set<string>();
  return {
    checks: [
      ...chosen.flatMap(({ slot, kept }) => checksFor(slot, kept, mainUse(kept, hasOwnTool), taken)),
      ...tests.map(({ directory, entry, script }) => ({ directory, name: 'test', entry, script })),
    ],
    left: [...Map.groupBy(left, ({ words }) => shellLine(words).replaceAll('\0', '$…'))].map(([command, [first]]) => ({
      command,
      script: first ? scriptOf(first) : '',
    })),
  };
}
