import type { Language, SlotName } from '../../../src/model/slots.ts';
import type { ToolWithBlock } from '../../../src/tools/registry.ts';
import type { Parts, Table, ToolBlock } from '../../model.ts';

/** A tool that needs the same in every project: its entry in the config, and any files or pins. */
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
