import path from 'node:path';

import { readJsonc } from '../../../lib/formats/json.ts';

export const BIOME_CONFIGS: readonly string[] = ['biome.json', 'biome.jsonc', '.biome.json', '.biome.jsonc'];

export function readBiomeConfig(directory: string): unknown {
  return BIOME_CONFIGS.map((name) => readJsonc(path.join(directory, name))).find(Boolean);
}
