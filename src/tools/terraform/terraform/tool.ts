import { defineTool } from '../../define-tool.ts';
import { rootModules } from '../shared/modules.ts';
import { initCommand, TERRAFORM } from '../shared/programs.ts';
import { terraformScripts } from '../shared/scripts.ts';
import { terraformAdapters } from './adapter.ts';

export const terraform = defineTool({
  name: 'terraform',
  packs: ['terraform'],
  adapters: terraformAdapters,
  config: false,
  scripts: terraformScripts,
  adoption: false,
  guard: false,
  suppressions: false,
  staticOnly: { slots: ['format'] },
  leftovers: false,
  prerequisites: {
    ci: {
      // The action's wrapper adds text to the output, and changes the exit code.
      setUpStep: (version) => ({
        uses: 'hashicorp/setup-terraform@v3',
        with: { terraform_version: version, terraform_wrapper: false },
      }),
      commands: (scope) => rootModules(scope).map((module) => initCommand(TERRAFORM, module)),
      leaves: ['.terraform/'],
    },
  },
  init: false,
});
