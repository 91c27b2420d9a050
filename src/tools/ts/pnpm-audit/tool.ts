import { defineTool } from '../../define-tool.ts';
import { pnpmAuditAdapter } from './adapter.ts';

export const pnpmAudit = defineTool({
  name: 'pnpm-audit',
  packs: ['ts'],
  adapters: [pnpmAuditAdapter],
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
