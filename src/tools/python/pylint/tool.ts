import { parseIni } from '../../../lib/formats/ini.ts';
import { defineTool } from '../../define-tool.ts';
import type { SettingEdit, SettingWeakening } from '../../facets.ts';
import { checkUnless } from '../../shared/check-args.ts';
import { gained, isOn, lost, nameOf, narrows, weakerIf } from '../shared/guard.ts';
import { withHookSettings } from '../shared/hook-args.ts';
import { CONFIGS, pylintAdapter } from './adapter.ts';

/** pylint takes an option in any section, so the section's name is no part of the key. */
const IN_SHARED_FILE = /^(tool\.)?pylint\.([^.]*\.)?/;
const SECTIONS = {
  ...Object.fromEntries(['pyproject.toml', 'setup.cfg', 'tox.ini'].map((name) => [name, IN_SHARED_FILE])),
  ...Object.fromEntries(CONFIGS.map((name) => [name, name.endsWith('.toml') ? IN_SHARED_FILE : /^[^.]*\./])),
};

const PERFECT_SCORE = 10;

function classify(edit: SettingEdit): SettingWeakening[] | undefined {
  const [name, was, now] = [nameOf(edit), edit.before.at(-1), edit.after.at(-1)];
  if (name === 'fail-under')
    return weakerIf(Number(now ?? PERFECT_SCORE) < Number(was ?? PERFECT_SCORE), 'threshold', edit);
  if (name === 'min-public-methods') return weakerIf(Number(now ?? 2) < Number(was ?? 2), 'threshold', edit);
  if (/^(exit-zero|errors-only)$/.test(name)) return weakerIf(isOn(edit.after), 'check', edit);
  if (/^(fail-on|load-plugins)$/.test(name)) return weakerIf(lost(edit), 'rule', edit);
  if (name === 'confidence') return weakerIf(narrows(edit), 'rule', edit);
  return /^(evaluation|generated-members)$/.test(name) ? weakerIf(gained(edit), 'rule', edit) : undefined;
}

export const pylint = defineTool({
  name: 'pylint',
  packs: ['python'],
  adapters: [pylintAdapter],
  config: { files: CONFIGS },
  scripts: {
    checkArgs: checkUnless(/^--(exit-zero|generate-|list-|help-msg|long-help|full-documentation|from-stdin)/),
    additiveFlags: /^(-j\d+|(-j|--jobs)=.+)$/,
  },
  adoption: false,
  guard: withHookSettings('pylint', {
    sections: SECTIONS,
    parsers: { pylintrc: parseIni, '.pylintrc': parseIni },
    classify,
  }),
  suppressions: {
    comments: { pylint: /^pylint:\s*(?:disable(?:-next|-msg)?\s*=\s*([\w\s,-]+)|skip-file|disable-all)/ },
  },
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
