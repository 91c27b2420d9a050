import { defineTool } from '../../define-tool.ts';
import { cargoMutantsAdapter } from './adapter.ts';

export const cargoMutants = defineTool({
  name: 'cargo-mutants',
  packs: ['rust'],
  adapters: [cargoMutantsAdapter],
  config: { files: ['.cargo/mutants.toml'] },
  scripts: false,
  adoption: false,
  guard: {},
  suppressions: { attribute: /\b(mutants::skip)/ },
  staticOnly: false,
  leftovers: ['mutants.out', 'mutants.out.old'],
  prerequisites: false,
  init: true,
});
