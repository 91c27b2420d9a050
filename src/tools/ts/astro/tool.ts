import { defineTool } from '../../define-tool.ts';
import { SYNC_COMMANDS } from '../shared/frameworks.ts';
import { astroAdapter } from './adapter.ts';

export const astro = defineTool({
  name: 'astro',
  packs: ['ts'],
  adapters: [astroAdapter],
  config: { alsoReads: ['tsconfig.json'] },
  scripts: { alsoRuns: SYNC_COMMANDS },
  adoption: false,
  // The tsconfig and the comments that silence it are tsc's.
  guard: false,
  suppressions: false,
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
