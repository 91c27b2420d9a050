import { defineTool } from '../../define-tool.ts';
import { cargoScripts } from '../shared/scripts.ts';
import { CONFIGS, rustfmtAdapter } from './adapter.ts';

export const rustfmt = defineTool({
  name: 'rustfmt',
  packs: ['rust'],
  adapters: [rustfmtAdapter],
  config: { files: CONFIGS },
  scripts: cargoScripts,
  adoption: false,
  guard: {},
  suppressions: { attribute: /\b(rustfmt::skip)/ },
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: true,
});
