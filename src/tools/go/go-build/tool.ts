import { defineTool } from '../../define-tool.ts';
import { goBuildAdapter } from './adapter.ts';

export const goBuild = defineTool({
  name: 'go-build',
  packs: ['go'],
  adapters: [goBuildAdapter],
  config: false,
  scripts: false,
  adoption: false,
  guard: false,
  suppressions: { comments: { 'go-build': /^go:build\s+(?:ignore|never|false)\b/ } },
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: true,
});
