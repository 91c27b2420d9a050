// Writes a candidate as an entry of the config.
import path from 'node:path';

import type { CheckEntry, CustomEntry, SlotEntry } from '../config/schema.ts';
import { shellLine } from '../lib/text.ts';
import { isSlot } from '../model/slots.ts';
import { isBuildName } from '../tasks/names.ts';
import { simpleStepsIn, type Step, type TaskRun } from '../tasks/step.ts';
import type { ToolUse } from '../tasks/tool-uses.ts';
import { type Adapter, resolveField, type Scope } from '../tools/adapter.ts';
import { toolOf } from '../tools/registry.ts';
import { type Candidate, READS_BUILD } from './candidate.ts';
import type { FoundTarget } from './layout.ts';

type Entry = SlotEntry | CustomEntry;
type StepEnv = Step['env'];

export interface EntryContext {
  readonly name: string;
  readonly target: FoundTarget | undefined;
  readonly scope: Scope;
}

const withList = (key: string, items: readonly string[]): object => (items.length > 0 ? { [key]: [...items] } : {});
const withEnv = (env: StepEnv): object => (Object.keys(env).length > 0 ? { env } : {});

/** A tool's entry, without the arguments that equal its default. */
export function toolEntry(
  adapter: Adapter,
  written: readonly string[] | undefined,
  { name, scope }: EntryContext,
): SlotEntry {
  const defaults = resolveField(adapter.args ?? [], scope);
  const tool = toolOf(adapter);
  const full = written ?? defaults;
  const args = (adapter.slot !== 'build' && tool.adoption?.withoutOutput?.(full)) || full;
  const namesSlot =
    isSlot(name) || tool.adapters.length === 1 || (!adapter.secondary && name.split('-').includes(adapter.slot));
  return {
    use: adapter.name,
    ...(!namesSlot && { slot: adapter.slot }),
    ...(args.join('\0') !== defaults.join('\0') && { args: [...args] }),
  };
}

function byTool({ adapter, args, step, slot }: ToolUse, context: EntryContext): Entry {
  // An analyser gets few variables, so those of CI are not for it.
  const env = withEnv({ ...(slot === 'test' && step.ciEnv), ...step.env });
  if (adapter) return { ...toolEntry(adapter, args.length > 0 ? args : undefined, context), ...env };
  return { command: step.words[0] ?? '', ...withList('args', args), ...env };
}

function byTask(
  { task, args, env, ciEnv }: TaskRun,
  { slot, directory }: Candidate,
  { target, scope }: EntryContext,
): Entry {
  const variables = withEnv({ ...ciEnv, ...env });
  if (task.kind !== 'package') {
    const [command = '', ...words] = task.start ?? [];
    // make and just take a variable's value before the target's name.
    const { values = [], others = [] } = Object.groupBy(args, (arg) =>
      task.kind !== 'shell' && /^\w+=/.test(arg) ? 'values' : 'others',
    );
    return { command, ...withList('args', [...values, ...words, ...others]), ...variables };
  }
  const manager = scope.packageManager ?? 'npm';
  const words = [task.name, ...(args.length > 0 && manager === 'npm' ? ['--'] : []), ...args];
  const hasAdapter = (slot === 'test' || slot === 'build') && target?.pack === 'ts' && target.root === directory;
  if (!hasAdapter) return { command: manager, args: ['run', ...words], ...variables };
  return { use: slot === 'test' ? 'script' : 'build', ...(words.join() !== slot && { args: words }), ...variables };
}

function byCommands(steps: readonly Step[]): Entry {
  const [first, second] = steps;
  const needsShell = (step: Step): boolean => step.isOpaque || step.words.some((word) => /[*?[{~]/.test(word));
  const env = withEnv({ ...first?.ciEnv, ...(second ? {} : first?.env) });
  if (first && !second && !needsShell(first))
    return { command: first.words[0] ?? '', ...withList('args', first.words.slice(1)), ...env };
  const assignments = (step: Step): string[] =>
    Object.entries(second ? step.env : {}).map(([name, value]) => `${name}=${shellLine([value])}`);
  const lines = steps.map((step) =>
    needsShell(step) ? step.text : [...assignments(step), shellLine(step.words)].join(' '),
  );
  const isBash = first?.route.at(-1)?.kind !== 'package' && first?.route.at(-1)?.kind !== 'make';
  return {
    command: isBash ? 'bash' : 'sh',
    args: [...(isBash ? ['-o', 'pipefail'] : []), '-c', lines.join(' && ')],
    ...env,
  };
}

function invocationOf(candidate: Candidate, context: EntryContext): Entry {
  const { invoker } = candidate;
  if (invoker.by === 'tool') return byTool(invoker.use, context);
  if (invoker.by === 'task') return byTask(invoker.run, candidate, context);
  if (invoker.by === 'commands') return byCommands(invoker.steps);
  return { use: invoker.runner.runner, args: [...invoker.runner.graph.argsToRun(invoker.tasks)] };
}

/** What a command needs besides, since nothing knows its tool. */
function customOptions(
  entry: CustomEntry,
  { directory, slot, steps, invoker }: Candidate,
  { name, target, scope }: EntryContext,
): Partial<CustomEntry> {
  const simple = steps.flatMap(simpleStepsIn);
  const isOfRunner = invoker.by === 'task' && invoker.run.task.kind === 'runner';
  const cwd = path.posix.relative(target?.root ?? '.', isOfRunner ? (target?.top ?? '.') : directory);
  const usesUv = simple.some(({ isInVenv }) => isInVenv);
  const env = {
    // `CI` tells a test runner not to watch and not to write snapshots.
    ...(slot === 'test' && { CI: 'true' }),
    // `uv run` would install first.
    ...(usesUv && scope.source.isFile(path.join(scope.root, target?.top ?? '.', 'uv.lock')) && { UV_NO_SYNC: '1' }),
    ...entry.env,
  };
  return {
    ...(cwd !== '' && { cwd }),
    ...withEnv(env),
    ...((usesUv || target?.pack === 'python') && { venv: true }),
    ...(slot !== undefined && slot !== name && { slot }),
    order: slot === 'build' ? 10 : 'any',
  };
}

/** `whyOnRequest` keeps the check out of a plain run. */
export function entryOf(
  candidate: Candidate,
  context: EntryContext,
  needs: readonly string[],
  whyOnRequest: string | undefined,
): CheckEntry {
  const entry = invocationOf(candidate, context);
  const builds =
    candidate.invoker.by !== 'tool' &&
    candidate.steps.some(({ route, words }) =>
      [...route.map(({ name }) => name), ...words.slice(0, 2)].some(isBuildName),
    );
  // The other checks must not read files that are half written.
  const isFirst = candidate.role === 'prerequisite' || (candidate.role === 'check' && builds);
  return shortest({
    ...entry,
    ...('command' in entry && customOptions(entry, candidate, context)),
    ...(isFirst && { order: 'first' }),
    ...(candidate.requirement === READS_BUILD &&
      !isSlot(context.name) &&
      'command' in entry && { slot: 'build', order: 'last' }),
    ...withList('needs', needs),
    ...(whyOnRequest !== undefined && {
      onRequest: true,
      note: `${whyOnRequest.replace(/^./, (first) => first.toUpperCase())}.`,
    }),
  });
}

/** An entry that only names its tool is written as that name. */
export function shortest(entry: Entry): CheckEntry {
  return 'use' in entry && entry.use !== undefined && Object.keys(entry).length === 1 ? entry.use : entry;
}
