import type { Pack } from '../adapter.ts';

export const repoPack: Pack = {
  name: 'repo',
  markers: [],
  extensions: [],
  adapters: [],
};
