import type { CustomEntry } from '../config/schema.ts';
import { simpleStepsIn } from '../tasks/step.ts';
import type { Scope } from '../tools/adapter.ts';
import { PACKS } from '../tools/registry.ts';
import type { FoundCheck } from './found-check.ts';

const NAME = 'typegen';

/** Whether a task already decides what runs before the check, or CI shows that nothing has to. */
function isSettled({ candidate }: FoundCheck, command: readonly string[]): boolean {
  const before = candidate?.needs.flatMap(({ steps }) => steps.flatMap(simpleStepsIn)) ?? [];
  return candidate?.isSelfContained === true || before.some(({ words }) => words[0] === command[0]);
}

/** A framework's types exist only once it has generated them, so a fresh clone needs that before its type check. */
export function withTypeGenerator(checks: readonly FoundCheck[], scope: Scope): FoundCheck[] {
  const types = checks.find(({ name, adapter, isPlaceholder }) => name === 'types' && adapter && !isPlaceholder);
  const command = types?.target && PACKS[types.target.pack].typeGenerator?.(scope);
  if (!types || !command || isSettled(types, command) || checks.some(({ name }) => name === NAME)) return [...checks];
  const [program = '', ...args] = command;
  const entry: CustomEntry = { command: program, args, order: 'first' };
  const own = typeof types.entry === 'object' ? types.entry : { use: String(types.entry) };
  const generator = { target: types.target, name: NAME, slot: undefined, entry, evidence: 'generates the types' };
  return [
    generator,
    ...checks.map((check) =>
      check === types ? { ...types, entry: { ...own, needs: [...(own.needs ?? []), NAME] } } : check,
    ),
  ];
}
