import { defineTool } from '../../define-tool.ts';
import { rootModules } from '../shared/modules.ts';
import { initCommand, TOFU } from '../shared/programs.ts';
import { terraformScripts } from '../shared/scripts.ts';
import { tofuAdapters } from './adapter.ts';

export const tofu = defineTool({
  name: 'tofu',
  packs: ['terraform'],
  adapters: tofuAdapters,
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
        uses: 'opentofu/setup-opentofu@v1',
        with: { tofu_version: version, tofu_wrapper: false },
      }),
      commands: (scope) => rootModules(scope).map((module) => initCommand(TOFU, module)),
      leaves: ['.terraform/'],
    },
  },
  init: false,
});
