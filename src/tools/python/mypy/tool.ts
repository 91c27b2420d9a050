import { defineTool } from '../../define-tool.ts';
import { pythonSections } from '../../shared/config-names.ts';
import { CONFIGS, mypyAdapter } from './adapter.ts';

export const mypy = defineTool({
  name: 'mypy',
  packs: ['python'],
  adapters: [mypyAdapter],
  config: { files: CONFIGS },
  scripts: false,
  adoption: false,
  guard: { sections: pythonSections('mypy') },
  suppressions: {
    comments: {
      'python-types': /^type:\s*ignore\b(?:\[([^\]]*)\])?/,
      'python-types-file': /^mypy:\s*((?:ignore|disable|allow|no)\S*)/,
    },
  },
  staticOnly: false,
  leftovers: ['.mypy_cache'],
  prerequisites: false,
  init: false,
});
