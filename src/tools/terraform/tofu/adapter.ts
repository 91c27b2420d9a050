import path from 'node:path';

import { pinnedByMise } from '../../../toolchain/mise-config.ts';
import { versionFileOf } from '../../../toolchain/tf-version.ts';
import type { Scope } from '../../adapter.ts';
import { validateAndFormat } from '../shared/adapters.ts';
import { TERRAFORM, TOFU } from '../shared/programs.ts';

export function tofuEvidence(scope: Scope): string | undefined {
  const versionFile = versionFileOf(TOFU, scope);
  const isTofuLock = (file: string): boolean =>
    file.endsWith('.terraform.lock.hcl') &&
    /"tofu init"|registry\.opentofu\.org/.test(scope.source.readText(path.join(scope.cwd, file)) ?? '');
  return (
    (versionFile && path.relative(scope.cwd, versionFile)) ??
    scope.files.find((file) => file.endsWith('.tofu') || isTofuLock(file)) ??
    (pinnedByMise(TERRAFORM, scope) ? undefined : pinnedByMise(TOFU, scope))
  );
}

export const tofuAdapters = validateAndFormat(TOFU, tofuEvidence, 'tf,tfvars,tftest.hcl,tofu,tofutest.hcl');
