import type { CustomEntry, SlotEntry } from '../../config/schema.ts';
import { isNoTest } from '../../project/package-json.ts';
import { commandsIn } from '../../project/scripts/shell.ts';
import type { Step } from '../../project/scripts/steps.ts';
import type { Package, Workspace } from '../../project/workspace.ts';
import { entryOf } from './entries.ts';
import { emitsBuild, runsScript, toolStepsOf, usesIn } from './tool-uses.ts';

export interface ScriptedTest {
  readonly entry: SlotEntry | CustomEntry;
  readonly script: string;
  /** Every step that the entry runs. */
  readonly steps: readonly Step[];
}

const WATCH_FLAG = /^--watch(All)?$/;
const RUN_ONCE_SCRIPTS = ['test:ci', 'test:run', 'test:once', 'test:unit'];

const isBuild = (step: Step): boolean => step.via.some((name) => /build|compile|bundle/.test(name)) || emitsBuild(step);

/**
 * Whether another slot's check runs this step. A compiler that emits stays with the tests, which may run its output.
 */
function belongsElsewhere(step: Step): boolean {
  const isTypeCheck = step.via.some((name) => /type|lint|check/.test(name));
  return usesIn(step).some(({ slot }) => slot !== 'test') && (isTypeCheck || !isBuild(step));
}

const commandsOf = (steps: readonly Step[]): string =>
  JSON.stringify(steps.map(({ directory, env, words }) => [directory, env, words]));

function asWritten(script: string, steps: readonly Step[]): ScriptedTest {
  const args = script === 'test' ? {} : { args: [script] };
  // The other checks must not read a build that is half written.
  const builds = steps.some((step) => step.hasGraph || (isBuild(step) && !belongsElsewhere(step)));
  return { entry: { use: 'script', ...args, ...(builds ? { order: 'first' } : {}) }, script, steps };
}

/** Runs the tests through their runner's adapter, if they are one command whose arguments need no shell. */
function asRunner(steps: readonly Step[], owner: Package, script: string): ScriptedTest | undefined {
  const [step, ...others] = steps;
  if (!step || others.length > 0 || step.hasGraph || step.directory !== owner.directory) return undefined;
  const [use] = usesIn(step);
  if (use?.slot !== 'test' || use.args.some((arg) => /[*?]/.test(arg))) return undefined;
  return { entry: entryOf(use), script, steps };
}

/** Finds a step's text as it is written in its script, with its quotes and globs. */
function textOf({ words, env, via, opaque }: Step, owner: Package): string | undefined {
  const script = owner.manifest.scripts[via.at(-1) ?? ''] ?? '';
  const isStep = (text: string): boolean =>
    JSON.stringify(commandsIn(text)) === JSON.stringify([{ env, words, opaque }]);
  return opaque ? undefined : script.split('&&').find(isStep)?.trim();
}

/** Runs only the test steps as a custom command, for tests that share their script with other tools. */
function asCommand(steps: readonly Step[], owner: Package, script: string): ScriptedTest | undefined {
  const [first, second] = steps;
  if (!first || steps.some((step) => step.hasGraph || step.opaque || step.directory !== owner.directory))
    return undefined;
  const needsShell = second !== undefined || first.words.some((word) => /[*?[{~]/.test(word));
  const texts = steps.map((step) => textOf(step, owner));
  if (needsShell && texts.includes(undefined)) return undefined;
  const [command = '', ...args] = needsShell ? ['sh', '-c', texts.join(' && ')] : first.words;
  const entry: CustomEntry = {
    command,
    ...(args.length > 0 ? { args } : {}),
    env: { CI: 'true', ...(needsShell ? {} : first.env) },
    ...(steps.some(isBuild) ? { order: 'first' } : { inputs: ['**'] }),
    note: `The "${script}" script, less the tools that have checks of their own.`,
  };
  return { entry, script, steps };
}

function testsIn(workspace: Workspace, owner: Package, script: string): ScriptedTest {
  const steps = toolStepsOf(workspace, owner, script);
  const testSteps = steps.filter((step) => !belongsElsewhere(step));
  if (testSteps.length === 0) {
    const note = `The "${script}" script runs only tools that have checks of their own.`;
    return { entry: { ...asWritten(script, steps).entry, onRequest: true, note }, script, steps: [] };
  }
  // A linter that ran inside the test script could not have its findings grandfathered, so a script with only the tests
  // is better.
  const testOnlyScript = testSteps[0]?.via.find(
    (name) =>
      name in owner.manifest.scripts && commandsOf(toolStepsOf(workspace, owner, name)) === commandsOf(testSteps),
  );
  const runsBaselinedTool = steps.some(
    (step) => !testSteps.includes(step) && usesIn(step).some(({ adapter }) => adapter?.baseline),
  );
  return (
    asRunner(testSteps, owner, script) ??
    (testOnlyScript === undefined ? undefined : asWritten(testOnlyScript, testSteps)) ??
    (runsBaselinedTool ? asCommand(testSteps, owner, script) : undefined) ??
    asWritten(script, steps)
  );
}

/** Works out from a package's scripts how it runs its tests. */
export function scriptedTest(workspace: Workspace, owner: Package): ScriptedTest | undefined {
  const candidates = ['test', ...RUN_ONCE_SCRIPTS]
    .filter((script) => !isNoTest(owner.manifest.scripts[script] ?? ''))
    .map((script) => testsIn(workspace, owner, script));
  const neverEnds = ({ entry, steps }: ScriptedTest): boolean =>
    ('command' in entry || runsScript(entry.use)) &&
    steps.some(({ words }) => words.some((word) => WATCH_FLAG.test(word)));
  return candidates.find((test) => !neverEnds(test) && !test.entry.onRequest) ?? candidates[0];
}
