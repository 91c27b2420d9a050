import type { Language, SlotName } from '../../../src/model/slots.ts';
import type { ToolWithBlock } from '../../../src/tools/registry.ts';
import type { Parts, Table, ToolBlock } from '../../model.ts';

/** Makes the block of a tool whose config entry, files and pins are the same in every project. */
export function fixedTool<Name extends ToolWithBlock>(
  lang: Language,
  slot: SlotName,
  entry: Name | (Table & { use: Name }),
  parts: Partial<Parts> = {},
): ToolBlock<Name> {
  return {
    tools: [typeof entry === 'string' ? entry : entry.use],
    slot,
    langs: [lang],
    provide: () => ({ ...parts, checks: { [slot]: entry } }),
  };
}
