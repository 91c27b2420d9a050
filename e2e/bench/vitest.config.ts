import { defineConfig } from 'vitest/config';

// vitest only sets the projects up and picks the cases. What is timed is real processes, one at a time.
export default defineConfig({
  test: {
    include: ['e2e/bench/*.race.ts'],
    globalSetup: ['test/support/global-setup.ts'],
    testTimeout: 3_600_000,
    hookTimeout: 3_600_000,
    fileParallelism: false,
    reporters: ['dot'],
  },
});
