import { defineTool } from '../../define-tool.ts';
import { buildAdapter } from './adapter.ts';

export const buildScript = defineTool({
  name: 'build',
  packs: ['ts'],
  adapters: [buildAdapter],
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
