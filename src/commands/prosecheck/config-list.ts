import type { IoOptions } from '../../model/io.ts';
import type { ListedSetting } from '../../prosecheck/setup/edit-settings.ts';
import { type Command, JSON_FLAG } from '../command.ts';
import type { CommandResult } from '../invoke.ts';
import { ENVIRONMENT_FLAG, invokeProsecheck, present } from './shared.ts';

export interface ProsecheckConfigListOptions extends IoOptions {
  readonly environment?: string;
  readonly json?: boolean;
}

export type ProsecheckConfigListResult = CommandResult<{ readonly settings: readonly ListedSetting[] }>;

/** Lists every setting, with the value that a run would use. */
export function runProsecheckConfigList(
  options: ProsecheckConfigListOptions = {},
): Promise<ProsecheckConfigListResult> {
  return invokeProsecheck(options, async (io) => {
    const { listSettings } = await import('../../prosecheck/setup/edit-settings.ts');
    const { environment, settings } = await listSettings(io, options.environment);
    const lines = settings.map(
      ({ key, value, description }) => `${key} = ${JSON.stringify(value)}\n  ${description}\n`,
    );
    present(io, options.json, settings, `In the environment "${environment}":\n\n${lines.join('')}`);
    return { exitCode: 0, settings };
  });
}

export const command: Command<ProsecheckConfigListOptions> = {
  about: 'Show every setting, what it does, and the value that a run would use.',
  example: 'prosecheck config list --env ci',
  flags: { environment: ENVIRONMENT_FLAG, json: JSON_FLAG },
  run: runProsecheckConfigList,
};
