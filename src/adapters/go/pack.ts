import type { Pack } from '../adapter.ts';

export const goPack: Pack = {
  name: 'go',
  markers: ['go.mod', 'go.work'],
  extensions: ['.go'],
  adapters: [],
};
