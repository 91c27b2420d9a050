import { defineTool } from '../../define-tool.ts';
import { goTestAdapter } from './adapter.ts';
import { goTestScripts } from './scripts.ts';

export const goTest = defineTool({
  name: 'go-test',
  packs: ['go'],
  adapters: [goTestAdapter],
  config: false,
  scripts: goTestScripts,
  adoption: false,
  guard: false,
  suppressions: false,
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: true,
});
