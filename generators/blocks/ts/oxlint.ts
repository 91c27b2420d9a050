import type { Inputs, Table, ToolBlock } from '../../model.ts';
import { factsOf } from './frameworks.ts';
import { isAdopted } from './layout.ts';
import { pinned } from './versions.ts';

const ANY_PROJECT = {
  $schema: './node_modules/oxlint/configuration_schema.json',
  plugins: ['typescript', 'unicorn', 'oxc'],
  categories: { correctness: 'error' },
};

/** These rules of the two categories report ordinary, correct code. */
const FLAG_CORRECT_CODE = [
  'jsx-a11y/prefer-tag-over-role',
  'no-underscore-dangle',
  'promise/always-return',
  'react/react-in-jsx-scope',
  'typescript/consistent-return',
  'typescript/no-unsafe-class-instance-assignment',
  'typescript/no-unsafe-type-assertion',
  'unicorn/consistent-function-scoping',
  'vitest/require-mock-type-parameters',
];

const NEW_PROJECT = {
  ...ANY_PROJECT,
  plugins: [...ANY_PROJECT.plugins, 'import', 'promise', 'vitest', 'react', 'jsx-a11y'],
  categories: { correctness: 'error', suspicious: 'error' },
  options: { typeAware: true },
  rules: {
    eqeqeq: 'error',
    'no-var': 'error',
    'prefer-const': 'error',
    'import/no-unassigned-import': ['error', { allow: ['**/*.{css,scss,sass,less}', '@testing-library/jest-dom/*'] }],
    'react/exhaustive-deps': 'error',
    'react/rules-of-hooks': 'error',
    'typescript/ban-ts-comment': 'error',
    'typescript/no-explicit-any': 'error',
    'typescript/no-misused-promises': ['error', { checksVoidReturn: { attributes: false } }],
    'typescript/no-non-null-assertion': 'error',
    'typescript/switch-exhaustiveness-check': 'error',
    ...Object.fromEntries(FLAG_CORRECT_CODE.map((rule) => [rule, 'off'])),
  },
};

function adoptedConfig({ starter }: Inputs): Table {
  const { lintPlugins = [], lintRules } = factsOf(starter) ?? {};
  return { ...ANY_PROJECT, plugins: [...ANY_PROJECT.plugins, ...lintPlugins], ...(lintRules && { rules: lintRules }) };
}

export const oxlint: ToolBlock<'oxlint'> = {
  tools: ['oxlint'],
  slot: 'lint',
  langs: ['ts'],
  provide: (inputs) => ({
    files: [{ path: '.oxlintrc.json', data: isAdopted(inputs) ? adoptedConfig(inputs) : NEW_PROJECT }],
    // Type-aware rules need a tsconfig that TypeScript 7 accepts, which an adopted repository may not have.
    devDependencies: isAdopted(inputs) ? pinned('oxlint') : pinned('oxlint', 'oxlint-tsgolint'),
    checks: { lint: 'oxlint' },
    words: ['oxlint', 'tsgolint'],
  }),
};
