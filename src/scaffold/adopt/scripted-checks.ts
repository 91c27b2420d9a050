import type { CheckEntry } from '../../config/schema.ts';
import { shellLine } from '../../lib/text.ts';
import { SLOT_NAMES, type SlotName } from '../../model/slots.ts';
import type { Step } from '../../project/scripts/steps.ts';
import type { Package, Workspace } from '../../project/workspace.ts';
import { entryOf, mergeUses, nameBeside } from './entries.ts';
import { type ScriptedTest, scriptedTest } from './scripted-tests.ts';
import { isFixing, scriptUsageOf, toolStepsOf, type ToolUse, usesIn } from './tool-uses.ts';

export interface ScriptedCheck {
  /** The directory that the check runs in, relative to the top of the workspace. */
  readonly directory: string;
  readonly name: string;
  readonly slot: SlotName;
  readonly entry: CheckEntry;
  readonly script: string;
}

export interface ScriptChecks {
  readonly checks: readonly ScriptedCheck[];
  /** The commands in lint, test and similar scripts that no check will run. */
  readonly notRun: readonly { readonly command: string; readonly script: string }[];
}

/** Whether a tool that does a slot's whole job is detected in a directory of the workspace. */
type HasOwnTool = (slot: SlotName, directory: string) => boolean;

const CHECKING_SCRIPT =
  /lint|type|tsc|check|format|fmt|prettier|biome|style|spell|knip|dead|unused|deps|valid|verify|^(ci|test)$/i;
const NON_CHECKING_SCRIPT =
  /watch|staged|changed|commit|debug|report|inspect|typedoc|gen\b|generate|build|release|publish|update|init|^(pre|post)(?!t[ti])/i;
const FIXING_SCRIPT = /fix|write/i;
/** Commands that check nothing. */
const CHORES = /^(echo|exit|true|rm|rimraf|mkdir|cp|checkride)$/;

const scriptOf = ({ via }: Step): string => via[0] ?? '';
const commandOf = ({ directory, words }: Step): string => JSON.stringify([directory, words]);

function stepsOfScripts(workspace: Workspace, owner: Package, isWanted: (name: string) => boolean): Step[] {
  const names = Object.keys(owner.manifest.scripts).filter(isWanted);
  return names.toSorted((a, b) => a.length - b.length).flatMap((name) => toolStepsOf(workspace, owner, name));
}

const checkingSteps = (workspace: Workspace, owner: Package): Step[] =>
  stepsOfScripts(workspace, owner, (name) => CHECKING_SCRIPT.test(name) && !NON_CHECKING_SCRIPT.test(name));

/** The tools that scripts run, by kind of script. The first kind is the best evidence of how a slot is checked. */
interface UsesByScriptKind {
  readonly checkOnly: ToolUse[];
  readonly checkOrFix: ToolUse[];
  readonly build: ToolUse[];
}

function usesByScriptKind(workspace: Workspace, owners: readonly Package[]): UsesByScriptKind {
  const checking = owners.flatMap((owner) => checkingSteps(workspace, owner)).flatMap(usesIn);
  const building = owners.flatMap((owner) =>
    stepsOfScripts(workspace, owner, (name) => /^(build|compile)$/.test(name)),
  );
  const fixing = new Set(checking.filter(isFixing).map(({ step }) => scriptOf(step)));
  const fixes = ({ step }: ToolUse): boolean => fixing.has(scriptOf(step)) || FIXING_SCRIPT.test(scriptOf(step));
  return { checkOnly: checking.filter((use) => !fixes(use)), checkOrFix: checking, build: building.flatMap(usesIn) };
}

function mergedInto(uses: readonly ToolUse[], next: ToolUse): ToolUse[] | undefined {
  const merged = uses.map((use) => mergeUses(use, next));
  const index = merged.findIndex(Boolean);
  return index < 0 ? undefined : uses.map((use, at) => (at === index && merged[at]) || use);
}

/**
 * Chooses which uses of a slot become checks. The script with the most uses leads, and another script's use of the same
 * tool is merged in if one command can cover both. Otherwise it is left out, because it may not pass yet, like
 * `lint:strict`.
 */
