import { defineTool } from '../../define-tool.ts';
import { CONFIGS, golangciLintAdapter } from './adapter.ts';

export const golangciLint = defineTool({
  name: 'golangci-lint',
  packs: ['go'],
  adapters: [golangciLintAdapter],
  config: { files: CONFIGS },
  scripts: false,
  adoption: false,
  guard: {},
  suppressions: {
    comments: {
      nolint: /^nolint\b(?::\s*([\w-]+(?:\s*,\s*[\w-]+)*))?/,
      // It runs these two linters, which have comments of their own.
      gosec: /^(?:#?nosec|gosec:disable)\b((?:[\s,]+[GB]\d+)*)/,
      revive: /^revive:disable[\w-]*(?::(\S+))?/,
    },
  },
  staticOnly: false,
  leftovers: false,
  prerequisites: false,
  init: true,
});
