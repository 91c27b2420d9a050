import path from 'node:path';

import { tryReadConfig } from '../../shared/config-reader.ts';

export const BIOME_CONFIGS: readonly string[] = ['biome.json', 'biome.jsonc', '.biome.json', '.biome.jsonc'];

export function readBiomeConfig(directory: string): unknown {
  return BIOME_CONFIGS.map((name) => tryReadConfig(path.join(directory, name))).find(Boolean);
}
