import type { ToolBlock } from '../../model.ts';
import { isAdopted } from './layout.ts';
import { pinned } from './versions.ts';

const ANY_PROJECT = {
  $schema: './node_modules/oxlint/configuration_schema.json',
  plugins: ['typescript', 'unicorn', 'oxc'],
  categories: { correctness: 'error' },
};

const NEW_PROJECT = {
  ...ANY_PROJECT,
  plugins: [...ANY_PROJECT.plugins, 'import', 'promise', 'vitest'],
  categories: { correctness: 'error', suspicious: 'error' },
  options: { typeAware: true },
  rules: {
    eqeqeq: 'error',
    'no-var': 'error',
    'prefer-const': 'error',
    'typescript/ban-ts-comment': 'error',
    'typescript/no-explicit-any': 'error',
    'typescript/no-misused-promises': 'error',
    'typescript/no-non-null-assertion': 'error',
    'typescript/switch-exhaustiveness-check': 'error',
  },
};

export const oxlint: ToolBlock<'oxlint'> = {
  tools: ['oxlint'],
  slot: 'lint',
  langs: ['ts'],
  provide: (inputs) => ({
    files: [{ path: '.oxlintrc.json', data: isAdopted(inputs) ? ANY_PROJECT : NEW_PROJECT }],
    // Type-aware rules need a tsconfig that TypeScript 7 accepts, which an adopted repository may not have.
    devDependencies: isAdopted(inputs) ? pinned('oxlint') : pinned('oxlint', 'oxlint-tsgolint'),
    checks: { lint: 'oxlint' },
    words: ['oxlint', 'tsgolint'],
  }),
};
