import { defineTool } from '../../define-tool.ts';
import { attwAdapter, CONFIG } from './adapter.ts';

export const attw = defineTool({
  name: 'attw',
  packs: ['ts'],
  adapters: [attwAdapter],
  config: { files: [CONFIG] },
  scripts: false,
  adoption: false,
  guard: {},
  suppressions: false,
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: true,
});
