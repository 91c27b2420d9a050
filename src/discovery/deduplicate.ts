// The same work, reached by two routes, runs once.
import path from 'node:path';

import { ancestorsOf, isInside } from '../lib/fs/paths.ts';
import { filesWithin, splitArgs } from '../lib/process/operands.ts';
import { findMarker } from '../plan/detect.ts';
import { joinPaths, type TaskCatalogue } from '../tasks/catalogue.ts';
import { keyOf as exactKeyOf, type Step } from '../tasks/step.ts';
import { scriptUsageOf, type ToolUse } from '../tasks/tool-uses.ts';
import type { Adapter } from '../tools/adapter.ts';
import { toolOf } from '../tools/registry.ts';
import { type Candidate, type Role, useOf } from './candidate.ts';
import { mergeArgs, mergeUses } from './merge-uses.ts';

/** A candidate that stands for others too. */
interface Survivor {
  value: Candidate;
  readonly merged: Candidate[];
  /** The commands that it really runs, as against those that it only accounts for. */
  readonly keys: ReadonlySet<string>;
}

const ROLE_ORDER: readonly Role[] = ['check', 'prerequisite', 'build', 'fallback'];

/** Two calls of an unknown program that differ only in these flags do the same work. */
const USUAL_ADDITIVE_FLAG = /^(--coverage|--verbose|--ci|-v)$/;

const keyOf = (step: Step): string =>
  exactKeyOf({ ...step, words: step.words.filter((word) => !USUAL_ADDITIVE_FLAG.test(word)) });

function configOf(adapter: Adapter, directory: string, { project }: TaskCatalogue): string | undefined {
  const marker = findMarker(toolOf(adapter).config?.files ?? [], {
    ...project,
    cwd: path.join(project.root, directory),
  });
  return marker && joinPaths(directory, marker);
}

/** Whether a tool that starts in one directory also checks all of another inside it, and with the same config. */
export function reaches(
  { adapter, args }: Pick<ToolUse, 'adapter' | 'args'>,
  from: string,
  inner: string,
  catalogue: TaskCatalogue,
): boolean {
  if (!adapter || from === inner || !isInside(from, inner) || adapter.slot === 'types') return false;
  const { operands } = splitArgs(args, toolOf(adapter).scripts?.additiveFlags ?? /^$/);
  if (operands.length > 0 && filesWithin(operands, [path.posix.relative(from, inner)]).length === 0) return false;
  if (adapter.slot !== 'test') return configOf(adapter, inner, catalogue) === undefined;
  // A runner's config may list its tests, unless it hands over to the members' own.
  const outer = configOf(adapter, from, catalogue);
  return outer === undefined
    ? !configOf(adapter, inner, catalogue)
    : /\b(projects|workspace)\b/.test(catalogue.read(outer));
}

function coversFromAbove(outer: Candidate, inner: Candidate, catalogue: TaskCatalogue): boolean {
  const [above, below] = [useOf(outer), useOf(inner)];
  if (!above?.adapter || above.adapter !== below?.adapter || outer.requirement !== undefined) return false;
  const flagsOf = ({ args }: ToolUse): readonly string[] => splitArgs(args, /^$/).flags;
  const hasItsFlags = mergeArgs(flagsOf(above), flagsOf(below), scriptUsageOf(above))?.length === flagsOf(above).length;
  return (
    hasItsFlags &&
    Object.keys(below.step.env).length === 0 &&
    reaches(above, outer.directory, inner.directory, catalogue)
  );
}

/** Whether `kept` runs all that `next` would, at least as often. */
function runsAllOf({ value: kept, keys }: Survivor, next: Candidate): boolean {
  if (!next.steps.every((step) => keys.has(keyOf(step)))) return false;
  const isSame = keys.size === new Set(next.steps.map(keyOf)).size;
  if (useOf(next)?.adapter?.baseline && next.slot !== 'build') return false;
  if (useOf(kept) && kept.slot !== next.slot) return false;
  // A prerequisite must be done before its dependents start, which a larger check does not promise.
  if (next.role === 'prerequisite') return isSame;
  return (
    isSame ||
    ((kept.role !== 'build' || next.role === 'build') &&
      (kept.requirement === undefined || next.requirement !== undefined))
  );
}

