import type { ToolBlock } from '../../model.ts';
import { frameworkTests } from './framework-tests.ts';
import { isAdopted, layoutOf, rootAppKind, sourceCondition, workspaceGlobs } from './layout.ts';
import { pinned } from './versions.ts';

export const vitest: ToolBlock<'vitest'> = {
  tools: ['vitest'],
  slot: 'test',
  langs: ['ts'],
  testPackage: 'vitest',
  provide(inputs) {
    const isNew = !isAdopted(inputs);
    const groups = workspaceGlobs(inputs).map((glob) => glob.replace('/*', ''));
    const values = {
      condition: sourceCondition(inputs) ?? false,
      members: groups.length > 1 ? `{${groups.join()}}` : (groups[0] ?? false),
      isWeb: rootAppKind(inputs) === 'web',
      // The apps that 0.1.0 wrote test their main.ts only in a process of its own, which coverage cannot see.
      skipsMain: !inputs.edition && layoutOf(inputs).libs !== undefined,
    };
    // An adopted repository may be CommonJS, where the config needs the `.mts` extension.
    const to = isNew ? 'vitest.config.ts' : 'vitest.config.mts';
    return {
      files: [{ from: `templates/ts/config/${to}.hbs`, to, values }],
      // vite is vitest's peer, which yarn does not install by itself.
      devDependencies: isNew ? pinned('vitest', 'vite', '@vitest/coverage-v8') : pinned('vitest', 'vite'),
      packageJson: isNew ? { scripts: { test: 'vitest run', 'test:watch': 'vitest --coverage.enabled=false' } } : {},
      checks: { test: 'vitest' },
      ...(inputs.starter && frameworkTests(inputs.starter)),
      ignore: ['/coverage/', '.vitest/'],
      words: ['vite', 'vitest'],
    };
  },
};
