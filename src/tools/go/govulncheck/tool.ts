import { defineTool } from '../../define-tool.ts';
import { govulncheckAdapter } from './adapter.ts';

export const govulncheck = defineTool({
  name: 'govulncheck',
  packs: ['go'],
  adapters: [govulncheckAdapter],
  config: false,
  scripts: false,
  adoption: false,
  guard: false,
  suppressions: false,
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: true,
});
