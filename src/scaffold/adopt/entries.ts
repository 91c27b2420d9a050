import type { CustomEntry, SlotEntry } from '../../config/schema.ts';
import { hasFlag } from '../../lib/process/arguments.ts';
import { splitArgs } from '../../lib/process/operands.ts';
import { OUT_DIR } from '../../model/names.ts';
import { BUILD_FLAGS, splitProjects } from '../../tools/ts/tsc/run.ts';
import type { Use } from './uses.ts';

/** With no list of switches, a word after a flag is never mistaken for an operand. */
const NO_SWITCHES = /^$/;

const same = (left: unknown, right: unknown): boolean => JSON.stringify(left) === JSON.stringify(right);
const union = (left: readonly string[], right: readonly string[]): string[] => [...new Set([...left, ...right])];

interface Compilation {
  readonly isBuild: boolean;
  readonly projects: readonly string[];
  readonly flags: readonly string[];
}

function compilationOf(args: readonly string[]): Compilation {
  const isBuild = hasFlag(args, ...BUILD_FLAGS);
  const { projects, rest } = isBuild
    ? { projects: args.filter((arg) => !arg.startsWith('-')), rest: [] }
    : splitProjects(args);
  const named = projects.map((project) => project.replace(/^\.\/(?=.)/, '').replace(/^\.\/?$/, 'tsconfig.json'));
  return { isBuild, projects: named.length > 0 ? named : ['tsconfig.json'], flags: rest };
}

function mergedCompilations(left: Compilation, right: Compilation): string[] | undefined {
  if (!same(left.flags, right.flags)) return undefined;
  const projects = union(left.projects, right.projects);
  if (left.isBuild || right.isBuild) return ['--build', ...projects];
  return [...projects.flatMap((project) => ['-p', project]), ...left.flags];
}

/** One start of the tool that does the work of both, where there is one. */
export function mergeUses(left: Use, right: Use): Use | undefined {
  if (left.adapter !== right.adapter || left.step.words[0] !== right.step.words[0]) return undefined;
  if (!same(left.step.env, right.step.env)) return undefined;
  if (same(left.args, right.args)) return left;
  if (left.adapter?.name === 'tsc') {
    const args = mergedCompilations(compilationOf(left.args), compilationOf(right.args));
    return args && { ...left, args };
  }
  const [one, other] = [splitArgs(left.args, NO_SWITCHES), splitArgs(right.args, NO_SWITCHES)];
  if (!same(one.flags, other.flags)) return undefined;
  const operands = union(one.operands, other.operands);
  // No operand means every file.
  const coversAll = one.operands.length === 0 || other.operands.length === 0;
  const words = coversAll ? [] : operands.toSorted((a, b) => Number(b === 'check') - Number(a === 'check'));
  return { ...left, args: [...words, ...one.flags] };
}

const envOf = ({ step }: Use): Pick<SlotEntry, 'env'> => (Object.keys(step.env).length > 0 ? { env: step.env } : {});

/** The config entry of a use whose tool has an adapter. */
export function slotEntryOf(use: Use): SlotEntry {
  return { use: use.adapter?.name, ...(use.args.length > 0 ? { args: [...use.args] } : {}), ...envOf(use) };
}

/** What an adapter would have added to make its tool a check. */
function checkFlags({ adapter, args }: Use, name: string): readonly string[] {
  if (adapter?.name === 'prettier') return ['--check'];
  if (adapter?.name === 'tsc')
    return ['--noEmit', '--incremental', '--tsBuildInfoFile', `${OUT_DIR}/${name}.tsbuildinfo`];
  return args[0] === 'check' ? [] : (adapter?.subcommand ?? []);
}

/** The config entry of a use that runs as a custom check called `name`. */
export function customEntryOf(use: Use, name: string): CustomEntry {
  const args = [...checkFlags(use, name), ...use.args];
  return { command: use.step.words[0] ?? '', ...(args.length > 0 ? { args } : {}), ...envOf(use), order: 'any' };
}
