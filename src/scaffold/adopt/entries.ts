import { isDeepStrictEqual } from 'node:util';

import type { CustomEntry, SlotEntry } from '../../config/schema.ts';
import type { Adapter } from '../../tools/adapter.ts';
import { joinOperands } from '../../tools/shared/arguments.ts';
import { scriptUsageOf, type ToolUse } from './tool-uses.ts';

/** Merges two uses of a tool into one that does the work of both, or returns `undefined` if that is not possible. */
export function mergeUses(left: ToolUse, right: ToolUse): ToolUse | undefined {
  if (left.adapter !== right.adapter || left.step.words[0] !== right.step.words[0]) return undefined;
  if (!isDeepStrictEqual(left.step.env, right.step.env)) return undefined;
  if (isDeepStrictEqual(left.args, right.args)) return left;
  const merge = scriptUsageOf(left)?.merge ?? joinOperands;
  const args = merge(left.args, right.args);
  return args && { ...left, args };
}

export function entryOf(use: ToolUse): SlotEntry | CustomEntry {
  const args = use.args.length > 0 ? { args: [...use.args] } : {};
  const env = Object.keys(use.step.env).length > 0 ? { env: use.step.env } : {};
  if (use.adapter) return { use: use.adapter.name, ...args, ...env };
  return { command: use.step.words[0] ?? '', ...args, ...env, order: 'any' };
}

/** The name of a check for a tool that does not have the slot to itself. */
export function nameBeside({ slot, name }: Adapter): string {
  return `${slot}-${name}`;
}
