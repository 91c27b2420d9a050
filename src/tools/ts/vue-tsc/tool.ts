import { defineTool } from '../../define-tool.ts';
import { SYNC_COMMANDS } from '../shared/frameworks.ts';
import { withoutOutput } from '../tsc/arguments.ts';
import { tscScripts } from '../tsc/scripts.ts';
import { vueTscAdapter } from './adapter.ts';

export const vueTsc = defineTool({
  name: 'vue-tsc',
  packs: ['ts'],
  adapters: [vueTscAdapter],
  config: { alsoReads: ['tsconfig.json'] },
  scripts: { ...tscScripts, alsoRuns: SYNC_COMMANDS },
  adoption: { withoutOutput },
  // Its options are in the tsconfig, which is tsc's to compare.
  guard: false,
  suppressions: {
    comments: {
      'vue-element': /^@vue-(?:ignore|expect-error)\b/,
      'vue-subtree': /^@vue-skip\b/,
      // A comment at the top of a component overrides `vueCompilerOptions`.
      'vue-option': /^@(skipTemplateCodegen(?= true)|(?:strict|checkUnknown|checkRequired)[A-Z]\w+(?= false))/,
    },
  },
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
