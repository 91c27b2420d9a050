import { defineTool } from '../../define-tool.ts';
import { prosecheckAdapter } from './adapter.ts';

export const prosecheck = defineTool({
  name: 'prosecheck',
  packs: ['repo'],
  adapters: [prosecheckAdapter],
  config: { files: ['.prosecheck/config.json'] },
  scripts: false,
  adoption: false,
  guard: false,
  suppressions: false,
  staticOnly: false,
  leftovers: ['.prosecheck/working'],
  prerequisites: { programs: [{ bin: 'claude', install: 'npm install --global @anthropic-ai/claude-code' }] },
  init: true,
});
