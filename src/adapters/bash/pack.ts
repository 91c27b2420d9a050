import type { Pack } from '../adapter.ts';
import { shellcheck } from './shellcheck.ts';
import { shfmt } from './shfmt.ts';

export const bashPack: Pack = {
  name: 'bash',
  markers: ['.shellcheckrc'],
  extensions: ['.sh', '.bash'],
  adapters: [shfmt, shellcheck],
};
