import type { Pack } from '../adapter.ts';
import { terraformAdapters, tofuAdapters } from './shared/adapters.ts';
import { tflint } from './tflint/adapter.ts';
import { trivy } from './trivy/adapter.ts';

export const terraformPack: Pack = {
  name: 'terraform',
  markers: ['.terraform.lock.hcl', '*.tf', '*.tofu'],
  extensions: ['.tf', '.tofu'],
  adapters: [...terraformAdapters, ...tofuAdapters, tflint, trivy],
};
