import { defineTool } from '../../define-tool.ts';
import { CONFIGS, fallowDead } from './adapter.ts';
import { fallowDupes, fallowHealth } from './quality.ts';

export const fallow = defineTool({
  name: 'fallow',
  packs: ['ts'],
  adapters: [fallowDead, fallowDupes, fallowHealth],
  config: { files: CONFIGS, otherFiles: ['.fallowrc'], alsoReads: ['tsconfig.json'] },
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
