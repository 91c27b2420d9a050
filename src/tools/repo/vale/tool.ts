import { defineTool } from '../../define-tool.ts';
import { VALE_CONFIGS, valeAdapter } from './adapter.ts';

export const vale = defineTool({
  name: 'vale',
  packs: ['repo'],
  adapters: [valeAdapter],
  config: { files: VALE_CONFIGS.filter((name) => name.endsWith('.ini')) },
  scripts: false,
  adoption: false,
  // Every key counts as a rule, except `MinAlertLevel`, which only hides output.
  guard: { ruleKeys: /^(?!MinAlertLevel$)/i },
  suppressions: { comments: { vale: /^vale\s+(?:off\b|(\S+)\s*=\s*NO)/ } },
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: true,
});
