import { defineTool } from '../../define-tool.ts';
import { goTestAdapter } from './adapter.ts';

export const goTest = defineTool({
  name: 'go-test',
  packs: ['go'],
  adapters: [goTestAdapter],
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
