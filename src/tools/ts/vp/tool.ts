import { defineTool } from '../../define-tool.ts';
import type { SettingEdit, SettingWeakening } from '../../facets.ts';
import { classifyOxfmtEdit, OXFMT_DEFAULTS } from '../oxfmt/config.ts';
import { prettierStyle } from '../shared/prettier-options.ts';
import { vpFormatAdapter, vpLintAdapter } from './adapter.ts';
import { stepOf, vpScripts } from './command.ts';
import { fmtLayers, isUnused } from './config.ts';

function classify(edit: SettingEdit): SettingWeakening[] | undefined {
  if (edit.key.startsWith('fmt.')) return classifyOxfmtEdit(edit);
  if (!edit.key.startsWith('check.')) return undefined;
  const now = edit.after.at(-1) ?? true;
  return now === true || edit.before.includes(false) ? [] : [{ kind: 'check', change: `was set to ${now}` }];
}

export const vp = defineTool({
  name: 'vp',
  packs: ['ts'],
  adapters: [vpFormatAdapter, vpLintAdapter],
  // A Vite config does not show that the project uses Vite+.
  config: { alsoReads: ['vite.config.*', 'tsconfig.json'] },
  scripts: vpScripts,
  adoption: {
    ...prettierStyle(fmtLayers, OXFMT_DEFAULTS),
    isSwitchedOff: (slot, scope) => isUnused(stepOf(slot), scope),
  },
  guard: { sections: { 'vite.config': /^(?=(lint|fmt|check)\.)/ }, classify },
  // It obeys the comments of oxlint, oxfmt and TypeScript, which `guard` reads in every project.
  suppressions: false,
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
