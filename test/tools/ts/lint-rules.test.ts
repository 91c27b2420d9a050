import { expect, test } from 'vitest';

import { fixturesOf, judge, PARSING_ADAPTERS } from '../fixtures.ts';

function findingsIn(tool: string, fixture: string) {
  return PARSING_ADAPTERS.filter(({ name }) => name === tool).flatMap((adapter) =>
    fixturesOf(adapter).flatMap(({ file, input }) => (file === fixture ? judge(adapter, input).findings : [])),
  );
}

/** The sizes of each rule's first finding. */
const sizesIn = (tool: string, fixture = 'lint.sizes.exit1.json') =>
  Object.fromEntries(
    findingsIn(tool, fixture)
      .map(({ rule, sizes }) => [rule, sizes?.join() ?? 'none'])
      .toReversed(),
  );

test("ESLint's findings give what they measured, and never a limit or a line", () => {
  expect(sizesIn('eslint')).toEqual({
    complexity: '9',
    'max-classes-per-file': '2',
    'max-depth': '3',
    'max-len': '85',
    'max-lines': '9',
    'max-lines-per-function': '5',
    'max-nested-callbacks': '3',
    'max-params': '3',
    'max-statements': '6',
    'max-statements-per-line': '4',
    'no-secrets/no-secrets': 'none',
    'no-shadow': 'none',
    'sonarjs/cognitive-complexity': '9',
    'sonarjs/expression-complexity': '5',
    'sonarjs/max-lines': '9',
    'sonarjs/max-lines-per-function': '5',
    'sonarjs/no-duplicate-string': '3',
  });
  expect(sizesIn('xo', 'lint.findings-current.exit1.json')['max-params']).toBe('5');
});

test("so do oxlint's", () => {
  expect(sizesIn('oxlint')).toEqual({
    'eslint(complexity)': '4',
    'eslint(max-classes-per-file)': '2',
    'eslint(max-depth)': '3',
    'eslint(max-lines)': '13',
    'eslint(max-lines-per-function)': '5',
    'eslint(max-nested-callbacks)': '3',
    'eslint(max-params)': '3',
    'eslint(max-statements)': '6',
    'import(max-dependencies)': '2',
    'jest(max-expects)': '2',
    'jest(max-nested-describe)': '2',
    'jest(no-large-snapshots)': '3',
    'react(jsx-max-depth)': '3',
    'unicorn(max-nested-calls)': 'none',
    'vue(max-props)': '2',
  });
});

test('only the rule that quotes a secret is sensitive', () => {
  const sensitive = findingsIn('eslint', 'lint.sizes.exit1.json').filter(({ isSensitive }) => isSensitive);
  expect(sensitive.map(({ rule }) => rule)).toEqual(['no-secrets/no-secrets']);
});

test('a type error from Vite+ is known without the types that it quotes', () => {
  const error = findingsIn('vp', 'lint.findings.exit1.json').find(({ rule }) => rule === 'typescript(TS2353)');
  expect(error?.message).toContain('{ a: number; }');
  expect(error?.stableMessage).toMatch(/^Object literal [^{]*$/);
});
