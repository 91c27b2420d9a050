import type { Language } from '../model/slots.ts';
import { bashPack } from './bash/pack.ts';
import { goPack } from './go/pack.ts';
import type { Pack } from './pack.ts';
import { pythonPack } from './python/pack.ts';
import { rustPack } from './rust/pack.ts';
import { terraformPack } from './terraform/pack.ts';
import { tsPack } from './ts/pack.ts';

export const LANGUAGE_PACKS: Readonly<Record<Language, Pack>> = {
  ts: tsPack,
  go: goPack,
  rust: rustPack,
  python: pythonPack,
  terraform: terraformPack,
  bash: bashPack,
};
