import type { ToolBlock } from '../../model.ts';
import { fixedToolBlock } from '../mise/tool.ts';
import { misePin, MUTANTS } from '../mise/versions.ts';
import { isAdopted, managerOf, sourceDirectories } from '../ts/layout.ts';
import { pinned } from '../ts/versions.ts';

const RUNNER = '@stryker-mutator/vitest-runner';

const stryker: ToolBlock<'stryker'> = {
  tools: ['stryker'],
  slot: 'mutation',
  langs: ['ts'],
  provide(inputs) {
    const isNew = !isAdopted(inputs);
    // An app's main.ts runs in a process of its own, where no mutant is switched on.
    const mutate = [
      ...sourceDirectories(inputs).map((directory) => `${directory}/**/*.ts`),
      '!**/__tests__/**',
      '!**/src/main.ts',
    ];
    // An adopted repository may use any test runner, and its `test` script works with all of them.
    const runner = isNew
      ? { testRunner: 'vitest', plugins: [RUNNER], mutate }
      : { testRunner: 'command', commandRunner: { command: `${managerOf(inputs)} run test` } };
    return {
      files: [{ path: 'stryker.config.json', data: { ...runner, thresholds: { high: 90, low: 80, break: 80 } } }],
      devDependencies: isNew ? pinned('@stryker-mutator/core', RUNNER) : pinned('@stryker-mutator/core'),
      checks: { mutation: { use: 'stryker', onRequest: true } },
      ignore: ['.stryker-tmp/'],
      words: ['stryker'],
    };
  },
};

const cargoMutants = fixedToolBlock(
  'rust',
  'mutation',
  { use: 'cargo-mutants', onRequest: true },
  { mise: misePin(MUTANTS) },
);

export const MUTATION_BLOCKS = [stryker, cargoMutants];
