import type { Pack } from '../adapter.ts';
import { terraformAdapters, tofuAdapters } from './terraform.ts';
import { tflint } from './tflint.ts';
import { trivy } from './trivy.ts';

export const terraformPack: Pack = {
  name: 'terraform',
  markers: ['.terraform.lock.hcl', '*.tf', '*.tofu'],
  extensions: ['.tf', '.tofu'],
  adapters: [...terraformAdapters, ...tofuAdapters, tflint, trivy],
};
