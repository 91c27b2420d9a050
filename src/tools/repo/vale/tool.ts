import { defineTool } from '../../define-tool.ts';
import { CONFIGS, valeAdapter } from './adapter.ts';

export const vale = defineTool({
  name: 'vale',
  packs: ['repo'],
  adapters: [valeAdapter],
  config: { files: CONFIGS.filter((name) => name.endsWith('.ini')) },
  scripts: false,
  adoption: false,
  // Each key names a rule, but for the one that only hides output.
  guard: { ruleKeys: /^(?!MinAlertLevel$)/i },
  suppressions: { comments: { vale: /^vale\s+(?:off\b|(\S+)\s*=\s*NO)/ } },
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: true,
});
