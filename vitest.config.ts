import { defineConfig } from 'vitest/config';

import { IS_LONG_RUN } from './test/support/long-run.ts';

const exclude = ['**/fixtures/**', '**/node_modules/**'];

/** Each is a matrix of real tools, clients or faults. With them the suite would pass its limit of 20 minutes. */
const LONG_ONLY = [
  'e2e/adopt/stylelint.test.ts',
  'e2e/faults/faults.test.ts',
  'e2e/hooks/clients.test.ts',
  'e2e/init/generate.test.ts',
  'e2e/languages/shapes.test.ts',
  'e2e/parity/{go,turborepo}.test.ts',
];
const e2eExclude = IS_LONG_RUN ? exclude : [...exclude, ...LONG_ONLY];

export default defineConfig({
  test: {
    // Limits only catch a hang: speed is measured by the benchmarks.
    testTimeout: 600_000,
    hookTimeout: 600_000,
    maxWorkers: '100%',
    projects: [
      { extends: true, test: { name: 'quick', include: ['test/**/*.test.ts'], exclude } },
      { extends: true, test: { name: 'e2e', include: ['e2e/**/*.test.ts'], exclude: e2eExclude } },
    ],
    globalSetup: ['test/support/global-setup.ts'],
    coverage: {
      provider: 'v8',
      include: ['src/**/*.ts', 'generators/**/*.ts'],
      reporter: ['text-summary', 'json-summary'],
      thresholds: { lines: 85 },
    },
  },
});
