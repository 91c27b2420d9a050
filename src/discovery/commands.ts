import { commandOf, keyOf, simpleStepsIn, type Step } from '../tasks/step.ts';
import type { SetAside } from './candidate.ts';
import { type FoundCheck, fullNameOf } from './found-check.ts';

/** From the best way to account for a command to the least. */
export const WAYS = ['tool', 'as-written', 'on-request', 'not-run'] as const;

/** One command of the repository, and what becomes of it. */
export interface FoundCommand {
  readonly command: string;
  /** Where it runs, from the project root. */
  readonly directory: string;
  /** The file of the first task that has it, and that task's name. */
  readonly file: string;
  readonly task: string;
  readonly way: (typeof WAYS)[number];
  /** The checks that run it. */
  readonly checks: readonly string[];
  /** Why a plain run leaves it out. */
  readonly reason?: string | undefined;
}

export function wayOf({ adapter, slot, whyOnRequest }: FoundCheck): FoundCommand['way'] {
  if (whyOnRequest !== undefined) return 'on-request';
  return adapter && slot !== 'build' ? 'tool' : 'as-written';
}

function found(
  step: Step,
  way: FoundCommand['way'],
  checks: readonly string[],
  reason: string | undefined,
): FoundCommand {
  const { file = '', name: task = '' } = step.route.at(-1) ?? {};
  return { command: commandOf(step), directory: step.directory, file, task, way, checks, reason };
}

/** Lists each command once, by `keyOf`. */
export function commandsOf(
  checks: readonly FoundCheck[],
  setAside: readonly SetAside[],
  hasTargets: boolean,
): Map<string, FoundCommand> {
  const commands = new Map<string, FoundCommand>();
  for (const check of checks.toSorted((a, b) => WAYS.indexOf(wayOf(a)) - WAYS.indexOf(wayOf(b)))) {
    const [way, name] = [wayOf(check), fullNameOf(check, hasTargets)];
    for (const step of check.candidate?.steps ?? []) {
      const known = commands.get(keyOf(step)) ?? found(step, way, [], check.whyOnRequest);
      if (known.way === way) commands.set(keyOf(step), { ...known, checks: [...new Set([...known.checks, name])] });
    }
  }
  for (const { step, reason } of setAside) {
    const isNew = !commands.has(keyOf(step)) && !simpleStepsIn(step).every((part) => commands.has(keyOf(part)));
    if (isNew) commands.set(keyOf(step), found(step, 'not-run', [], reason));
  }
  return commands;
}
