import { defineTool } from '../../define-tool.ts';
import { pythonSections } from '../../shared/config-names.ts';
import { pyrightScripts } from '../pyright/scripts.ts';
import { basedpyrightAdapter } from './adapter.ts';

export const basedpyright = defineTool({
  name: 'basedpyright',
  packs: ['python'],
  adapters: [basedpyrightAdapter],
  // A pyrightconfig.json alone is as likely to be for an editor.
  config: { otherFiles: ['pyrightconfig.json'] },
  scripts: pyrightScripts,
  adoption: false,
  guard: { sections: pythonSections('(based)?pyright') },
  // Its comments are pyright's.
  suppressions: false,
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
