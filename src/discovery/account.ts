// Decides for each command that a task leads to: a known tool, a check that runs as written, or set aside.
import type { SlotName } from '../model/slots.ts';
import type { TaskCatalogue } from '../tasks/catalogue.ts';
import { isChore, isFileChore } from '../tasks/chores.ts';
import { isInProject } from '../tasks/follow.ts';
import { hazardOf, MIGRATES, NEEDS_SERVICE, requirementOf, REWRITES } from '../tasks/hazards.ts';
import { isFixName } from '../tasks/names.ts';
import { isStep, simpleStepsIn, type Step, type TaskNode, type TaskRun } from '../tasks/step.ts';
import { isCiTask, isHook } from '../tasks/task.ts';
import { emittingUseIn, type ToolUse, usesIn } from '../tasks/tool-uses.ts';
import type { Candidate, Invoker, Role, SetAside } from './candidate.ts';
import {
  canStart,
  holdsCheck,
  isBuild,
  isCoverageFloor,
  isGenerator,
  isNamedAsCheck,
  namesCheck,
  slotOf,
  workOf,
} from './evidence.ts';

export interface Accounts {
  readonly candidates: Candidate[];
  readonly setAside: SetAside[];
}

export interface AccountingRules {
  readonly catalogue: TaskCatalogue;
  /** Whether the tool keeps a check of its own, and so must not also run inside a script that runs as written. */
  keepsOwnCheck(use: ToolUse): boolean;
  /** Whether a check reads the output of a build that CI happens to run before it. */
  readsBuild(check: TaskNode): boolean;
}

interface Walk extends AccountingRules, Accounts {
  /** What the unknown commands here are for. They are set aside if that is not known. */
  readonly role: Role | undefined;
  readonly needs: readonly Candidate[];
  /** Something before this point starts or fills a service. */
  readonly hasService: boolean;
}

export const NOT_NAMED = 'it is not named as a check';

function add(
  walk: Walk,
  invoker: Invoker,
  role: Role,
  slot: SlotName | undefined,
  nodes: readonly TaskNode[],
): Candidate {
  const steps = nodes.flatMap(workOf);
  const mayUseService = role !== 'build' && (slot === 'test' || (slot === undefined && role === 'check'));
  const candidate = {
    invoker,
    role,
    slot,
    directory: nodes[0]?.directory ?? '.',
    steps,
    requirement:
      nodes.map(requirementOf).find(Boolean) ?? (walk.hasService && mayUseService ? NEEDS_SERVICE : undefined),
    isSelfContained: !walk.hasService && steps.some(({ route }) => route.some(isCiTask)),
    needs: walk.needs,
  };
  walk.candidates.push(candidate);
  return candidate;
}

function setAside(walk: Walk, node: TaskNode, reason: string): void {
  walk.setAside.push(...workOf(node).map((step) => ({ step, reason })));
}

function roleOfTool(step: Step, { role }: Walk): Role {
  if (role === 'build' || role === 'prerequisite') return 'fallback';
  const fixes = hazardOf(step) === REWRITES || step.route.some(({ name }) => isFixName(name));
  return fixes && !step.route.some((task) => isHook(task) || isCiTask(task)) ? 'fallback' : 'check';
}

/** A tool's flags that fix or watch are dropped, so only its file or its directory can rule it out. */
function toolsIn(node: TaskNode): ToolUse[] {
  const uses = isStep(node) && isInProject(node.directory) && node.notRun === undefined ? usesIn(node) : [];
  // A linter whose failure is ignored passes once its findings are grandfathered, but failing tests never do.
  return uses.filter(({ step, adapter }) => !step.cannotFail || adapter?.baseline);
}

function takeTools(step: Step, walk: Walk): void {
  const role = roleOfTool(step, walk);
  for (const use of toolsIn(step)) {
    // A generator may format what it wrote, which says nothing about how the project is checked.
    const isIncidental =
      role === 'fallback' && walk.role !== 'check' && walk.role !== undefined && use.slot !== 'types';
    if (!isIncidental) add(walk, { by: 'tool', use }, role, use.slot, [step]);
  }
}

const isUnknown = (node: TaskNode): node is Step => isStep(node) && !isChore(node) && usesIn(node).length === 0;