function chooseUses(uses: readonly ToolUse[]): { selected: ToolUse[]; notRun: Step[] } {
  const scripts = [...Map.groupBy(uses, ({ step }) => scriptOf(step)).values()];
  const [lead = [], ...others] = scripts.toSorted((a, b) => b.length - a.length);
  let selected: ToolUse[] = [];
  const notRun: Step[] = [];
  for (const next of [...lead, ...others.flat()]) {
    const standsAlone = lead.includes(next) || selected.every(({ step }) => step.words[0] !== next.step.words[0]);
    const joined = mergedInto(selected, next) ?? (standsAlone ? [...selected, next] : undefined);
    if (joined) selected = joined;
    else notRun.push(next.step);
  }
  return { selected, notRun };
}

/** Adds a number to a check's name if that is taken. */
function claimName(wanted: string, directory: string, taken: Set<string>, count: number = 1): string {
  const name = count === 1 ? wanted : `${wanted}-${count}`;
  if (taken.has(`${directory}/${name}`)) return claimName(wanted, directory, taken, count + 1);
  taken.add(`${directory}/${name}`);
  return name;
}

/** Picks the use that fills the slot. The others become checks of other names. */
function mainUse(uses: readonly ToolUse[], hasOwnTool: HasOwnTool): ToolUse | undefined {
  const whole = uses.filter((use) => use.adapter && !scriptUsageOf(use)?.isPartial?.(use.args));
  return (
    whole.find(({ adapter }) => !adapter?.secondary) ??
    uses.find(({ fillsSlot }) => fillsSlot) ??
    whole.find(({ slot, step }) => !hasOwnTool(slot, step.directory))
  );
}

function checksFor(
  slot: SlotName,
  uses: readonly ToolUse[],
  main: ToolUse | undefined,
  taken: Set<string>,
): ScriptedCheck[] {
  return uses.map((use) => {
    const { directory, words } = use.step;
    const name =
      use === main ? slot : claimName(use.adapter ? nameBeside(use.adapter) : (words[0] ?? ''), directory, taken);
    return { directory, name, slot, entry: entryOf(use), script: scriptOf(use.step) };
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
export function readScripts(workspace: Workspace, hasOwnTool: HasOwnTool): ScriptChecks {
  const tests = testsOf(workspace);
  const tested = new Set(tests.flatMap(({ steps }) => steps.map(commandOf)));
  const top = usesByScriptKind(workspace, [workspace.top]);
  const members = usesByScriptKind(workspace, workspace.members);
  const tiers = [top.checkOnly, top.checkOrFix, members.checkOnly, members.checkOrFix, top.build, members.build];
  const chosen = SLOT_NAMES.filter((slot) => slot !== 'test').flatMap((slot) => {
    const isWanted = (use: ToolUse): boolean =>
      use.slot === slot && (use.adapter !== undefined || !tested.has(commandOf(use.step)));
    const uses = tiers.map((tier) => tier.filter(isWanted)).find((tier) => tier.length > 0) ?? [];
    return [...Map.groupBy(uses, ({ step }) => step.directory).values()].map((here) => ({ slot, ...chooseUses(here) }));
  });
  const unknown = checkingSteps(workspace, workspace.top).filter(
    (step) => usesIn(step).length === 0 && !CHORES.test(step.words[0] ?? 'true'),
  );
  const selectedUses = chosen.flatMap(({ selected }) => selected);
  const isRunByTool = ({ directory, words }: Step): boolean =>
    selectedUses.some(
      (use) => use.step.directory === directory && scriptUsageOf(use)?.alsoRuns?.includes(words.join(' ')),
    );
  const notRun = [...unknown, ...chosen.flatMap((choice) => choice.notRun)].filter(
    (step) => !tested.has(commandOf(step)) && !isRunByTool(step) && !FIXING_SCRIPT.test(scriptOf(step)),
  );
  const taken = new Set<string>();
  return {
    checks: [
      ...chosen.flatMap(({ slot, selected }) => checksFor(slot, selected, mainUse(selected, hasOwnTool), taken)),
      ...tests.map(({ directory, entry, script }) => ({
        directory,
        name: 'test',
        slot: 'test' as const,
        entry,
        script,
      })),
    ],
    notRun: [...Map.groupBy(notRun, ({ words }) => shellLine(words).replaceAll('\0', '$…'))].map(
      ([command, [first]]) => ({
        command,
        script: first ? scriptOf(first) : '',
      }),
    ),
  };
}
