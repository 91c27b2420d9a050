import { defineTool } from '../../define-tool.ts';
import { vitestAdapter } from './adapter.ts';

export const vitest = defineTool({
  name: 'vitest',
  packs: ['ts'],
  adapters: [vitestAdapter],
  config: {
    files: ['vitest.config.{ts,mts,cts,js,mjs,cjs}', 'vitest.workspace.{ts,mts,js,mjs,json}'],
    alsoReads: ['vite.config.*'],
  },
  scripts: {
    additiveFlags:
      /^--(coverage(\.enabled)?(=true)?|coverage\.(provider|reporter)=.+|silent|logHeapUsage|no-color|no-file-parallelism|(bail|maxWorkers|minWorkers)=\d+%?)$/,
    impliesSubcommand: /^(?!(bench|related|list|init|typecheck)$)/,
  },
  adoption: { withoutOutput: (args) => args.filter((arg) => !/^--coverage\.report\w+=/.test(arg)) },
  guard: { sections: { 'vite.config': /^(?=test\.)/ }, floors: true },
  suppressions: false,
  staticOnly: false,
  leftovers: ['.vitest', '.vitest-reports'],
  prerequisites: false,
  init: true,
});
