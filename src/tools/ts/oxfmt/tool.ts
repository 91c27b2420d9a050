import { hasFlag } from '../../../lib/process/arguments.ts';
import { defineTool } from '../../define-tool.ts';
import { prettierStyle } from '../shared/prettier-options.ts';
import { oxfmtAdapter } from './adapter.ts';
import { classifyOxfmtEdit, OXFMT_CONFIGS, OXFMT_DEFAULTS, oxfmtLayers } from './config.ts';

export const oxfmt = defineTool({
  name: 'oxfmt',
  packs: ['ts'],
  adapters: [oxfmtAdapter],
  // It also obeys Prettier's ignore file and comments, which `guard` reads in every project.
  config: { files: OXFMT_CONFIGS },
  scripts: {
    checkArgs: (args) => (hasFlag(args, '--migrate', '--lsp') ? undefined : args),
  },
  adoption: prettierStyle(oxfmtLayers, OXFMT_DEFAULTS),
  guard: { classify: classifyOxfmtEdit },
  suppressions: { comments: { format: /^oxfmt-ignore/ } },
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: true,
});
