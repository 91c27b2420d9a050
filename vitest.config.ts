import { defineConfig } from 'vitest/config';

const exclude = ['**/fixtures/**', '**/node_modules/**'];

export default defineConfig({
  test: {
    // Limits only catch a hang: speed is measured by the benchmarks.
    testTimeout: 600_000,
    hookTimeout: 600_000,
    maxWorkers: '100%',
    projects: [
      { extends: true, test: { name: 'quick', include: ['test/**/*.test.ts'], exclude } },
      { extends: true, test: { name: 'e2e', include: ['e2e/**/*.test.ts'], exclude } },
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
