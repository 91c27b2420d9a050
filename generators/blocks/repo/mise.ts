import type { Block } from '../../model.ts';
import { NODE_VERSION } from '../node-version.ts';

export const mise: Block = {
  provide: () => ({ mise: { tools: { node: NODE_VERSION } } }),
  assemble: (parts) => [{ path: 'mise.toml', data: parts.mise }],
};
