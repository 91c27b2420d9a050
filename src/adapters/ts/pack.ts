import type { Pack } from '../adapter.ts';

export const tsPack: Pack = {
  name: 'ts',
  markers: ['package.json', 'pnpm-workspace.yaml', 'tsconfig.json'],
  extensions: ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
  adapters: [],
};
