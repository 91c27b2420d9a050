import type { Pack } from '../adapter.ts';

export const rustPack: Pack = {
  name: 'rust',
  markers: ['Cargo.toml'],
  extensions: ['.rs'],
  adapters: [],
};
