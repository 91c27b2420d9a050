import { defineTool } from '../../define-tool.ts';
import { cargoDenyAdapter, CONFIGS } from './adapter.ts';

export const cargoDeny = defineTool({
  name: 'cargo-deny',
  packs: ['rust'],
  adapters: [cargoDenyAdapter],
  config: { files: CONFIGS },
  scripts: false,
  adoption: false,
  guard: {},
  suppressions: false,
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: true,
});
