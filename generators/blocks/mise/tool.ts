import type { Language, SlotName } from '../../../src/model/slots.ts';
import type { Block, Parts } from '../../model.ts';

/** A tool that needs the same in every project: its entry in the config, and any files or pins. */
export function fixedTool(lang: Language, slot: SlotName, entry: unknown, parts: Partial<Parts> = {}): Block {
  return { slot, langs: [lang], provide: () => ({ ...parts, checks: { [slot]: entry } }) };
}
