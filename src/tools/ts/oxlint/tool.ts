import { defineTool } from '../../define-tool.ts';
import { withAnyExtension } from '../../shared/config-names.ts';
import { oxlintAdapter } from './adapter.ts';
import { CONFIG_NAMES } from './reads.ts';

export const oxlint = defineTool({
  name: 'oxlint',
  packs: ['ts'],
  adapters: [oxlintAdapter],
  config: { files: CONFIG_NAMES, otherFiles: [withAnyExtension('oxlint.config')], alsoReads: ['tsconfig.json'] },
  scripts: {
    additiveFlags: /^--(max-warnings=0|threads=.+|deny-warnings|report-unused-disable-directives)$/,
    takesNoGlobs: true,
  },
  adoption: false,
  guard: {},
  suppressions: {
    comments: {
      'eslint-line': /^oxlint-disable-(?:next-)?line\b(.*?)(?:\s--.*)?$/,
      'eslint-file': /^oxlint-disable(?![\w-])(.*?)(?:\s--.*)?$/,
    },
  },
  staticOnly: {
    flags: /^(-[ADW]|--(allow|deny|warn|deny-warnings|max-warnings|quiet|ignore-pattern|[\w-]+-plugin)(=.*)?)$/,
    // Type-aware rules start a program from the project's node_modules.
    configs: { refused: ['jsplugins', 'typeaware', 'typecheck'], inherits: ['extends'] },
  },
  leftovers: false,
  prerequisites: false,
  init: true,
});
