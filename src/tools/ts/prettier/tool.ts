import { defineTool } from '../../define-tool.ts';
import { prettierAdapter } from './adapter.ts';
import { prettierAdoption } from './adoption.ts';
import { PRETTIER_CONFIGS } from './config.ts';

export const prettier = defineTool({
  name: 'prettier',
  packs: ['ts'],
  adapters: [prettierAdapter],
  config: { files: PRETTIER_CONFIGS, ignoreFiles: ['.prettierignore'], packageKeys: ['prettier'] },
  scripts: {
    additiveFlags: /^--no-color$/,
    // A call with no operand is there for a commit hook to hand files to.
    checkArgs: (args) => (args.every((arg) => arg.startsWith('-')) ? undefined : args),
  },
  adoption: prettierAdoption,
  // Its other settings choose a style, and no style is weaker than another.
  guard: { files: ['.prettierignore'] },
  suppressions: { comments: { format: /^prettier-ignore(?!-end)/ } },
  staticOnly: false,
  leftovers: ['.prettiercache'],
  prerequisites: false,
  init: true,
});
