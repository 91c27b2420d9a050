import { defineTool } from '../../define-tool.ts';
import { cargoScripts } from '../shared/scripts.ts';
import { cargoTestAdapter } from './adapter.ts';

export const cargoTest = defineTool({
  name: 'cargo-test',
  packs: ['rust'],
  adapters: [cargoTestAdapter],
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
