import { readText } from '../../../lib/fs/files.ts';
import { stringAt } from '../../../lib/unknown.ts';
import type { ProgramSpec } from '../../../model/program.ts';
import { findUpward } from '../../../project/find-upward.ts';
import type { Scope } from '../../adapter.ts';

export function managerProgram({ packageManager = 'npm' }: Pick<Scope, 'packageManager'>): ProgramSpec {
  return { bin: packageManager, mise: [packageManager], ambient: true };
}

/** Whether the project uses Yarn 1, whose commands and output differ from those of later versions. */
export function isClassicYarn(scope: Scope): boolean {
  const declared = /^yarn@(\d+)/.exec(stringAt(scope.packageJson?.raw, 'packageManager') ?? '')?.[1];
  if (declared !== undefined) return declared === '1';
  const lockfile = findUpward(scope, 'yarn.lock');
  return !findUpward(scope, '.yarnrc.yml') && !(lockfile && /^__metadata:/m.test(readText(lockfile) ?? ''));
}
