import { defineTool } from '../../define-tool.ts';
import { pythonSections } from '../../shared/config-names.ts';
import { CONFIGS, ruffFormat, ruffLint } from './adapter.ts';
import { ruffScripts } from './scripts.ts';

export const ruff = defineTool({
  name: 'ruff',
  packs: ['python'],
  adapters: [ruffFormat, ruffLint],
  config: { files: CONFIGS },
  scripts: ruffScripts,
  adoption: false,
  guard: { sections: pythonSections('ruff') },
  // It also obeys the comments of Black, isort and flake8.
  suppressions: {
    comments: {
      'noqa-file': /^ruff:\s*(?:noqa\b(?::\s*([A-Z]+\d+(?:[\s,]+[A-Z]+\d+)*))?|disable\b)/i,
    },
  },
  staticOnly: { flags: /^--(preview|force-exclude|(extend-)?(select|ignore|exclude)|line-length)(=|$)/ },
  leftovers: ['.ruff_cache'],
  prerequisites: false,
  init: false,
});
