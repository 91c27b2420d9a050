import { defineTool } from '../../define-tool.ts';
import { tscAdapter } from './adapter.ts';
import { withoutOutput } from './arguments.ts';
import { tscBuildAdapter } from './build-adapter.ts';
import { tscScripts } from './scripts.ts';

export const tsc = defineTool({
  name: 'tsc',
  packs: ['ts'],
  adapters: [tscAdapter, tscBuildAdapter],
  config: { files: ['tsconfig.json'], otherFiles: ['[jt]sconfig*.json'] },
  scripts: tscScripts,
  adoption: { withoutOutput },
  guard: { standalone: true },
  suppressions: { comments: { 'ts-line': /^@ts-(?:ignore|expect-error)\b/, 'ts-file': /^@ts-nocheck\b/ } },
  staticOnly: false,
  leftovers: ['*.tsbuildinfo'],
  prerequisites: false,
  init: true,
});
