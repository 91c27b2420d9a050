import { shellLine } from '../../../lib/text.ts';
import type { ProgramSpec } from '../../../model/program.ts';

export const TERRAFORM: ProgramSpec = {
  bin: 'terraform',
  mise: ['terraform'],
  versionFile: { name: '.terraform-version', manager: 'tfenv' },
};
export const TOFU: ProgramSpec = {
  bin: 'tofu',
  mise: ['opentofu'],
  versionFile: { name: '.opentofu-version', manager: 'tofuenv' },
};

/** The command that installs a module's providers and modules, and needs no credentials. */
export function initCommand({ bin }: Pick<ProgramSpec, 'bin'>, module: string): string {
  return shellLine([bin, `-chdir=${module}`, 'init', '-backend=false']);
}