/** Whether a task is best run by its name, which follows later edits. Otherwise its commands are taken one by one. */
function runsWhole(run: TaskRun, walk: Walk): boolean {
  if (
    !canStart(run) ||
    walk.role === undefined ||
    hazardOf(run) !== undefined ||
    workOf(run).every(({ cannotFail }) => cannotFail)
  )
    return false;
  const [only, another] = run.children.filter((child) => workOf(child).length > 0);
  // `"pretest": "npm run build"` needs the build.
  if (walk.role !== 'check') return walk.role === 'build' || another !== undefined || !only || isStep(only);
  const unknown = run.children.filter(isUnknown).filter((step) => !isFileChore(step));
  if (unknown.some(({ needsScript }) => needsScript)) return true;
  const lastTool = run.children.findLastIndex((child) => workOf(child).some((step) => usesIn(step).length > 0));
  const hasOwnCheck = workOf(run).some((step) => usesIn(step).some((use) => walk.keepsOwnCheck(use)));
  return !hasOwnCheck && unknown.some((step) => run.children.indexOf(step) > lastTool);
}

/** Returns the candidates that later checks must wait for. */
function takeRun(run: TaskRun, walk: Walk): Candidate[] {
  const { role } = walk;
  // A generator that no check needs may write files that are committed, and so may all that it calls.
  if (role === undefined && isGenerator(run) && !isCiTask(run.task)) {
    setAside(walk, run, NOT_NAMED);
    return [];
  }
  if (role === undefined || !runsWhole(run, walk)) return takeChildren(run, walk);
  const slot = role === 'check' ? slotOf(run) : role === 'build' || isBuild(run) ? 'build' : undefined;
  if (role !== 'check') for (const step of workOf(run)) takeTools(step, { ...walk, needs: [] });
  const candidate = add(walk, { by: 'task', run }, role, slot, [run]);
  return role === 'prerequisite' ? [candidate] : [];
}

function takeCommands(steps: readonly Step[], role: Role, walk: Walk): Candidate[] {
  const last = steps.findLast((step) => !isFileChore(step));
  if (!last) return [];
  const slot =
    role === 'check' ? steps.map(slotOf).findLast(Boolean) : role === 'build' || isBuild(last) ? 'build' : undefined;
  const candidate = add(walk, { by: 'commands', steps }, role, slot, steps);
  return role === 'prerequisite' ? [candidate] : [];
}

/** In a CI job, a name counts only for its own step, since the others set up a machine that is thrown away. */
function roleInJob(child: TaskNode, run: TaskRun, later: readonly TaskNode[], walk: Walk): Role | undefined {
  if (isFileChore(child)) return undefined;
  if (isBuild(child)) return later.some((node) => holdsCheck(node) && walk.readsBuild(node)) ? 'prerequisite' : 'build';
  if (isGenerator(child)) {
    const isCommitted = later.some((node) => simpleStepsIn(node).some(({ words }) => words[0] === 'git'));
    return later.some(holdsCheck) && !isCommitted && !walk.hasService ? 'prerequisite' : undefined;
  }
  const isOnlyWork = run.children.every(
    (other) => other === child || isFileChore(other) || hazardOf(other) !== undefined,
  );
  const isNamed =
    isNamedAsCheck(child) ||
    (isStep(child) && holdsCheck(child)) ||
    namesCheck(child.label ?? '') ||
    (isOnlyWork && namesCheck(run.task.name));
  return isNamed ? 'check' : undefined;
}

function roleOf(child: TaskNode, run: TaskRun, later: readonly TaskNode[], walk: Walk): Role | undefined {
  if (walk.role === 'build' || walk.role === 'prerequisite') return walk.role;
  if (walk.role === undefined) return roleInJob(child, run, later, walk);
  if (holdsCheck(child)) return 'check';
  return later.some(holdsCheck) ? 'prerequisite' : 'check';
}

/** A test runner stays with a coverage floor that follows it, which reads the report where the runner writes it. */
function feedsNext(step: Step, later: readonly TaskNode[]): boolean {
  const next = later.find((node) => !isStep(node) || !isChore(node));
  return next !== undefined && isCoverageFloor(next) && usesIn(step).every(({ slot }) => slot === 'test');
}

