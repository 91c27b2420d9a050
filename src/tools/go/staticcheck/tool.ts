import { parseToml } from '../../../lib/formats/toml.ts';
import { defineTool } from '../../define-tool.ts';
import { staticcheckAdapter } from './adapter.ts';

export const staticcheck = defineTool({
  name: 'staticcheck',
  packs: ['go'],
  adapters: [staticcheckAdapter],
  config: { files: ['staticcheck.conf'] },
  scripts: false,
  adoption: false,
  guard: { parsers: { 'staticcheck.conf': parseToml } },
  suppressions: {
    comments: { 'staticcheck-line': /^lint:ignore\s+(\S+)/, 'staticcheck-file': /^lint:file-ignore\s+(\S+)/ },
  },
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
