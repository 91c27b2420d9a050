import { defineTool } from '../../define-tool.ts';
import { cargoCheckAdapter } from './adapter.ts';

export const cargoCheck = defineTool({
  name: 'cargo-check',
  packs: ['rust'],
  adapters: [cargoCheckAdapter],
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
