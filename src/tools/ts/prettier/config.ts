import path from 'node:path';

import { parseYaml } from '../../../lib/formats/yaml.ts';
import { DISK } from '../../../lib/fs/file-source.ts';
import { valueAt } from '../../../lib/unknown.ts';
import { readPackageJson } from '../../../project/package-json.ts';
import { loadSettings, settingAt, type ToolSettings } from '../../shared/config-settings.ts';
import { overridesFor } from '../../shared/formatter-config.ts';

const CODE = ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'];

/** In the order that Prettier looks for them, after `package.json`. */
export const PRETTIER_CONFIGS: readonly string[] = [
  '.prettierrc',
  ...['json', 'yaml', 'yml', 'json5', ...CODE, 'toml'].map((extension) => `.prettierrc.${extension}`),
  ...CODE.map((extension) => `prettier.config.${extension}`),
];

const OVERRIDES_IN_TEXT = /overrides["']?\s*:\s*\[[^]*\]/;

const OXFMT_DEFAULTS: ToolSettings = { data: { printWidth: 100 } };

function overrideLayers(data: unknown, file: string): ToolSettings[] {
  return overridesFor(data, file).map((override) => ({ data: valueAt(override, 'options') }));
}

/** The parts of a config that apply to `file`, the strongest first. The overrides of a config that is code are left out. */
function layersIn(configFile: string, file: string): ToolSettings[] | undefined {
  const config = loadSettings(configFile);
  if (config?.unparsedText === undefined) return config && [...overrideLayers(config.data, file), config];
  // JSON5 with bare keys is not JSON, but is usually valid YAML.
  const asYaml = loadSettings(configFile, DISK, parseYaml);
  return [...overrideLayers(asYaml?.data, file), { unparsedText: config.unparsedText.replace(OVERRIDES_IN_TEXT, '') }];
}

function layersFor(root: string, file: string): ToolSettings[] | undefined {
  const inManifest = valueAt(readPackageJson(root)?.raw, 'prettier');
  if (inManifest !== undefined) return [...overrideLayers(inManifest, file), { data: inManifest }];
  const ofPrettier = PRETTIER_CONFIGS.map((name) => layersIn(path.join(root, name), file)).find(Boolean);
  return ofPrettier ?? layersIn(path.join(root, '.oxfmtrc.json'), file)?.concat(OXFMT_DEFAULTS);
}

/** Looks up the Prettier options for a file, where the project has a config. oxfmt takes the same ones. */
export function prettierOptions(root: string, file: string): ((name: string) => unknown) | undefined {
  const layers = layersFor(root, file);
  return layers && ((name) => layers.map((layer) => settingAt(layer, name)).find((value) => value !== undefined));
}
