import type { Inputs, Table, ToolBlock } from '../../model.ts';
import { factsOf } from './frameworks.ts';
import { isAdopted, layoutOf, sourceCondition, workspaceGlobs } from './layout.ts';
import { pinned } from './versions.ts';

/** The rules that only warn by default and that apply to plain TypeScript. */
const RAISED_TO_ERRORS = [
  'dev-dependencies-in-production',
  'duplicate-export-aliases',
  'package-cycle',
  're-export-cycle',
  'stale-suppressions',
  'test-only-dependencies',
  'type-only-dependencies',
  'unlisted-binaries',
  'unused-catalog-entries',
  'unused-dependency-overrides',
  'unused-dev-dependencies',
  'unused-namespace-members',
  'unused-optional-dependencies',
];

/** A build compiles `src` alone, and fails on an import from outside it. */
function boundariesOf(inputs: Inputs): Table {
  const packages = [
    ...(layoutOf(inputs).hasRootSources ? [''] : []),
    ...workspaceGlobs(inputs).map((glob) => `${glob}/`),
  ];
  return {
    zones: [
      { name: 'tests', patterns: ['**/__tests__/**'] },
      { name: 'src', patterns: packages.map((directory) => `${directory}src/**`) },
      { name: 'outside-src', patterns: ['**'] },
    ],
    rules: [{ from: 'src', allow: [] }],
  };
}

export const fallow: ToolBlock<'fallow'> = {
  tools: ['fallow'],
  slot: 'dead',
  langs: ['ts'],
  provide(inputs) {
    const condition = sourceCondition(inputs);
    const data = {
      ...factsOf(inputs.starter)?.fallow,
      ...(condition && { resolve: { conditions: [condition] } }),
      rules: {
        ...Object.fromEntries(RAISED_TO_ERRORS.map((rule) => [rule, 'error'])),
        // fallow has no types, so it misses a call on an instance whose type is inferred.
        'unused-class-members': 'warn',
      },
      ...(!isAdopted(inputs) && { boundaries: boundariesOf(inputs) }),
    };
    return {
      files: [{ path: 'fallow.toml', data }],
      devDependencies: pinned('fallow'),
      checks: { dead: 'fallow' },
      ignore: ['.fallow/'],
    };
  },
};
