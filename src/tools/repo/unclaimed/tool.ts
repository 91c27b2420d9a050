import { defineTool } from '../../define-tool.ts';
import { unclaimedAdapter } from './adapter.ts';

export const unclaimed = defineTool({
  name: 'unclaimed',
  packs: ['repo'],
  adapters: [unclaimedAdapter],
  config: false,
  scripts: false,
  adoption: false,
  guard: false,
  suppressions: false,
  staticOnly: {},
  leftovers: false,
  prerequisites: false,
  init: false,
});
