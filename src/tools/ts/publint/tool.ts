import { defineTool } from '../../define-tool.ts';
import { publintAdapter } from './adapter.ts';

export const publint = defineTool({
  name: 'publint',
  packs: ['ts'],
  adapters: [publintAdapter],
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
