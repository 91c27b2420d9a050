import { defineTool } from '../../define-tool.ts';
import { checkUnless } from '../../shared/check-args.ts';
import { pythonSections } from '../../shared/config-names.ts';
import { withHookSettings } from '../shared/hook-args.ts';
import { CONFIGS, isortAdapter } from './adapter.ts';

export const isort = defineTool({
  name: 'isort',
  packs: ['python'],
  adapters: [isortAdapter],
  config: { files: CONFIGS },
  scripts: { checkArgs: checkUnless(/^(-V?|--show-(config|files))$/), additiveFlags: /^(--atomic|(-j|--jobs)=.+)$/ },
  adoption: false,
  guard: withHookSettings('isort', { sections: { ...pythonSections('isort'), '.isort.cfg': /^(settings|isort)\./ } }),
  suppressions: { comments: { format: /^isort:\s*(?:off|skip)/ } },
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
