import { defineTool } from '../../define-tool.ts';
import { packContentsAdapter } from './adapter.ts';

export const packContents = defineTool({
  name: 'pack',
  packs: ['ts'],
  adapters: [packContentsAdapter],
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
