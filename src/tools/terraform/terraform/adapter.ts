import type { Scope } from '../../adapter.ts';
import { validateAndFormat } from '../shared/adapters.ts';
import { configurationFiles } from '../shared/modules.ts';
import { TERRAFORM } from '../shared/programs.ts';
import { tofuEvidence } from '../tofu/adapter.ts';

/** OpenTofu reads the same files, so they show Terraform only when nothing shows OpenTofu. */
function terraformEvidence(scope: Scope): string | undefined {
  return tofuEvidence(scope) ? undefined : configurationFiles(scope)[0];
}

export const terraformAdapters = validateAndFormat(TERRAFORM, terraformEvidence, 'tf,tfvars,tftest.hcl');
