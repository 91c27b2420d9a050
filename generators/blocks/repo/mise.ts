import type { Block } from '../../model.ts';

/** The Node that every new project pins. */
export const NODE_VERSION = '24.24.0';

export const mise: Block = {
  provide: () => ({ mise: { tools: { node: NODE_VERSION } } }),
  assemble: (parts) => [{ path: 'mise.toml', data: parts.mise }],
};
