import { defineTool } from '../../define-tool.ts';
import { bunAuditAdapter } from './adapter.ts';

export const bunAudit = defineTool({
  name: 'bun-audit',
  packs: ['ts'],
  adapters: [bunAuditAdapter],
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
