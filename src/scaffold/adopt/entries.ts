import { isDeepStrictEqual } from 'node:util';

import type { CustomEntry, SlotEntry } from '../../config/schema.ts';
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

const envOf = ({ step }: ToolUse): Pick<SlotEntry, 'env'> =>
  Object.keys(step.env).length > 0 ? { env: step.env } : {};

/** The config entry of a use whose tool has an adapter. */
export function slotEntryOf(use: ToolUse): SlotEntry {
  return { use: use.adapter?.name, ...(use.args.length > 0 ? { args: [...use.args] } : {}), ...envOf(use) };
}

/** The config entry of a use that runs as a custom check called `name`. */
export function customEntryOf(use: ToolUse, name: string): CustomEntry {
  const args = scriptUsageOf(use)?.customArgs?.(use.args, name, use.slot) ?? [
    ...(use.adapter?.subcommand ?? []),
    ...use.args,
  ];
  return {
    command: use.step.words[0] ?? '',
    ...(args.length > 0 ? { args: [...args] } : {}),
    ...envOf(use),
    order: 'any',
  };
}