/** Takes a known tool. A compiler that emits is also a prerequisite of the tests after it, which may run its output. */
function takeKnown(step: Step, later: readonly TaskNode[], walk: Walk): Candidate[] {
  takeTools(step, walk);
  const use = emittingUseIn(step, walk.catalogue.placeOf(step.directory));
  const precedesTests = later.some((node) =>
    workOf(node).some((each) => (usesIn(each)[0]?.slot ?? slotOf(each)) === 'test'),
  );
  const role = walk.role === 'build' ? 'build' : 'prerequisite';
  const isWanted = role === 'build' || walk.role === 'prerequisite' || (walk.role === 'check' && precedesTests);
  if (!use || !isWanted) return [];
  const candidate = add(walk, use.adapter ? { by: 'tool', use } : { by: 'commands', steps: [step] }, role, 'build', [
    step,
  ]);
  return role === 'prerequisite' ? [candidate] : [];
}

/** Why an unknown command cannot be a check. `followsTests` says that the command before it joins it in one. */
function whyNotAlone(step: Step, role: Role | undefined, followsTests: boolean): string | undefined {
  const [program = ''] = step.words;
  if (/^(docker|podman|curl|wget)/.test(program) && step.route.every(isCiTask))
    return "it works with CI's own services";
  if (role === undefined) return hazardOf(step) ?? (isFileChore(step) ? 'it only moves or removes files' : NOT_NAMED);
  if (step.needsScript) return hazardOf(step) ?? 'it uses a value that only its own script or job has';
  return (
    hazardOf(step) ??
    (isCoverageFloor(step) && !followsTests ? 'it reads a report that another step writes' : undefined)
  );
}

function takeChildren(run: TaskRun, outer: Walk): Candidate[] {
  const made: Candidate[] = [];
  let hasService = outer.hasService || run.task.hasServices === true;
  // Unknown commands that follow each other become one check.
  let pending: { steps: Step[]; role: Role } | undefined;
  const walkNow = (): Walk => ({ ...outer, hasService, needs: [...outer.needs, ...made] });
  const flush = (): void => {
    if (pending) made.push(...takeCommands(pending.steps, pending.role, walkNow()));
    pending = undefined;
  };
  for (const [index, child] of run.children.entries()) {
    if (isStep(child) && isChore(child)) continue;
    const later = run.children.slice(index + 1);
    const role = roleOf(child, run, later, walkNow());
    const isKnown = isStep(child) && toolsIn(child).length > 0 && !feedsNext(child, later);
    const reason = isStep(child) && !isKnown ? whyNotAlone(child, role, pending !== undefined) : undefined;
    const joins = pending && isStep(child) && !isKnown && !reason && pending.steps[0]?.directory === child.directory;
    // What prepares for an unknown check is part of that check.
    if (pending && joins && role && (pending.role === role || outer.role === 'check'))
      pending = { steps: [...pending.steps, child], role };
    else {
      flush();
      if (!isStep(child))
        made.push(...takeRun(child, { ...walkNow(), role: role ?? (isNamedAsCheck(child) ? 'check' : undefined) }));
      else if (isKnown) made.push(...takeKnown(child, later, walkNow()));
      else if (reason !== undefined || role === undefined) setAside(outer, child, reason ?? NOT_NAMED);
      else pending = { steps: [child], role };
    }
    hasService ||= simpleStepsIn(child).some(startsService);
  }
  flush();
  return made;
}

function startsService(step: Step): boolean {
  return (
    hazardOf(step) === MIGRATES ||
    (requirementOf(step) === NEEDS_SERVICE && step.words.some((word) => /^(up|start|-d|--detach)$/.test(word)))
  );
}

/** Accounts for every command that the tasks lead to. Each entry says what its unknown commands are for. */
export function accountFor(
  entries: readonly (readonly [TaskRun, Role | undefined])[],
  rules: AccountingRules,
): Accounts {
  const accounts: Accounts = { candidates: [], setAside: [] };
  for (const [run, role] of entries) takeRun(run, { ...rules, ...accounts, role, needs: [], hasService: false });
  return accounts;
}