/** Returns what `kept` becomes if it can do the work of `next` too. */
function absorb(survivor: Survivor, next: Candidate, catalogue: TaskCatalogue): Candidate | undefined {
  const { value: kept } = survivor;
  const [left, right] = [useOf(kept), useOf(next)];
  const isHere = kept.directory === next.directory;
  if (next.role === 'fallback' && kept.role === 'check' && left && right) {
    const isSameJob = left.adapter === right.adapter && left.step.words[0] === right.step.words[0];
    if (isHere && (isSameJob || (left.slot === 'types' && right.slot === 'types'))) return kept;
  }
  const differsInRequirement =
    kept.requirement !== next.requirement && !next.steps.every((step) => survivor.keys.has(keyOf(step)));
  const use =
    left && right && isHere && !(differsInRequirement && left.args.join() !== right.args.join())
      ? mergeUses(left, right)
      : undefined;
  if (use) return { ...kept, invoker: { by: 'tool', use } };
  return runsAllOf(survivor, next) || coversFromAbove(kept, next, catalogue) ? kept : undefined;
}

/** What runs as written comes first, the largest first, so that it takes in what it contains. */
function compareCandidates(a: Candidate, b: Candidate): number {
  const sizeOf = (candidate: Candidate): number =>
    useOf(candidate) ? 0 : candidate.steps.length + Number(candidate.invoker.by === 'task') / 2;
  const hasCoverage = (candidate: Candidate): boolean =>
    !useOf(candidate) && candidate.steps.some(({ words }) => words.includes('--coverage'));
  const depthOf = ({ directory }: Candidate): number => ancestorsOf(directory).length;
  return (
    ROLE_ORDER.indexOf(a.role) - ROLE_ORDER.indexOf(b.role) ||
    depthOf(a) - depthOf(b) ||
    sizeOf(b) - sizeOf(a) ||
    Number(hasCoverage(b)) - Number(hasCoverage(a))
  );
}

/** Drops each need that would close a cycle, as when two scripts run two generators in opposite orders. */
function linked(survivors: readonly Survivor[], survivorOf: ReadonlyMap<Candidate, Survivor>): Candidate[] {
  const done = new Map<Survivor, Candidate>();
  const open = new Set<Survivor>();
  const link = (survivor: Survivor): Candidate[] => {
    const known = done.get(survivor);
    if (known || open.has(survivor)) return known ? [known] : [];
    open.add(survivor);
    const { value, merged } = survivor;
    const own = merged.filter(({ directory, role }) => role === value.role || directory === value.directory);
    const needed = new Set(own.flatMap(({ needs }) => needs.flatMap((need) => survivorOf.get(need) ?? [])));
    const same = merged.filter(({ steps }) => steps.length >= survivor.keys.size);
    const isSelfContained = same.some((each) => each.isSelfContained && each.requirement === undefined);
    const requirement = isSelfContained ? undefined : same.find((each) => each.requirement)?.requirement;
    const candidate = {
      ...value,
      steps: merged.flatMap(({ steps }) => steps),
      needs: [...needed].flatMap(link),
      requirement,
      isSelfContained,
    };
    done.set(survivor, candidate);
    return [candidate];
  };
  return survivors.flatMap(link);
}

export function deduplicate(candidates: readonly Candidate[], catalogue: TaskCatalogue): Candidate[] {
  const byDirectory = new Map<string, Survivor[]>();
  const survivorOf = new Map<Candidate, Survivor>();
  for (const next of candidates.toSorted(compareCandidates)) {
    const near = ancestorsOf(next.directory).flatMap((directory) => byDirectory.get(directory) ?? []);
    const taker = near.find((survivor) => {
      const value = absorb(survivor, next, catalogue);
      return value && Object.assign(survivor, { value });
    });
    const survivor = taker ?? { value: next, merged: [], keys: new Set(next.steps.map(keyOf)) };
    if (!taker) byDirectory.set(next.directory, [...(byDirectory.get(next.directory) ?? []), survivor]);
    survivor.merged.push(next);
    survivorOf.set(next, survivor);
  }
  return linked([...new Set(candidates.flatMap((candidate) => survivorOf.get(candidate) ?? []))], survivorOf);
}
