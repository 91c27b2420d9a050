import type { Block } from '../../model.ts';

export const links: Block = { slot: 'links', provide: () => ({ checks: { links: 'links' } }) };
