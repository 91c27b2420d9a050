import type { Language, SlotName } from '../../../src/model/slots.ts';
import type { ToolWithBlock } from '../../../src/tools/registry.ts';
import type { Contributions, Table, ToolBlock } from '../../model.ts';

/** Makes the block of a tool whose config entry, files and pins are the same in every project. */
export function fixedToolBlock<Name extends ToolWithBlock>(
  lang: Language,
  slot: SlotName,
  entry: Name | (Table & { use: Name }),
  contributions: Partial<Contributions> = {},
): ToolBlock<Name> {
  return {
    tools: [typeof entry === 'string' ? entry : entry.use],
    slot,
    langs: [lang],
    provide: () => ({ ...contributions, checks: { [slot]: entry } }),
  };
}
