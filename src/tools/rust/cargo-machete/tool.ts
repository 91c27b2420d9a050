import { defineTool } from '../../define-tool.ts';
import { cargoMacheteAdapter } from './adapter.ts';

export const cargoMachete = defineTool({
  name: 'cargo-machete',
  packs: ['rust'],
  adapters: [cargoMacheteAdapter],
  config: false,
  scripts: {
    alsoStartedAs: 'cargo',
    // Without a subcommand, its adapter is offered every call of cargo.
    checkArgs: (args, [first = 'machete']) =>
      /^(machete|--with-metadata|--skip-target-dir)$/.test(first) ? args : undefined,
  },
  adoption: false,
  guard: false,
  suppressions: false,
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: true,
});
