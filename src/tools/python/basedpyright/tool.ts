import { defineTool } from '../../define-tool.ts';
import { pythonSections } from '../../shared/config-names.ts';
import { basedpyrightAdapter } from './adapter.ts';

export const basedpyright = defineTool({
  name: 'basedpyright',
  packs: ['python'],
  adapters: [basedpyrightAdapter],
  // A pyrightconfig.json alone is as likely to be for an editor.
  config: { otherFiles: ['pyrightconfig.json'] },
  scripts: false,
  adoption: false,
  guard: { sections: pythonSections('(based)?pyright') },
  suppressions: {
    comments: {
      'python-types': /^pyright:\s*ignore\b(?:\[([^\]]*)\])?/,
      'python-types-file': /^pyright:\s*(basic|\w+\s*=\s*(?:false|none))/,
    },
  },
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
