import { isSlot, type SlotName } from '../model/slots.ts';
import { isFileChore } from '../tasks/chores.ts';
import { simpleStepsIn } from '../tasks/step.ts';
import { scriptUsageOf } from '../tasks/tool-uses.ts';
import type { Adapter } from '../tools/adapter.ts';
import { type Candidate, useOf } from './candidate.ts';
import { namesOf, workOf } from './evidence.ts';

/** The name of a check for a tool that does not have the slot to itself. */
export function nameBeside({ slot, name }: Adapter): string {
  return `${slot}-${name}`;
}

/** Adds a number to a name if that is taken. */
export function claimName(wanted: string, taken: Set<string>, count: number = 1): string {
  const name = count === 1 ? wanted : `${wanted}-${count}`;
  if (taken.has(name) || isSlot(name)) return claimName(wanted, taken, count + 1);
  taken.add(name);
  return name;
}

/** Whether any of the candidate's commands starts the tool, in whatever way. */
function mentions({ steps }: Candidate, { name, program }: Adapter): boolean {
  const bin = typeof program === 'object' ? program.bin : name;
  return steps.flatMap(simpleStepsIn).some(({ words }) => words.includes(bin));
}

/** Picks the candidate that has the slot's own name. `detected` is the tool that would have it otherwise. */
function mainOf(slot: SlotName, all: readonly Candidate[], detected: Adapter | undefined): Candidate | undefined {
  const isEntry = ({ steps }: Candidate): boolean => steps.some(({ route }) => route.at(-1)?.name === slot);
  const sorted = all
    .filter((candidate) => candidate.slot === slot && candidate.invoker.by !== 'runner')
    .toSorted(
      (a, b) =>
        Number(a.requirement !== undefined) - Number(b.requirement !== undefined) ||
        Number(isEntry(b)) - Number(isEntry(a)),
    );
  const isWhole = (candidate: Candidate): boolean => {
    const use = useOf(candidate);
    return use?.adapter
      ? !use.adapter.secondary && !scriptUsageOf(use)?.isPartial?.(use.args)
      : use?.fillsSlot === true;
  };
  const replaces = (candidate: Candidate): boolean => {
    if (useOf(candidate)) return isWhole(candidate) && slot !== 'build';
    if (slot === 'build') return isEntry(candidate) || candidate.role === 'build';
    return slot === 'test' && candidate.requirement === undefined;
  };
  const isPartial = (candidate: Candidate): boolean => {
    const use = useOf(candidate);
    return (
      slot === 'build' || (use !== undefined && (!use.adapter || scriptUsageOf(use)?.isPartial?.(use.args) === true))
    );
  };
  return (
    sorted.find(replaces) ??
    sorted.find((each) => !isPartial(each) && (!detected || detected.secondary || mentions(each, detected)))
  );
}

const slug = (text: string): string =>
  (
    text
      .replace(/\.\w+$/, '')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? ['command']
  )
    .join('-')
    .slice(0, 60);

/** The name of a check that does not have its slot's. */
export function ownNameOf({ invoker, slot, steps }: Candidate): string {
  if (invoker.by === 'runner') return 'build-dependencies';
  if (invoker.by === 'task') {
    const { name, kind } = invoker.run.task;
    const [program = kind] = workOf(invoker.run).at(-1)?.words ?? [];
    return isSlot(slug(name)) ? `${slug(name)}-${slug(program === name ? kind : program)}` : slug(name);
  }
  const script = slug(steps[0]?.route.at(-1)?.name ?? '');
  if (invoker.by === 'tool') {
    const { adapter, step } = invoker.use;
    const isOwnScript = slot === 'test' && script.startsWith('test-');
    return isOwnScript ? script : adapter ? nameBeside(adapter) : slug(step.words[0] ?? '');
  }
  const last = invoker.steps.findLast((step) => !isFileChore(step));
  const words = (last && !last.isOpaque ? namesOf(last) : [last?.label ?? script]).filter(
    (word) => !/^(node|tsx|python[\d.]*|bash|sh)$/.test(word),
  );
  const name = slug(words.map(slug).join('-'));
  return isSlot(name) ? `${name}-${slug(last?.words[0] ?? 'shell')}` : name;
}

/** Names the candidates that share one table of the config. */
export function nameCandidates(
  candidates: readonly Candidate[],
  detect: (slot: SlotName) => Adapter | undefined,
): Map<Candidate, string> {
  const slots = new Set(candidates.flatMap(({ slot }) => slot ?? []));
  const mains = new Map([...slots].map((slot) => [mainOf(slot, candidates, detect(slot)), slot]));
  const taken = new Set<string>();
  return new Map(
    candidates.map((candidate) => [candidate, mains.get(candidate) ?? claimName(ownNameOf(candidate), taken)]),
  );
}
