import { isDeepStrictEqual } from 'node:util';

import { hasFlag } from '../../../lib/process/arguments.ts';
import type { ScriptUsage } from '../../facets.ts';
import { adjustableArgs } from '../../shared/arguments.ts';
import { tscAdapter } from './adapter.ts';
import { BUILD_FLAGS, isSourceFile, splitProjects, withoutSwitches } from './arguments.ts';
import { emitsOutput } from './emit.ts';

const SWITCHES = ['--noEmit', '--pretty', ...(tscAdapter.dropFlags ?? []).filter((flag) => !flag.endsWith('='))];

interface Compilation {
  readonly isBuild: boolean;
  readonly projects: readonly string[];
  readonly flags: readonly string[];
}

export function compilationOf(args: readonly string[]): Compilation {
  const isBuild = hasFlag(args, ...BUILD_FLAGS);
  const { projects, rest } = isBuild
    ? { projects: args.filter((arg) => !arg.startsWith('-')), rest: [] }
    : splitProjects(args);
  const named = projects.map((project) => project.replace(/^\.\/(?=.)/, '').replace(/^\.\/?$/, 'tsconfig.json'));
  return { isBuild, projects: named.length > 0 ? named : ['tsconfig.json'], flags: rest };
}

function merge(leftArgs: readonly string[], rightArgs: readonly string[]): string[] | undefined {
  const [left, right] = [compilationOf(leftArgs), compilationOf(rightArgs)];
  if (!isDeepStrictEqual(left.flags, right.flags)) return undefined;
  const projects = [...new Set([...left.projects, ...right.projects])];
  if (left.isBuild || right.isBuild) return ['--build', ...projects];
  return [...projects.flatMap((project) => ['-p', project]), ...left.flags];
}

export const tscScripts: ScriptUsage = {
  // Many of the dropped flags may be followed by `true` or `false`, which `dropFlags` cannot say.
  checkArgs: (_, written) => adjustableArgs(tscAdapter, withoutSwitches(written, ...SWITCHES)),
  merge,
  isPartial: (args) => args.some(isSourceFile),
  emits: (written, { cwd }) => emitsOutput(written, cwd),
};
