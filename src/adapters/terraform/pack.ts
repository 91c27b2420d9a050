import type { Pack } from '../adapter.ts';

export const terraformPack: Pack = {
  name: 'terraform',
  markers: ['.terraform.lock.hcl', '*.tf', '*.tofu'],
  extensions: ['.tf', '.tofu'],
  adapters: [],
};
