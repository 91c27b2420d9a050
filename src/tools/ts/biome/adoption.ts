import { valueAt } from '../../../lib/unknown.ts';
import { OUT_DIR } from '../../../model/names.ts';
import { readPackageJson } from '../../../project/package-json.ts';
import type { Adoption, FormatterSettings } from '../../facets.ts';
import { overridesFor } from '../../shared/formatter-config.ts';
import { readBiomeConfig } from './config.ts';

function isVersion1(root: string): boolean {
  return /^\D*1\./.test(readPackageJson(root)?.dependencies['@biomejs/biome'] ?? '');
}

/**
 * Biome's settings, followed by its defaults. It indents with tabs, and version 1 ignores `.editorconfig` by default.
 */
function formatterSettings(
  root: string,
  file: string,
  editorconfig: FormatterSettings,
): FormatterSettings[] | undefined {
  const config = readBiomeConfig(root);
  const tables = [...overridesFor(config, file), config].flatMap((layer) => [
    valueAt(layer, 'json', 'formatter'),
    valueAt(layer, 'formatter'),
  ]);
  if (!config || tables.some((table) => valueAt(table, 'enabled') === false)) return undefined;
  const readsEditorconfig = valueAt(config, 'formatter', 'useEditorconfig') ?? !isVersion1(root);
  const defaults = valueAt(config, 'extends') ? [] : [{ indentStyle: 'tab', indentWidth: 2, lineEnding: 'lf' }];
  return [
    ...tables.map((table): FormatterSettings => Object(table)),
    ...(readsEditorconfig ? [editorconfig] : []),
    ...defaults,
  ];
}

export const biomeAdoption: Adoption = {
  // A repository may keep Biome for only one of its two jobs.
  isSwitchedOff: (slot, { cwd }) =>
    valueAt(readBiomeConfig(cwd), slot === 'lint' ? 'linter' : 'formatter', 'enabled') === false,

  advice(root) {
    const config = readBiomeConfig(root);
    if (!config || !isVersion1(root) || valueAt(config, 'vcs', 'useIgnoreFile') === true) return undefined;
    return `Biome 1 does not read .gitignore here. Add "${OUT_DIR}" to its files.ignore, or your own runs will read checkride's results.`;
  },

  formatterSettings,
};
