import { defineTool } from '../../define-tool.ts';
import { biomeFormatAdapter, biomeLintAdapter } from './adapter.ts';
import { biomeAdoption } from './adoption.ts';
import { BIOME_CONFIGS } from './config.ts';
import { biomeScripts } from './scripts.ts';

export const biome = defineTool({
  name: 'biome',
  packs: ['ts'],
  adapters: [biomeFormatAdapter, biomeLintAdapter],
  config: { files: BIOME_CONFIGS },
  scripts: biomeScripts,
  adoption: biomeAdoption,
  guard: {},
  suppressions: {
    comments: {
      'biome-line': /^biome-ignore\s+([^\s:]*)/,
      'biome-file': /^biome-ignore-(?:all|start)\s+([^\s:]*)/,
    },
  },
  staticOnly: {
    flags: /^--(error-on-warnings|no-errors-on-unmatched)$/,
    configs: { refused: ['plugins'], inherits: ['extends'] },
  },
  leftovers: false,
  prerequisites: false,
  init: false,
});
