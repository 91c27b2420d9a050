import { defineTool } from '../../define-tool.ts';
import { snippetsDistAdapter } from './adapter.ts';

export const snippetsDist = defineTool({
  name: 'snippets-dist',
  packs: ['ts'],
  adapters: [snippetsDistAdapter],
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
