import { defineTool } from '../../define-tool.ts';
import { scriptAdapter } from './adapter.ts';

export const packageScript = defineTool({
  name: 'script',
  packs: ['ts'],
  adapters: [scriptAdapter],
  config: false,
  scripts: false,
  adoption: false,
  guard: false,
  suppressions: false,
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
