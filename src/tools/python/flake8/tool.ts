import { parseIni } from '../../../lib/formats/ini.ts';
import { defineTool } from '../../define-tool.ts';
import type { SettingEdit, SettingWeakening } from '../../facets.ts';
import { checkUnless } from '../../shared/check-args.ts';
import { pythonSections } from '../../shared/config-names.ts';
import { isOn, nameOf, narrows, weakerIf } from '../shared/guard.ts';
import { withHookSettings } from '../shared/hook-args.ts';
import { CONFIGS, flake8Adapter } from './adapter.ts';

/** Without such a limit, or with a negative one, its rule is off. */
const limitIn = (values: SettingEdit['after']): number =>
  Number(values.at(-1)) >= 0 ? Number(values.at(-1)) : Infinity;

function classify(edit: SettingEdit): SettingWeakening[] | undefined {
  const name = nameOf(edit);
  if (/^max-(complexity|doc-length)$/.test(name))
    return weakerIf(limitIn(edit.after) > limitIn(edit.before), 'threshold', edit);
  if (name === 'disable-noqa') return weakerIf(isOn(edit.before) && !isOn(edit.after), 'rule', edit);
  if (name === 'filename') return weakerIf(narrows(edit), 'check', edit);
  return name === 'select' && edit.before.length === 0 ? weakerIf(true, 'rule', edit) : undefined;
}

export const flake8 = defineTool({
  name: 'flake8',
  packs: ['python'],
  adapters: [flake8Adapter],
  config: { files: CONFIGS },
  scripts: { checkArgs: checkUnless(/^(-|--exit-zero|--bug-report)$/), additiveFlags: /^(-j|--jobs)=.+$/ },
  adoption: false,
  guard: withHookSettings('flake8', {
    sections: { ...pythonSections('flake8'), '.flake8': /^flake8[.:]/ },
    parsers: { '.flake8': parseIni },
    classify,
  }),
  suppressions: {
    comments: {
      noqa: /^noqa\b(?::\s*([A-Z]+\d+(?:[\s,]+[A-Z]+\d+)*))?/i,
      'noqa-file': /^flake8[:=]\s*noqa\b(?::\s*([A-Z]+\d+(?:[\s,]+[A-Z]+\d+)*))?/i,
    },
  },
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
