import { defineTool } from '../../define-tool.ts';
import { jestAdapter } from './adapter.ts';

export const jest = defineTool({
  name: 'jest',
  packs: ['ts'],
  adapters: [jestAdapter],
  config: { files: ['jest.config.{js,mjs,cjs,ts,mts,cts,json}'], packageKeys: ['jest'] },
  scripts: {
    additiveFlags:
      /^(-i|--(coverage|collectCoverage|verbose|silent|bail)(=(true|\d+))?|--(runInBand|detectOpenHandles|logHeapUsage|no-cache)|(-w|--maxWorkers)=\d+%?)$/,
  },
  adoption: false,
  guard: { floors: true },
  suppressions: false,
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: false,
});
