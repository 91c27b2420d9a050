import { defineTool } from '../../define-tool.ts';
import { withAnyExtension } from '../../shared/config-names.ts';
import { knipAdapter } from './adapter.ts';

export const knip = defineTool({
  name: 'knip',
  packs: ['ts'],
  adapters: [knipAdapter],
  config: {
    files: ['{,.}knip.{json,jsonc}', 'knip{,.config}.{js,ts}'],
    otherFiles: [withAnyExtension('{,.}knip{,.config}')],
    packageKeys: ['knip'],
    alsoReads: ['tsconfig.json'],
  },
  scripts: {},
  adoption: false,
  guard: {},
  suppressions: false,
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
