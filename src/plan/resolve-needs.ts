import { suggestion } from '../lib/suggest.ts';
import { UserError } from '../model/errors.ts';
import { type Choice, pathInConfig } from './choose.ts';

interface NamedChoice {
  readonly name: string;
  readonly key: string;
  readonly target: string | undefined;
  readonly choice: Choice;
}

type ByName = ReadonlyMap<string, NamedChoice>;

const hasNoTool = ({ choice }: NamedChoice): boolean => choice.kind === 'empty' && choice.reasonCode === 'no-tool';

const writtenNeeds = ({ choice }: NamedChoice): readonly string[] =>
  choice.kind === 'empty' ? [] : (choice.entry.needs ?? []);

/** A target's own check comes before the root's, unless it is only a slot that no tool fills. */
function findNeed(written: string, { target }: NamedChoice, byName: ByName): NamedChoice | undefined {
  const names = target === undefined ? [written] : [`${target}:${written}`, written];
  const found = names.flatMap((name) => byName.get(name) ?? []);
  return found.find((check) => !hasNoTool(check)) ?? found[0];
}

/** Completes a sentence about a need that cannot run, if this is one. */
function problemWith(written: string, check: NamedChoice, byName: ByName): string | undefined {
  const need = findNeed(written, check, byName);
  if (!need) {
    const known = [...byName.values()].flatMap(({ name, key, target, choice }) => {
      if (choice.kind === 'empty') return [];
      return target === check.target ? key : name;
    });
    const inTarget = known.find((name) => name.endsWith(`:${written}`));
    const hint = inTarget === undefined ? suggestion(written, known) : ` Did you mean "${inTarget}"?`;
    return `which is no check.${hint || ' Add that check, or remove the need.'}`;
  }
  if (need.choice.kind !== 'empty') return undefined;
  return hasNoTool(need)
    ? `but no tool fills ${need.name}. Give it a tool or a "command", or remove the need.`
    : `but ${need.name} is false. Turn it on, or remove the need.`;
}

/** Returns the names along a cycle, with the first one again at the end. */
function findCycle(needs: ReadonlyMap<string, readonly string[]>): string[] | undefined {
  const visited = new Set<string>();
  const visit = (name: string, trail: readonly string[]): string[] | undefined => {
    if (trail.includes(name)) return [...trail.slice(trail.indexOf(name)), name];
    if (visited.has(name)) return undefined;
    visited.add(name);
    return firstCycleFrom(needs.get(name) ?? [], [...trail, name]);
  };
  const firstCycleFrom = (names: Iterable<string>, trail: readonly string[]): string[] | undefined =>
    Array.from(names, (name) => visit(name, trail)).find(Boolean);
  return firstCycleFrom(needs.keys(), []);
}

/**
 * Gives each check the full names of its needs. One that cannot run, or a cycle, is an error in `configFile`. Without
 * that file, such a need is left out.
 */
export function withResolvedNeeds<Check extends NamedChoice>(
  checks: readonly Check[],
  configFile: string | undefined,
): (Check & { readonly needs: readonly string[] })[] {
  const byName: ByName = new Map(checks.map((check) => [check.name, check]));
  const refuse = (check: NamedChoice, problem: string): void => {
    if (configFile !== undefined)
      throw new UserError(`${configFile}: "${pathInConfig(check, check.key)}.needs" ${problem}`);
  };
  const resolved = checks.map((check) => {
    const names = writtenNeeds(check).flatMap((written) => {
      const problem = problemWith(written, check, byName);
      if (problem === undefined) return findNeed(written, check, byName)?.name ?? [];
      refuse(check, `names "${written}", ${problem}`);
      return [];
    });
    return { ...check, needs: [...new Set(names)] };
  });
  const cycle = findCycle(new Map(resolved.map(({ name, needs }) => [name, needs]))) ?? [];
  const first = resolved.find(({ name }) => name === cycle[0]);
  if (first) refuse(first, `makes a cycle: ${cycle.join(' → ')}. Remove one of those needs.`);
  return resolved;
}
