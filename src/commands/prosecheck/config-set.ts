import { UserError } from '../../model/errors.ts';
import type { IoOptions } from '../../model/io.ts';
import type { FileReport } from '../../report/creation.ts';
import { type Command, DRY_RUN_FLAG } from '../command.ts';
import type { CommandResult } from '../invoke.ts';
import { invokeProsecheck } from './shared.ts';

export interface ProsecheckConfigSetOptions extends IoOptions {
  /** Nested keys are joined by dots. */
  readonly key?: string;
  /** As typed on a command line: text, JSON, or for a list, items between commas. */
  readonly value?: string;
  readonly local?: boolean;
  readonly dryRun?: boolean;
}

export type ProsecheckConfigSetResult = CommandResult<{ readonly files: readonly FileReport[] }>;

const USAGE = 'Give one key and one value, as in "prosecheck config set timeout 600".';

/** Changes one setting, and keeps the rest of the file as it is. */
export function runProsecheckConfigSet(options: ProsecheckConfigSetOptions): Promise<ProsecheckConfigSetResult> {
  return invokeProsecheck(options, async (io) => {
    const { key, value, local = false, dryRun } = options;
    if (!key || value === undefined) throw new UserError(USAGE);
    const { planSetting } = await import('../../prosecheck/setup/edit-settings.ts');
    const { applyCreation } = await import('../apply.ts');
    return { exitCode: 0, files: applyCreation(planSetting(io, key, value, local), dryRun, io) };
  });
}

export const command: Command<ProsecheckConfigSetOptions> = {
  operands: '<key> <value>',
  about: 'Change one setting in .prosecheck/config.json, and keep the rest of the file as it is.',
  example: 'prosecheck config set claudeCode.defaultModel opus\nprosecheck config set environments.ci.warnAsError true',
  flags: { local: { type: 'boolean', help: 'Write config.local.json, which git ignores' }, dryRun: DRY_RUN_FLAG },
  words([key, value, extra]) {
    if (extra !== undefined) throw new UserError(USAGE);
    return { key, value };
  },
  run: runProsecheckConfigSet,
};
