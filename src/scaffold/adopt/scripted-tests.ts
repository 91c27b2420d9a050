import { isNoTest } from '../../adapters/ts/test-script.ts';
import type { SlotEntry } from '../../config/schema.ts';
import type { Package, Workspace } from '../../repo/workspace.ts';
import { slotEntryOf } from './entries.ts';
import { type Step, stepsOf } from './steps.ts';
import { usesIn } from './uses.ts';

export interface ScriptedTest {
  readonly entry: SlotEntry;
  readonly script: string;
  /** All that it starts. */
  readonly steps: readonly Step[];
}

const WATCHES = /^--watch(All)?$/;
const RUNS_ONCE = ['test:ci', 'test:run', 'test:once', 'test:unit'];

const isBuild = ({ words, via }: Step): boolean =>
  via.some((name) => /build|compile|bundle/.test(name)) || (words[0] === 'tsc' && !words.includes('--noEmit'));

/** A step that another slot runs. A compiler that emits is part of the tests, which may run its output. */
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

/** One start of a known runner, whose arguments need no shell. */
function asRunner(steps: readonly Step[], owner: Package, script: string): ScriptedTest | undefined {
  const [step, ...others] = steps;
  const [use] = step && others.length === 0 && !step.hasGraph && step.directory === owner.directory ? usesIn(step) : [];
  return use?.slot === 'test' && !use.args.some((arg) => /[*?]/.test(arg))
    ? { entry: slotEntryOf(use), script, steps }
    : undefined;
}

function testsIn(workspace: Workspace, owner: Package, script: string): ScriptedTest {
  const steps = stepsOf(workspace, owner, script);
  const own = steps.filter((step) => !belongsElsewhere(step));
  if (own.length === 0) {
    const note = `The "${script}" script runs only tools that have checks of their own.`;
    return { entry: { ...asWritten(script, steps).entry, onRequest: true, note }, script, steps: [] };
  }
  // Inside the script, a linter's old findings could never be grandfathered.
  const inner = own[0]?.via.find(
    (name) => name in owner.manifest.scripts && commandsOf(stepsOf(workspace, owner, name)) === commandsOf(own),
  );
  return asRunner(own, owner, script) ?? (inner === undefined ? asWritten(script, steps) : asWritten(inner, own));
}

/** How a package runs its tests, if a script says. */
export function scriptedTest(workspace: Workspace, owner: Package): ScriptedTest | undefined {
  const candidates = ['test', ...RUNS_ONCE]
    .filter((script) => !isNoTest(owner.manifest.scripts[script] ?? ''))
    .map((script) => testsIn(workspace, owner, script));
  const neverEnds = ({ entry, steps }: ScriptedTest): boolean =>
    entry.use === 'script' && steps.some(({ words }) => words.some((word) => WATCHES.test(word)));
  return candidates.find((test) => !neverEnds(test) && !test.entry.onRequest) ?? candidates[0];
}
