import type { IoOptions } from '../../model/io.ts';
import type { FileReport } from '../../report/creation.ts';
import { type Command, DRY_RUN_FLAG } from '../command.ts';
import type { CommandResult } from '../invoke.ts';
import { invokeProsecheck } from './shared.ts';

export interface ProsecheckInstallHooksOptions extends IoOptions {
  readonly remove?: boolean;
  readonly dryRun?: boolean;
}

export type ProsecheckInstallHooksResult = CommandResult<{ readonly files: readonly FileReport[] }>;

/** Adds the hooks that deliver reminders to `.claude/settings.local.json`. */
export function runProsecheckInstallHooks(
  options: ProsecheckInstallHooksOptions = {},
): Promise<ProsecheckInstallHooksResult> {
  return invokeProsecheck(options, async (io) => {
    const { planHooks } = await import('../../prosecheck/setup/hooks.ts');
    const { applyCreation } = await import('../apply.ts');
    const creation = await planHooks(io, !options.remove);
    return { exitCode: 0, files: applyCreation(creation, options.dryRun, io) };
  });
}

export const command: Command<ProsecheckInstallHooksOptions> = {
  about: 'Add the Claude Code hooks that deliver reminders to .claude/settings.local.json, and keep your own settings.',
  example: 'prosecheck install-hooks',
  flags: { remove: { type: 'boolean', help: 'Take the hooks out again' }, dryRun: DRY_RUN_FLAG },
  run: runProsecheckInstallHooks,
};
