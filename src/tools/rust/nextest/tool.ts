import { defineTool } from '../../define-tool.ts';
import { cargoScripts } from '../shared/scripts.ts';
import { nextestAdapter } from './adapter.ts';

export const nextest = defineTool({
  name: 'nextest',
  packs: ['rust'],
  adapters: [nextestAdapter],
  config: { files: ['.config/nextest.toml'] },
  scripts: {
    ...cargoScripts,
    checkArgs: (args, written, slot) =>
      written[1] === 'run' ? cargoScripts.checkArgs(args, written, slot) : undefined,
  },
  adoption: false,
  guard: {},
  suppressions: false,
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
