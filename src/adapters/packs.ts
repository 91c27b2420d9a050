import type { PackName, SlotName } from '../core/slots.ts';
import type { Adapter, Pack } from './adapter.ts';
import { bashPack } from './bash/pack.ts';
import { goPack } from './go/pack.ts';
import { pythonPack } from './python/pack.ts';
import { repoPack } from './repo/pack.ts';
import { rustPack } from './rust/pack.ts';
import { terraformPack } from './terraform/pack.ts';
import { tsPack } from './ts/pack.ts';

export const PACKS: Readonly<Record<PackName, Pack>> = {
  ts: tsPack,
  go: goPack,
  rust: rustPack,
  python: pythonPack,
  terraform: terraformPack,
  bash: bashPack,
  repo: repoPack,
};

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
