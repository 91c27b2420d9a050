import { isDeepStrictEqual } from 'node:util';

import { matcher } from '../lib/fs/globs.ts';
import { flagValue, withoutOptions } from '../lib/process/arguments.ts';
import { scriptUsageOf, type ToolUse } from '../tasks/tool-uses.ts';
import type { ScriptUsage } from '../tools/facets.ts';
import { toolOf } from '../tools/registry.ts';
import { joinOperands } from '../tools/shared/arguments.ts';

/** Separates the flags that leave a call's files as they are, each with its value, from the other arguments. */
function splitAdditive(args: readonly string[], pattern: RegExp | undefined): { additive: string[][]; rest: string[] } {
  const [additive, rest]: [string[][], string[]] = [[], []];
  for (let index = 0; index < args.length; index += 1) {
    const [arg = '', next] = args.slice(index, index + 2);
    if (pattern?.test(arg)) additive.push([arg]);
    else if (next !== undefined && pattern?.test(`${arg}=${next}`)) {
      additive.push([arg, next]);
      index += 1;
    } else rest.push(arg);
  }
  return { additive, rest };
}

/** The arguments of one call that does the work of two, or `undefined`. They are `left` itself if that does already. */
export function mergeArgs(
  left: readonly string[],
  right: readonly string[],
  usage: ScriptUsage | undefined,
): readonly string[] | undefined {
  const [one, other] = [splitAdditive(left, usage?.additiveFlags), splitAdditive(right, usage?.additiveFlags)];
  const merge = usage?.merge ?? joinOperands;
  const rest = isDeepStrictEqual(one.rest, other.rest) ? one.rest : merge(one.rest, other.rest);
  if (!rest) return undefined;
  const known = new Set(one.additive.map((flag) => flag.join('=')));
  const gained = other.additive.filter((flag) => !known.has(flag.join('=')));
  const isSame = isDeepStrictEqual(rest, one.rest) || isDeepStrictEqual(rest, merge(one.rest, one.rest));
  if (isSame && gained.length === 0) return left;
  // What follows `--` is for another program, so it stays last.
  if (left.includes('--') || right.includes('--'))
    return isSame && !left.includes('--') && one.additive.length === 0 ? right : undefined;
  return isSame ? [...gained.flat(), ...left] : [...one.additive.flat(), ...gained.flat(), ...rest];
}

/** The arguments without the naming of a config that the tool would find anyway. */
function withoutUsualConfig({ adapter, args }: ToolUse): readonly string[] {
  const named = flagValue(args, '-c', '--config')?.replace(/^\.\//, '');
  const isUsual =
    adapter && named !== undefined && matcher(toolOf(adapter).config?.files ?? [])(named) && adapter.slot !== 'test';
  return isUsual ? withoutOptions(args, '-c', '--config') : args;
}

/** Merges two uses of a tool into one that does the work of both, or returns `undefined` if that is not possible. */
export function mergeUses(left: ToolUse, right: ToolUse): ToolUse | undefined {
  const isSameTool =
    left.adapter === right.adapter && (left.adapter !== undefined || left.step.words[0] === right.step.words[0]);
  const usage = scriptUsageOf(left);
  const env = { ...left.step.env, ...right.step.env };
  // A variable that one sets and the other leaves alone is taken to be harmless to the other.
  const isCompatible =
    [left, right].some(({ step }) => isDeepStrictEqual(step.env, env)) &&
    isDeepStrictEqual(env, { ...right.step.env, ...left.step.env });
  const args =
    isSameTool && isCompatible
      ? (mergeArgs(left.args, right.args, usage) ??
        mergeArgs(withoutUsualConfig(left), withoutUsualConfig(right), usage))
      : undefined;
  return args && { ...left, args, step: { ...left.step, env, ciEnv: { ...right.step.ciEnv, ...left.step.ciEnv } } };
}
