import type { ToolBlock } from '../../model.ts';
import { isAdopted, sourceCondition, sourceDirectories } from './layout.ts';
import { pinned } from './versions.ts';

export const vitest: ToolBlock<'vitest'> = {
  tools: ['vitest'],
  slot: 'test',
  langs: ['ts'],
  testPackage: 'vitest',
  provide(inputs) {
    const isNew = !isAdopted(inputs);
    const values = { condition: sourceCondition(inputs), sources: isNew && sourceDirectories(inputs) };
    // An adopted repository may be CommonJS, where the config needs the `.mts` extension.
    const to = isNew ? 'vitest.config.ts' : 'vitest.config.mts';
    return {
      files: [{ from: 'templates/ts/config/vitest.config.ts.hbs', to, values }],
      // vite is vitest's peer, which yarn does not install by itself.
      devDependencies: isNew ? pinned('vitest', 'vite', '@vitest/coverage-v8') : pinned('vitest', 'vite'),
      packageJson: isNew ? { scripts: { test: 'vitest run', 'test:watch': 'vitest --coverage.enabled=false' } } : {},
      checks: { test: 'vitest' },
      ignore: ['/coverage/', '.vitest/'],
      words: ['vite', 'vitest'],
    };
  },
};
