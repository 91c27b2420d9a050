import { parseToml } from '../../../lib/formats/toml.ts';
import { defineTool } from '../../define-tool.ts';
import { checkUnless } from '../../shared/check-args.ts';
import { withPackage } from '../shared/scripts.ts';
import { staticcheckAdapter } from './adapter.ts';

const lintArgs = checkUnless(/^--?(version|explain|list-checks|merge|matrix)(=|$)|^[^-].*\.go$/);

export const staticcheck = defineTool({
  name: 'staticcheck',
  packs: ['go'],
  adapters: [staticcheckAdapter],
  config: { files: ['staticcheck.conf'] },
  scripts: { checkArgs: (...call) => withPackage(lintArgs(...call)) },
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
