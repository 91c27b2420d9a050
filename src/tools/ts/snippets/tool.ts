import { defineTool } from '../../define-tool.ts';
import { snippetsAdapter } from './adapter.ts';

export const snippets = defineTool({
  name: 'snippets',
  packs: ['ts'],
  adapters: [snippetsAdapter],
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
