import { defineTool } from '../../define-tool.ts';
import { pythonSections } from '../../shared/config-names.ts';
import { TYPOS_CONFIGS, typosAdapter } from './adapter.ts';

export const typos = defineTool({
  name: 'typos',
  packs: ['repo'],
  adapters: [typosAdapter],
  config: { files: TYPOS_CONFIGS },
  scripts: {},
  // typos would find misspelled words in the baseline's hashes.
  adoption: { hidesBaselineIn: '.ignore' },
  guard: { sections: { ...pythonSections('typos'), 'Cargo.toml': /^\w+\.metadata\.typos\./ } },
  suppressions: false,
  staticOnly: { flags: /^--(hidden|force-exclude|exclude|locale)(=|$)/ },
  leftovers: false,
  prerequisites: false,
  init: true,
});
