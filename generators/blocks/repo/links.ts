import type { ToolBlock } from '../../model.ts';

export const links: ToolBlock<'links'> = {
  tools: ['links'],
  slot: 'links',
  provide: () => ({ checks: { links: 'links' } }),
};
