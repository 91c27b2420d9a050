import { defineTool } from '../../define-tool.ts';
import { cargoMacheteAdapter } from './adapter.ts';

export const cargoMachete = defineTool({
  name: 'cargo-machete',
  packs: ['rust'],
  adapters: [cargoMacheteAdapter],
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
