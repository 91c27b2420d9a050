import { defineTool } from '../../define-tool.ts';
import { checkUnless } from '../../shared/check-args.ts';
import { shfmtAdapter } from './adapter.ts';

export const shfmt = defineTool({
  name: 'shfmt',
  packs: ['bash'],
  adapters: [shfmtAdapter],
  config: false,
  scripts: { checkArgs: checkUnless(/^(-|--?(f|find|version|to-?json|from-json|filename)(=.*)?)$/) },
  adoption: false,
  guard: false,
  suppressions: false,
  staticOnly: { flags: /^--?(i|indent|ln|s|bn|ci|sr|kp|fn)(=|$)/ },
  leftovers: false,
  prerequisites: false,
  init: false,
});
