import { defineTool } from '../../define-tool.ts';
import { parseConfig } from '../../shared/config-reader.ts';
import { CONFIGS, eslintAdapter } from './adapter.ts';

export const eslint = defineTool({
  name: 'eslint',
  packs: ['ts'],
  adapters: [eslintAdapter],
  config: {
    files: CONFIGS,
    ignoreFiles: ['.eslintignore', 'eslint-suppressions.json'],
    packageKeys: ['eslintConfig'],
    alsoReads: ['tsconfig.json'],
  },
  scripts: {
    additiveFlags: /^--(max-warnings=0|concurrency=.+|report-unused-disable-directives|no-color|no-warn-ignored)$/,
  },
  adoption: false,
  guard: {
    sections: { 'package.json': /^eslint(Config\.|(?=Ignore))/ },
    parsers: { 'eslint-suppressions.json': (text, file) => ({ ignore: parseConfig(text, file) }) },
  },
  suppressions: {
    comments: {
      'eslint-line': /^eslint-disable-(?:next-)?line\b(.*?)(?:\s--.*)?$/,
      'eslint-file': /^eslint-disable(?![\w-])(.*?)(?:\s--.*)?$/,
      'eslint-rule': /^eslint\s+(["']?[\w@/-]+["']?\s*:\s*\[?\s*["']?(?:off|warn|0|1)\b.*)/,
    },
  },
  staticOnly: false,
  leftovers: ['.eslintcache'],
  prerequisites: false,
  init: false,
});
