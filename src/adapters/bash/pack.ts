import type { Pack } from '../adapter.ts';

export const bashPack: Pack = {
  name: 'bash',
  markers: ['.shellcheckrc'],
  extensions: ['.sh', '.bash'],
  adapters: [],
};
