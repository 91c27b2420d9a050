import type { Pack } from '../pack.ts';

export const bashPack: Pack = {
  name: 'bash',
  markers: ['.shellcheckrc'],
  extensions: ['.sh', '.bash'],
};
