import { defineTool } from '../../define-tool.ts';
import type { SettingEdit, SettingWeakening } from '../../facets.ts';
import { SYNC_COMMANDS } from '../shared/frameworks.ts';
import { svelteCheckAdapter } from './adapter.ts';

/** Both settings are functions, which cannot be compared, so any new one counts as weaker. */
function classify({ key, after }: SettingEdit): SettingWeakening[] {
  return after.length > 0 ? [{ kind: key.includes('warningFilter') ? 'rule' : 'check', change: 'was changed' }] : [];
}

const SETTINGS = /^(?=.*\b(compilerOptions\.warningFilter|typescript\.config)\b)/;

export const svelteCheck = defineTool({
  name: 'svelte-check',
  packs: ['ts'],
  adapters: [svelteCheckAdapter],
  config: { alsoReads: ['tsconfig.json'] },
  scripts: { additiveFlags: /^--(fail-on-warnings|no-color)$/, alsoRuns: SYNC_COMMANDS },
  adoption: false,
  guard: { sections: { 'svelte.config': SETTINGS, 'vite.config': SETTINGS }, classify },
  suppressions: { comments: { svelte: /^svelte-ignore ([^(]*)/ } },
  staticOnly: false,
  leftovers: ['.svelte-check'],
  prerequisites: false,
  init: false,
});
