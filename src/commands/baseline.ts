import type { BaselineChanges } from '../baseline/compare.ts';
import type { RecordSettings } from '../baseline/record-plan.ts';
import type { IoOptions } from '../model/io.ts';
import type { FileReport } from '../report/creation.ts';
import { type Command, DRY_RUN_FLAG } from './command.ts';
import { type CommandResult, invoke } from './invoke.ts';
import { SELECTION_FLAGS } from './run-flags.ts';

export interface BaselineOptions extends IoOptions, RecordSettings {
  readonly dryRun?: boolean;
}

export type BaselineResult = CommandResult<BaselineChanges & { readonly files: readonly FileReport[] }>;

/** Grandfathers today's findings: exit 1 when a check did not finish, and so could not be recorded. */
export function runBaseline(options: BaselineOptions = {}): Promise<BaselineResult> {
  return invoke(options, async (io) => {
    const [{ planRecording }, { runForDebt }] = await Promise.all([
      import('../baseline/record-plan.ts'),
      import('../run/debt.ts'),
    ]);
    const update = await planRecording(io, options, runForDebt);
    const { applyUpdate } = await import('./baseline-update.ts');
    return { ...applyUpdate(update, options.dryRun, io), added: update.added, removed: update.removed };
  });
}

export const command: Command<BaselineOptions> = {
  about:
    "Grandfather today's findings in checkride.baseline.json, so that only new ones fail.\nIt records new debt too: never run it just to get a check to pass.",
  example: 'checkride baseline\ncheckride baseline --only lint --rule no-var',
  flags: {
    ...SELECTION_FLAGS,
    rule: { type: 'list', value: 'ids', help: 'Record just these rules, as after a linter upgrade' },
    dryRun: DRY_RUN_FLAG,
  },
  run: runBaseline,
};
