import { createRequire } from 'node:module';
import path from 'node:path';

import { valueAt } from '../../../lib/unknown.ts';
import { readPackageJson } from '../../../project/package-json.ts';
import type { ToolSettings } from '../../shared/config-settings.ts';
import { layersInFirst, layersOf } from '../shared/prettier-options.ts';

const CODE = ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'];

/** In the order that Prettier looks for them, after `package.json`. */
export const PRETTIER_CONFIGS: readonly string[] = [
  '.prettierrc',
  ...['json', 'yaml', 'yml', 'json5', ...CODE, 'toml'].map((extension) => `.prettierrc.${extension}`),
  ...CODE.map((extension) => `prettier.config.${extension}`),
];

/** The file of a config that `package.json` names by its package, once that is installed. */
function sharedConfig(root: string, name: string): string | undefined {
  try {
    return createRequire(path.join(root, 'package.json')).resolve(name);
  } catch {
    return undefined;
  }
}

/** The Prettier options for a file, where the project has a config. */
export function prettierLayers(root: string, file: string): ToolSettings[] | undefined {
  const inManifest = valueAt(readPackageJson(root)?.raw, 'prettier');
  const shared = typeof inManifest === 'string' ? sharedConfig(root, inManifest) : undefined;
  if (shared) return layersInFirst(path.dirname(shared), [path.basename(shared)], file);
  if (inManifest !== undefined) return layersOf({ data: inManifest }, file);
  return layersInFirst(root, PRETTIER_CONFIGS, file);
}
