import { defineTool } from '../../define-tool.ts';
import { npmAuditAdapter } from './adapter.ts';

export const npmAudit = defineTool({
  name: 'npm-audit',
  packs: ['ts'],
  adapters: [npmAuditAdapter],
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
