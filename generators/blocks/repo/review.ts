import type { ToolBlock } from '../../model.ts';

/** A review calls a paid model, so it runs only on request. */
export const review: ToolBlock<'prosecheck'> = {
  tools: ['prosecheck'],
  slot: 'review',
  provide: () => ({
    files: [
      { from: 'templates/prosecheck/starter-rules.md', to: 'RULES.md', starter: true },
      { path: '.prosecheck/config.json', data: {}, starter: true },
      { path: '.prosecheck/.gitignore', text: 'config.local.json\n', starter: true },
    ],
    checks: { review: { use: 'prosecheck', onRequest: true } },
    words: ['prosecheck'],
  }),
};
