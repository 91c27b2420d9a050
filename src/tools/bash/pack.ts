import type { Pack } from '../adapter.ts';
import { shellcheck } from './shellcheck/adapter.ts';
import { shfmt } from './shfmt/adapter.ts';

export const bashPack: Pack = {
  name: 'bash',
  markers: ['.shellcheckrc'],
  extensions: ['.sh', '.bash'],
  adapters: [shfmt, shellcheck],
};
