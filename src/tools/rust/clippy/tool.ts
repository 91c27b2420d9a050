import { defineTool } from '../../define-tool.ts';
import { cargoScripts } from '../shared/scripts.ts';
import { clippyAdapter, CONFIGS } from './adapter.ts';

export const clippy = defineTool({
  name: 'clippy',
  packs: ['rust'],
  adapters: [clippyAdapter],
  config: { files: CONFIGS },
  scripts: cargoScripts,
  adoption: false,
  guard: {},
  suppressions: { attribute: /\b(?:allow|expect)\s*\(([^()]*)\)/ },
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: true,
});
