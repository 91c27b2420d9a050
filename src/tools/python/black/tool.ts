import { defineTool } from '../../define-tool.ts';
import { checkUnless } from '../../shared/check-args.ts';
import { pythonSections } from '../../shared/config-names.ts';
import { gained, nameOf, weakerIf } from '../shared/guard.ts';
import { withHookSettings } from '../shared/hook-args.ts';
import { blackAdapter } from './adapter.ts';

export const black = defineTool({
  name: 'black',
  packs: ['python'],
  adapters: [blackAdapter],
  config: false,
  scripts: { checkArgs: checkUnless(/^(-c?|--code(=.*)?)$/), additiveFlags: /^(-W|--workers)=.+$/ },
  adoption: false,
  guard: withHookSettings('black', {
    sections: pythonSections('black'),
    // It is a regular expression, and two of those cannot be compared.
    classify: (edit) => (nameOf(edit) === 'include' ? weakerIf(gained(edit), 'check', edit) : undefined),
  }),
  suppressions: { comments: { format: /^fmt:\s*(?:off|skip)|^yapf:\s*disable/ } },
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
