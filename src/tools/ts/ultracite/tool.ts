import { defineTool } from '../../define-tool.ts';
import { unwrap } from './unwrap.ts';

/** It only starts other tools, so adoption runs those itself, and each has its findings, baseline and cache. */
export const ultracite = defineTool({
  name: 'ultracite',
  packs: ['ts'],
  adapters: [],
  config: false,
  scripts: { unwrap },
  adoption: false,
  guard: false,
  suppressions: false,
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
