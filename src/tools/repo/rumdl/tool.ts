import { defineTool } from '../../define-tool.ts';
import { pythonSections } from '../../shared/config-names.ts';
import { RUMDL_CONFIGS, rumdlAdapter } from './adapter.ts';

export const rumdl = defineTool({
  name: 'rumdl',
  packs: ['repo'],
  adapters: [rumdlAdapter],
  config: { files: RUMDL_CONFIGS },
  scripts: { takesNoGlobs: true },
  adoption: false,
  guard: { sections: pythonSections('rumdl'), coversByDefault: ['**/*.md'] },
  suppressions: {
    comments: {
      'markdown-line': /^rumdl-disable-(?:next-)?line\b(.*)/,
      'markdown-range': /^rumdl-(?:disable(?:-file)?|configure-file)(?![\w-])(.*)/,
    },
  },
  staticOnly: {
    flags: /^--(disable|enable|exclude|include|fail-on)(=|$)/,
    configs: { refused: ['codeblocktools'], inherits: ['extends'], sharedFiles: ['pyproject.toml'] },
  },
  leftovers: ['.rumdl_cache'],
  prerequisites: false,
  init: true,
});
