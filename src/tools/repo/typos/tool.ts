import { defineTool } from '../../define-tool.ts';
import { checkUnless } from '../../shared/check-args.ts';
import { pythonSections } from '../../shared/config-names.ts';
import { TYPOS_CONFIGS, typosAdapter } from './adapter.ts';

export const typos = defineTool({
  name: 'typos',
  packs: ['repo'],
  adapters: [typosAdapter],
  config: { files: TYPOS_CONFIGS },
  scripts: {
    checkArgs: checkUnless(/^(-V?|--(files|file-types|identifiers|words|type-list|(dump-config|file-list)(=.*)?))$/),
  },
  // typos would find misspelled words in the baseline's hashes.
  adoption: { hidesBaselineIn: '.ignore' },
  guard: { sections: { ...pythonSections('typos'), 'Cargo.toml': /^\w+\.metadata\.typos\./ } },
  suppressions: false,
  staticOnly: { flags: /^--(hidden|force-exclude|exclude|locale)(=|$)/ },
  leftovers: false,
  prerequisites: false,
  init: true,
});
