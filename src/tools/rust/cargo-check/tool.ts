import { defineTool } from '../../define-tool.ts';
import { cargoScripts } from '../shared/scripts.ts';
import { cargoCheckAdapter } from './adapter.ts';

export const cargoCheck = defineTool({
  name: 'cargo-check',
  packs: ['rust'],
  adapters: [cargoCheckAdapter],
  config: false,
  scripts: cargoScripts,
  adoption: false,
  guard: false,
  suppressions: false,
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: true,
});
