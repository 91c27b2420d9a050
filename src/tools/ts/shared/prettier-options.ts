// Reads a config that holds Prettier's options, which oxfmt takes too.
import path from 'node:path';

import { parseYaml } from '../../../lib/formats/yaml.ts';
import { DISK } from '../../../lib/fs/file-source.ts';
import { valueAt } from '../../../lib/unknown.ts';
import type { Adoption, FormatterSettings } from '../../facets.ts';
import { loadSettings, settingAt, type ToolSettings } from '../../shared/config-settings.ts';
import { overridesFor } from '../../shared/formatter-config.ts';

const OVERRIDES_IN_TEXT = /overrides["']?\s*:\s*\[[^]*\]/;

/**
 * The parts of a config that apply to `file`, the strongest first. The overrides of a config that is code are left out,
 * unless `data` gives them.
 */
export function layersOf({ data, unparsedText }: ToolSettings, file: string): ToolSettings[] {
  const overrides = overridesFor(data, file).map((override) => ({ data: valueAt(override, 'options') }));
  const own = unparsedText === undefined ? { data } : { unparsedText: unparsedText.replace(OVERRIDES_IN_TEXT, '') };
  return [...overrides, own];
}

/** Like `layersOf`, for the first of these configs that exists. */
export function layersInFirst(root: string, names: readonly string[], file: string): ToolSettings[] | undefined {
  for (const configFile of names.map((name) => path.join(root, name))) {
    const config = loadSettings(configFile);
    // JSON5 with bare keys is not JSON, but is usually valid YAML.
    if (config)
      return layersOf({ data: config.data ?? loadSettings(configFile, DISK, parseYaml)?.data, ...config }, file);
  }
  return undefined;
}

const optionIn = (layers: readonly ToolSettings[], name: string): unknown =>
  layers.map((layer) => settingAt(layer, name)).find((value) => value !== undefined);

/** How `init` follows such a formatter. `layersFor` gives `undefined` where the project does not use it. */
export function prettierStyle(
  layersFor: (root: string, file: string) => ToolSettings[] | undefined,
  defaults: FormatterSettings = {},
): Required<Pick<Adoption, 'formatterSettings' | 'prefersDoubleQuotes' | 'proseFences'>> {
  return {
    formatterSettings(root, file, editorconfig) {
      const layers = layersFor(root, file);
      if (!layers) return undefined;
      const own = {
        indentStyle: { true: 'tab', false: 'space' }[String(optionIn(layers, 'useTabs'))],
        indentWidth: optionIn(layers, 'tabWidth'),
        lineWidth: optionIn(layers, 'printWidth'),
        lineEnding: optionIn(layers, 'endOfLine'),
      };
      return [own, editorconfig, defaults];
    },

    prefersDoubleQuotes({ root }, file) {
      const layers = layersFor(root, file);
      return layers !== undefined && optionIn(layers, 'singleQuote') !== true;
    },

    proseFences(root, file) {
      const proseWrap = optionIn(layersFor(root, file) ?? [], 'proseWrap');
      const wrapsProse = proseWrap === 'always' || proseWrap === 'never';
      return wrapsProse ? ['<!-- prettier-ignore-start -->', '<!-- prettier-ignore-end -->'] : undefined;
    },
  };
}
