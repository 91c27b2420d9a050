import { defineTool } from '../../define-tool.ts';
import { FALLOW_CONFIGS, fallowDeadAdapter } from './adapter.ts';
import { fallowDupesAdapter, fallowHealthAdapter } from './quality.ts';

export const fallow = defineTool({
  name: 'fallow',
  packs: ['ts'],
  adapters: [fallowDeadAdapter, fallowDupesAdapter, fallowHealthAdapter],
  config: { files: FALLOW_CONFIGS, otherFiles: ['.fallowrc'], alsoReads: ['tsconfig.json'] },
  scripts: { impliesSubcommand: /^(-|$)/ },
  adoption: false,
  guard: {},
  suppressions: {
    comments: {
      'fallow-line': /^fallow-ignore-(?:next-)?line\b(.*?)(?:\s--.*)?$/,
      'fallow-file': /^fallow-ignore-file\b(.*?)(?:\s--.*)?$/,
    },
  },
  staticOnly: false,
  leftovers: ['.fallow'],
  prerequisites: false,
  init: true,
});
