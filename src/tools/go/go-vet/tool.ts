import { defineTool } from '../../define-tool.ts';
import { checkUnless } from '../../shared/check-args.ts';
import { withPackage } from '../shared/scripts.ts';
import { goVetAdapter } from './adapter.ts';

/** With `-json` it cannot fail. The cache would not see a change to another program that `-vettool` names. */
const vetArgs = checkUnless(/^--?(json|diff|n|C|vettool)(=|$)|^[^-].*\.go$/);

export const goVet = defineTool({
  name: 'go-vet',
  packs: ['go'],
  adapters: [goVetAdapter],
  config: false,
  scripts: { checkArgs: (...call) => withPackage(vetArgs(...call)) },
  adoption: false,
  guard: false,
  suppressions: false,
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
