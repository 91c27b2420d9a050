import { defineTool } from '../../define-tool.ts';
import { turboAdapter } from './adapter.ts';
import { CONFIG_NAMES } from './config.ts';
import { readGraph } from './graph.ts';

export const turbo = defineTool({
  name: 'turbo',
  packs: ['ts'],
  adapters: [turboAdapter],
  config: { otherFiles: CONFIG_NAMES },
  scripts: { readGraph },
  adoption: false,
  guard: false,
  suppressions: false,
  staticOnly: false,
  leftovers: ['.turbo'],
  prerequisites: false,
  init: false,
});
