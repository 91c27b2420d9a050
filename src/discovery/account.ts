// Decides for each command that a task leads to: a known tool, a check that runs as written, or set aside.
import type { SlotName } from '../model/slots.ts';
import type { TaskCatalogue } from '../tasks/catalogue.ts';
import { isChore, isFileChore } from '../tasks/chores.ts';
import { isInProject } from '../tasks/follow.ts';
import { hazardOf, MIGRATES, NEEDS_SERVICE, requirementOf, REWRITES, updatesSnapshots } from '../tasks/hazards.ts';
import { isFixName } from '../tasks/names.ts';
import { isStep, simpleStepsIn, type Step, type TaskNode, type TaskRun } from '../tasks/step.ts';
import { isCiTask, isHook } from '../tasks/task.ts';
import { emittingUseIn, type ToolUse, usesIn } from '../tasks/tool-uses.ts';
import { type Candidate, type Invoker, READS_BUILD, type Role, type SetAside } from './candidate.ts';
import { canStart, isBuild, isCoverageFloor, isGenerator, slotOf, workOf } from './evidence.ts';
import { roleOf } from './roles.ts';

export interface Accounts {
  readonly candidates: Candidate[];
  readonly setAside: SetAside[];
}

export interface AccountingRules {
  readonly catalogue: TaskCatalogue;
  /** Whether the tool keeps a check of its own, and so must not also run inside a script that runs as written. */
  keepsOwnCheck(use: ToolUse): boolean;
  /** Whether a check reads the output of a build that CI happens to run before it. */
  readonly readsBuild: (check: TaskNode) => boolean;
}

interface TaskWalk extends AccountingRules, Accounts {
  /** What the unknown commands here are for. They are set aside if that is not known. */
  readonly role: Role | undefined;
  readonly needs: readonly Candidate[];
  /** Something before this point starts or fills a service. */
  readonly hasService: boolean;
  /** A CI job has run a build before this point, which no check is known to need. */
  readonly hasBuilt: boolean;
}

interface PendingCommands {
  readonly steps: readonly Step[];
  readonly role: Role;
}

const NOT_NAMED = 'it is not named as a check';

function add(
  walk: TaskWalk,
  invoker: Invoker,
  role: Role,
  slot: SlotName | undefined,
  nodes: readonly TaskNode[],
): Candidate {
  const steps = nodes.flatMap(workOf);
  const isUnsorted = slot === undefined && role === 'check';
  const service = walk.hasService && (isUnsorted || (slot === 'test' && role !== 'build')) ? NEEDS_SERVICE : undefined;
  const candidate = {
    invoker,
    role,
    slot,
    directory: nodes[0]?.directory ?? '.',
    steps,
    requirement:
      nodes.map(requirementOf).find(Boolean) ?? service ?? (walk.hasBuilt && isUnsorted ? READS_BUILD : undefined),
    isSelfContained: !walk.hasService && steps.some(({ route }) => route.some(isCiTask)),
    needs: walk.needs,
  };
  walk.candidates.push(candidate);
  return candidate;
}

function roleOfTool(step: Step, { role }: TaskWalk): Role {
  if (role === 'build' || role === 'prerequisite') return 'fallback';
  const fixes = hazardOf(step) === REWRITES || step.route.some(({ name }) => isFixName(name));
  return fixes && !step.route.some((task) => isHook(task) || isCiTask(task)) ? 'fallback' : 'check';
}

/** A tool's flags that fix or watch are dropped, so those do not rule it out. */
function toolsIn(node: TaskNode): ToolUse[] {
  const uses = isStep(node) && isInProject(node.directory) && node.notRun === undefined ? usesIn(node) : [];
  // A linter whose failure is ignored passes once its findings are grandfathered, but failing tests never do.
  return uses.filter(
    ({ step, adapter, slot, args }) =>
      (!step.cannotFail || adapter?.baseline) && !(slot === 'test' && updatesSnapshots(step, args)),
  );
}

