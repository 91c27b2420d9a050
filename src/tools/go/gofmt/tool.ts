import { defineTool } from '../../define-tool.ts';
import { gofmtAdapter } from './adapter.ts';

export const gofmt = defineTool({
  name: 'gofmt',
  packs: ['go'],
  adapters: [gofmtAdapter],
  config: false,
  scripts: false,
  adoption: false,
  guard: false,
  suppressions: false,
  staticOnly: { flags: /^-s$/ },
  leftovers: false,
  prerequisites: false,
  init: true,
});
