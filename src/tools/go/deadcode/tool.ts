import { defineTool } from '../../define-tool.ts';
import { deadcodeAdapter } from './adapter.ts';

export const deadcode = defineTool({
  name: 'deadcode',
  packs: ['go'],
  adapters: [deadcodeAdapter],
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
