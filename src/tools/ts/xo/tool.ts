import { defineTool } from '../../define-tool.ts';
import type { SettingEdit, SettingWeakening } from '../../facets.ts';
import { CONFIGS, xoAdapter } from './adapter.ts';

/** `prettier` and `react` each turn on a set of rules, and `extensions` adds kinds of file. */
function classify({ key, before, after }: SettingEdit): SettingWeakening[] | undefined {
  if (key === 'extensions')
    return before.flatMap((value) => (after.includes(value) ? [] : { kind: 'check', change: `lost "${value}"` }));
  if (!/^(overrides\.)?(prettier|react)$/.test(key)) return undefined;
  const isWeaker = after.at(-1) !== true && (before.includes(true) || after.includes('compat'));
  return isWeaker ? [{ kind: 'rule', change: after.length > 0 ? `was set to ${after.at(-1)}` : 'is gone' }] : [];
}

export const xo = defineTool({
  name: 'xo',
  packs: ['ts'],
  adapters: [xoAdapter],
  config: { files: CONFIGS, packageKeys: ['xo'], alsoReads: ['tsconfig.json'] },
  scripts: {},
  adoption: false,
  guard: { classify },
  // It obeys ESLint's comments and suppressions file, which `guard` reads in every project.
  suppressions: false,
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
