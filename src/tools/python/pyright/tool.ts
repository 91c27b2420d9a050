import { defineTool } from '../../define-tool.ts';
import { pyrightAdapter } from './adapter.ts';
import { pyrightScripts } from './scripts.ts';

export const pyright = defineTool({
  name: 'pyright',
  packs: ['python'],
  adapters: [pyrightAdapter],
  // A pyrightconfig.json alone is as likely to be for an editor.
  config: { otherFiles: ['pyrightconfig.json'] },
  scripts: pyrightScripts,
  adoption: false,
  // The policy of basedpyright compares the configs of both, so that a weakening is reported once.
  guard: false,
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
