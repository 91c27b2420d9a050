import type { Pack } from '../pack.ts';

export const terraformPack: Pack = {
  name: 'terraform',
  markers: ['.terraform.lock.hcl', '*.tf', '*.tofu'],
  extensions: ['.tf', '.tofu'],
};
