import { defineTool } from '../../define-tool.ts';
import { CONFIGS, strykerAdapter } from './adapter.ts';

export const stryker = defineTool({
  name: 'stryker',
  packs: ['ts'],
  adapters: [strykerAdapter],
  config: { files: CONFIGS },
  scripts: false,
  adoption: false,
  guard: { floors: true },
  suppressions: { comments: { stryker: /^Stryker\s+disable\b(?:\s+next-line)?([^:]*)/ } },
  staticOnly: false,
  leftovers: ['.stryker-tmp'],
  prerequisites: false,
  init: true,
});
