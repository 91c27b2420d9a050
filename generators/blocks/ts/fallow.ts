import type { ToolBlock } from '../../model.ts';
import { sourceCondition } from './layout.ts';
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

export const fallow: ToolBlock<'fallow'> = {
  tools: ['fallow'],
  slot: 'dead',
  langs: ['ts'],
  provide(inputs) {
    const condition = sourceCondition(inputs);
    const data = {
      ...(condition && { resolve: { conditions: [condition] } }),
      rules: Object.fromEntries(RAISED_TO_ERRORS.map((rule) => [rule, 'error'])),
    };
    return {
      files: [{ path: 'fallow.toml', data }],
      devDependencies: pinned('fallow'),
      checks: { dead: 'fallow' },
      ignore: ['.fallow/'],
    };
  },
};
