import type { ToolBlock } from '../../model.ts';
import { pinned } from './versions.ts';

/** YAML, since formatters disagree on trailing commas in JSONC. */
export const MARKDOWNLINT_CONFIG = '.markdownlint-cli2.yaml';

const data = {
  globs: ['**/*.md'],
  ignores: ['**/node_modules', '{LICENSE,LICENCE}*'],
  gitignore: '.gitignore',
  config: { default: true, 'line-length': false, 'no-duplicate-heading': { siblings_only: true } },
};

export const markdownlint: ToolBlock<'markdownlint-cli2'> = {
  tools: ['markdownlint-cli2'],
  slot: 'docs',
  langs: ['ts'],
  provide: () => ({
    files: [{ path: MARKDOWNLINT_CONFIG, data }],
    devDependencies: pinned('markdownlint-cli2'),
    checks: { docs: 'markdownlint-cli2' },
    words: ['markdownlint'],
  }),
};
