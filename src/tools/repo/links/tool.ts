import { defineTool } from '../../define-tool.ts';
import { linksAdapter } from './adapter.ts';

export const links = defineTool({
  name: 'links',
  packs: ['repo'],
  adapters: [linksAdapter],
  config: false,
  scripts: false,
  adoption: false,
  guard: false,
  suppressions: false,
  staticOnly: {},
  leftovers: false,
  prerequisites: false,
  init: true,
});
