import path from 'node:path';

import { parseYaml } from '../../../lib/formats/yaml.ts';
import { readText } from '../../../lib/fs/files.ts';
import { valueAt } from '../../../lib/unknown.ts';
import { readPackageJson } from '../../../project/package-json.ts';
import { overridesFor, valueIn } from '../../shared/formatter-config.ts';

const CODE = ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'];

/** In the order that Prettier looks for them, after `package.json`. */
export const PRETTIER_CONFIGS: readonly string[] = [
  '.prettierrc',
  ...['json', 'yaml', 'yml', 'json5', ...CODE, 'toml'].map((extension) => `.prettierrc.${extension}`),
  ...CODE.map((extension) => `prettier.config.${extension}`),
];

const OVERRIDES = /overrides["']?\s*:\s*\[[^]*\]|^overrides:\s*\n([ -].*\n?)+/m;

/** A config that is JSON or YAML has its overrides applied. Of one that is code, only the plain settings are read. */
function prettierSettingsIn(text: string, file: string): string {
  try {
    const overrides = overridesFor(parseYaml(text, file), file).map((override) => valueAt(override, 'options'));
    return JSON.stringify(overrides) + text.replace(OVERRIDES, '');
  } catch {
    return text.replace(OVERRIDES, '');
  }
}

/** Looks up the Prettier options for a file, where the project has a config. oxfmt takes the same ones. */
export function prettierOptions(root: string, file: string): ((name: string) => string | undefined) | undefined {
  const inManifest = JSON.stringify(valueAt(readPackageJson(root)?.raw, 'prettier'));
  const oxfmt = readText(path.join(root, '.oxfmtrc.json'))?.concat('\nprintWidth: 100');
  const whole = inManifest ?? PRETTIER_CONFIGS.map((name) => readText(path.join(root, name))).find(Boolean) ?? oxfmt;
  return whole === undefined ? undefined : (name) => valueIn(prettierSettingsIn(whole, file), name);
}
