import { defineTool } from '../../define-tool.ts';
import { SYNC_COMMANDS } from '../shared/frameworks.ts';
import { nuxtAdapter } from './adapter.ts';

export const nuxt = defineTool({
  name: 'nuxt',
  packs: ['ts'],
  adapters: [nuxtAdapter],
  config: { alsoReads: ['tsconfig.json'] },
  scripts: { alsoStartedAs: 'nuxi', alsoRuns: SYNC_COMMANDS },
  adoption: false,
  guard: {
    sections: { 'nuxt.config': /^(?=(nitro\.)?typescript\.)/ },
    // `typeCheck` is about `nuxt dev` and `nuxt build`.
    classify: ({ key }) => (key === 'typescript.typeCheck' ? [] : undefined),
  },
  // The comments that silence it are vue-tsc's and tsc's.
  suppressions: false,
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
