import { readPackageJson } from '../../../project/package-json.ts';
import type { FormatterSettings, SettingEdit, SettingWeakening } from '../../facets.ts';
import type { ToolSettings } from '../../shared/config-settings.ts';
import { layersInFirst } from '../shared/prettier-options.ts';

export const OXFMT_CONFIGS = ['.oxfmtrc.json', '.oxfmtrc.jsonc', 'oxfmt.config.ts', 'oxfmt.config.mts'];

export const OXFMT_DEFAULTS: FormatterSettings = {
  indentStyle: 'space',
  indentWidth: 2,
  lineWidth: 100,
  lineEnding: 'lf',
};

/** The oxfmt options for a file, where the project uses it. It needs no config. */
export function oxfmtLayers(root: string, file: string): ToolSettings[] | undefined {
  const isDependency = readPackageJson(root)?.dependencies['oxfmt'] !== undefined;
  return layersInFirst(root, OXFMT_CONFIGS, file) ?? (isDependency ? [] : undefined);
}

/** Every setting but the list of ignored files chooses a style, and no style is weaker than another. */
export function classifyOxfmtEdit({ key }: SettingEdit): SettingWeakening[] | undefined {
  return /(^|\.)ignorePatterns$/.test(key) ? undefined : [];
}
