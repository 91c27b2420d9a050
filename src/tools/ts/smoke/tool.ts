import { defineTool } from '../../define-tool.ts';
import { smokeAdapter } from './adapter.ts';

export const smoke = defineTool({
  name: 'smoke',
  packs: ['ts'],
  adapters: [smokeAdapter],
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
