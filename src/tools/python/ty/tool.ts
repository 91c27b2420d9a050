import { defineTool } from '../../define-tool.ts';
import type { SettingEdit, SettingWeakening } from '../../facets.ts';
import { checkUnless } from '../../shared/check-args.ts';
import { pythonSections } from '../../shared/config-names.ts';
import { gained, nameOf, weakerIf } from '../shared/guard.ts';
import { CONFIGS, tyAdapter } from './adapter.ts';

const LEVELS = ['ignore', 'warn', 'error'];

function classify(edit: SettingEdit): SettingWeakening[] | undefined {
  const [was, now] = [edit.before.at(-1), edit.after.at(-1)];
  if (/(^|\.)rules\./.test(edit.key)) {
    // A rule that the config does not name may be an error, or may be off.
    return weakerIf(LEVELS.indexOf(String(now ?? 'ignore')) < LEVELS.indexOf(String(was ?? 'error')), 'rule', edit);
  }
  const name = nameOf(edit);
  if (name === 'error-on-warning') return weakerIf(now === false, 'rule', edit);
  const hidesErrors = /^(replace-imports-with-any|baseline)$/.test(name) || edit.key === 'overrides.include';
  return hidesErrors ? weakerIf(gained(edit), 'rule', edit) : undefined;
}

export const ty = defineTool({
  name: 'ty',
  packs: ['python'],
  adapters: [tyAdapter],
  config: { files: CONFIGS },
  scripts: {
    checkArgs: checkUnless(/^--(exit-zero|add-ignore|update-baseline)$/),
    additiveFlags: /^(-v+|--verbose|--error-on-warning)$/,
  },
  adoption: false,
  guard: { sections: pythonSections('ty'), classify },
  suppressions: { comments: { 'python-types': /^ty:\s*ignore\b(?:\[([^\]]*)\])?/ } },
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
