import { defineTool } from '../../define-tool.ts';
import { yarnAuditAdapter } from './adapter.ts';

export const yarnAudit = defineTool({
  name: 'yarn-audit',
  packs: ['ts'],
  adapters: [yarnAuditAdapter],
  config: false,
  scripts: false,
  adoption: false,
  guard: false,
  suppressions: false,
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: true,
});
