import type { PackName, SlotName } from '../model/slots.ts';
import type { Adapter, Pack } from './adapter.ts';
import { LANGUAGE_PACKS } from './language-packs.ts';
import { repoPack } from './repo/pack.ts';

export const PACKS: Readonly<Record<PackName, Pack>> = { ...LANGUAGE_PACKS, repo: repoPack };

/** The default comes first. */
export function adaptersFor(pack: PackName, slot: SlotName): Adapter[] {
  return PACKS[pack].adapters.filter((adapter) => adapter.slot === slot);
}

export function findAdapter(
  pack: PackName | undefined,
  slot: SlotName | undefined,
  name: string | null,
): Adapter | undefined {
  return pack && slot && adaptersFor(pack, slot).find((adapter) => adapter.name === name);
}
