import { defineConfig } from 'vitest/config';

// The tests that run the verdict, baseline and cache code in this process, where Stryker can switch a mutant on.
export default defineConfig({
  test: {
    include: [
      'test/tools/verdict.test.ts',
      'test/baseline/rules/*.test.ts',
      'test/cache/{entry,reads,results,store,tree}.test.ts',
    ],
    setupFiles: ['test/support/own-temp-dir.ts'],
    testTimeout: 120_000,
  },
});