function takeTools(step: Step, walk: TaskWalk): void {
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
function runsWhole(run: TaskRun, walk: TaskWalk): boolean {
  if (!canStart(run) || hazardOf(run) !== undefined || workOf(run).every(({ cannotFail }) => cannotFail)) return false;
  const [only, another] = run.children.filter((child) => workOf(child).length > 0);
  // `"pretest": "npm run build"` needs the build.
  if (walk.role !== 'check') return walk.role === 'build' || another !== undefined || !only || isStep(only);
  const unknown = run.children.filter(isUnknown).filter((step) => !isFileChore(step));
  if (unknown.some(({ needsScript }) => needsScript)) return true;
  const lastTool = run.children.findLastIndex((child) => workOf(child).some((step) => usesIn(step).length > 0));
  const hasOwnCheck = workOf(run).some((step) => usesIn(step).some((use) => walk.keepsOwnCheck(use)));
  return !hasOwnCheck && unknown.some((step) => run.children.indexOf(step) > lastTool);
}

/** A build or a prerequisite that must not run whole is dropped whole, unless it only calls others, as a runner does. */
function isSplit({ children }: TaskRun): boolean {
  const working = children.filter((child) => workOf(child).length > 0);
  return working.length === 1 || working.every((child) => !isStep(child) && (isBuild(child) || isGenerator(child)));
}

/** Lists a shell script in which nothing is a check as one command, and not line by line. */
function takeScript(run: TaskRun, call: Step, walk: TaskWalk): Candidate[] {
  const [lines, count]: [SetAside[], number] = [[], walk.candidates.length];
  const made = takeChildren(run, { ...walk, setAside: lines });
  walk.setAside.push(
    ...(walk.candidates.length > count
      ? lines
      : [{ step: call, reason: hazardOf(run) ?? hazardOf(call) ?? NOT_NAMED }]),
  );
  return made;
}

/** Returns the candidates that later checks must wait for. */
function takeRun(run: TaskRun, walk: TaskWalk): Candidate[] {
  const { role } = walk;
  const isWhole = role !== undefined && runsWhole(run, walk);
  const prepares = role === 'build' || role === 'prerequisite';
  // A generator that no check needs may write files that are committed, and so may all that it calls.
  const isUnneeded = role === undefined && isGenerator(run) && !isCiTask(run.task);
  const isDropped = isUnneeded || (prepares && !isWhole && canStart(run) && !isSplit(run));
  if (prepares && (isWhole || isDropped)) for (const step of workOf(run)) takeTools(step, { ...walk, needs: [] });
  if (isDropped) {
    const steps = run.call ? [run.call] : workOf(run);
    walk.setAside.push(...steps.map((step) => ({ step, reason: hazardOf(step) ?? whyNotWith(run) })));
    return [];
  }
  if (!isWhole) return run.call ? takeScript(run, run.call, walk) : takeChildren(run, walk);
  const slot = role === 'check' ? slotOf(run) : role === 'build' || isBuild(run) ? 'build' : undefined;
  const candidate = add(walk, { by: 'task', run }, role, slot, [run]);
  return role === 'prerequisite' ? [candidate] : [];
}

/** Why a command with no name of a check, and no hazard of its own, is set aside from a task. */
function whyNotWith(run: TaskRun): string {
  const hazard = canStart(run) ? hazardOf(run) : undefined;
  return hazard === undefined ? NOT_NAMED : `"${run.task.name}" must not run, since ${hazard}`;
}

function takeCommands(steps: readonly Step[], role: Role, walk: TaskWalk): Candidate[] {
  const last = steps.findLast((step) => !isFileChore(step));
  if (!last) return [];
  const slot =
    role === 'check' ? steps.map(slotOf).findLast(Boolean) : role === 'build' || isBuild(last) ? 'build' : undefined;
  const candidate = add(walk, { by: 'commands', steps }, role, slot, steps);
  return role === 'prerequisite' ? [candidate] : [];
}

/** A test runner stays with a coverage floor that follows it, which reads the report where the runner writes it. */
function feedsNext(step: Step, later: readonly TaskNode[]): boolean {
  const [next] = later;
  return next !== undefined && isCoverageFloor(next) && usesIn(step).every(({ slot }) => slot === 'test');
}

/** Takes a known tool. A compiler that emits is also a prerequisite of the tests after it, which may run its output. */
function takeKnown(step: Step, later: readonly TaskNode[], walk: TaskWalk): Candidate[] {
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
  if (role === undefined) return hazardOf(step) ?? (isFileChore(step) ? 'it only moves or removes files' : undefined);
  if (step.needsScript) return hazardOf(step) ?? 'it uses a value that only its own script or job has';
  return (
    hazardOf(step) ??
    (isCoverageFloor(step) && !followsTests ? 'it reads a report that another step writes' : undefined)
  );
}

/** Commands of one script that follow each other become one check. The steps of a CI job stand alone. */
function joins({ steps, role }: PendingCommands, step: Step, ownRole: Role, parent: TaskRun): boolean {
  if (steps[0]?.directory !== step.directory) return false;
  // What prepares for an unknown check is part of that check.
  return isCoverageFloor(step) || (!isCiTask(parent.task) && (role === ownRole || role === 'prerequisite'));
}

function takeChildren(parent: TaskRun, outer: TaskWalk): Candidate[] {
  const made: Candidate[] = [];
  let hasService = outer.hasService || parent.task.hasServices === true;
  let { hasBuilt } = outer;
  let pending: PendingCommands | undefined;
  const walkNow = (): TaskWalk => ({ ...outer, hasService, hasBuilt, needs: [...outer.needs, ...made] });
  const flush = (): void => {
    if (pending) made.push(...takeCommands(pending.steps, pending.role, walkNow()));
    pending = undefined;
  };
  const takeUnknown = (step: Step, role: Role | undefined): void => {
    const reason = whyNotAlone(step, role, pending !== undefined);
    if (!pending || !role || reason !== undefined || !joins(pending, step, role, parent)) flush();
    if (role && reason === undefined) pending = { steps: [...(pending?.steps ?? []), step], role };
    else outer.setAside.push({ step, reason: reason ?? (outer.role ? whyNotWith(parent) : NOT_NAMED) });
  };
  const children = parent.children.filter((child) => !isStep(child) || !isChore(child));
  for (const [index, child] of children.entries()) {
    const later = children.slice(index + 1);
    const role = roleOf(child, { parent, parentRole: outer.role, later, hasService, readsBuild: outer.readsBuild });
    if (isStep(child) && (toolsIn(child).length === 0 || feedsNext(child, later))) takeUnknown(child, role);
    else {
      flush();
      made.push(...(isStep(child) ? takeKnown(child, later, walkNow()) : takeRun(child, { ...walkNow(), role })));
    }
    if (role === 'build' && isCiTask(parent.task)) {
      flush();
      hasBuilt = true;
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
  for (const [run, role] of entries)
    takeRun(run, { ...rules, ...accounts, role, needs: [], hasService: false, hasBuilt: false });
  return accounts;
}
