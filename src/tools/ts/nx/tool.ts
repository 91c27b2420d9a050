import { defineTool } from '../../define-tool.ts';
import { nxAdapter } from './adapter.ts';
import { readGraph } from './graph.ts';

export const nx = defineTool({
  name: 'nx',
  packs: ['ts'],
  adapters: [nxAdapter],
  config: { otherFiles: ['nx.json'] },
  scripts: {
    readGraph,
    // It only sends the command's log to Nx Cloud.
    unwrap: ([first, second, ...command]) => (first === 'record' && second === '--' ? [command] : undefined),
  },
  adoption: false,
  guard: false,
  suppressions: false,
  staticOnly: false,
  leftovers: ['.nx'],
  prerequisites: false,
  init: false,
});
