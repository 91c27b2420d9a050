import type { Block } from '../../model.ts';
import { NODE_VERSION } from '../node-version.ts';

export const mise: Block = {
  provide: () => ({ mise: { tools: { node: NODE_VERSION } } }),
  assemble: (contributions) => [{ path: 'mise.toml', data: contributions.mise }],
};
