import { parseIni } from '../../../lib/formats/ini.ts';
import { defineTool } from '../../define-tool.ts';
import { checkUnless } from '../../shared/check-args.ts';
import { CONFIGS, shellcheckAdapter } from './adapter.ts';

export const shellcheck = defineTool({
  name: 'shellcheck',
  packs: ['bash'],
  adapters: [shellcheckAdapter],
  config: { files: CONFIGS },
  scripts: { checkArgs: checkUnless(/^(-V?|--list-optional)$/), additiveFlags: /^(-C\w*|--color(=\w+)?)$/ },
  adoption: false,
  guard: { parsers: Object.fromEntries(CONFIGS.map((name) => [name, parseIni])) },
  suppressions: { comments: { shellcheck: /^shellcheck\s.*?\bdisable=(\S+)/ } },
  staticOnly: { flags: /^(-[xaeiSso]|--(external-sources|severity|shell|exclude|include|enable)(=.*)?)$/ },
  leftovers: false,
  prerequisites: false,
  init: false,
});
