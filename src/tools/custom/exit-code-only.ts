import type { Adapter } from '../adapter.ts';

/** The adapter of a custom check without `findings`, whose exit code alone decides. */
export const EXIT_CODE_ONLY: Adapter = {
  name: 'custom',
  slot: 'lint',
  description: '',
  detect: {},
  output: { from: 'stdout', format: 'text' },
};
