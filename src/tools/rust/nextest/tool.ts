import { defineTool } from '../../define-tool.ts';
import { nextestAdapter } from './adapter.ts';

export const nextest = defineTool({
  name: 'nextest',
  packs: ['rust'],
  adapters: [nextestAdapter],
  config: { files: ['.config/nextest.toml'] },
  scripts: false,
  adoption: false,
  guard: {},
  suppressions: false,
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
