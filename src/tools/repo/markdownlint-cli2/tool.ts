import { defineTool } from '../../define-tool.ts';
import { withAnyExtension } from '../../shared/config-names.ts';
import { markdownlintAdapter } from './adapter.ts';

export const markdownlint = defineTool({
  name: 'markdownlint-cli2',
  packs: ['repo'],
  adapters: [markdownlintAdapter],
  config: {
    files: ['.markdownlint-cli2.{jsonc,yaml,cjs,mjs}'],
    otherFiles: [withAnyExtension('.markdownlint{,-cli2}')],
    ignoreFiles: ['.markdownlintignore'],
    packageKeys: ['markdownlint-cli2'],
    alsoReads: ['.markdownlint.*'],
  },
  scripts: {},
  adoption: false,
  guard: { ruleKeys: /^(config\.)?([A-Z]+\d+|[a-z\d-]+)$/, unnamedRules: 'error', coversByDefault: ['**/*.md'] },
  suppressions: {
    comments: {
      'markdown-line': /^markdownlint-disable-(?:next-)?line\b(.*)/,
      'markdown-range': /^markdownlint-(?:disable(?:-file)?|configure-file)(?![\w-])(.*)/,
    },
  },
  staticOnly: {
    flags: /^--no-globs$/,
    configs: {
      refused: ['customrules', 'markdownitplugins', 'outputformatters', 'modulepaths', 'fix'],
      inherits: ['extends'],
    },
  },
  leftovers: false,
  prerequisites: false,
  init: true,
});
