import { defineTool } from '../../define-tool.ts';
import { CSPELL_CONFIG_GLOB, cspellAdapter } from './adapter.ts';

const CONFIG_GLOBS = [CSPELL_CONFIG_GLOB, `.{config,vscode}/${CSPELL_CONFIG_GLOB}`];

export const cspell = defineTool({
  name: 'cspell',
  packs: ['repo'],
  adapters: [cspellAdapter],
  config: { files: CONFIG_GLOBS, packageKeys: ['cspell'] },
  scripts: { impliesSubcommand: /^(?!(trace|check|suggestions|link|init|dictionaries)$)/ },
  adoption: { ignoreWordsDirective: (words) => `cspell:ignore ${words.join(' ')}` },
  guard: { coversByDefault: ['**'] },
  suppressions: {
    comments: {
      'spell-line': /^(?:c?spell|spell-?checker)\s*::?\s*disable-(?:next-line|next|line)\b/i,
      'spell-range': /^(?:c?spell|spell-?checker)\s*::?\s*(?:disable(?![\w-])|off\b|ignoreRegExp)/i,
    },
  },
  staticOnly: {
    flags: /^--((no-)?gitignore|dot|no-must-find-files|exclude|locale|show-suggestions)(=|$)/,
    configs: { refused: ['plugins', 'reporters', 'usepnp', 'pnpfiles'], inherits: ['import'] },
  },
  leftovers: ['.cspellcache'],
  prerequisites: false,
  init: true,
});
