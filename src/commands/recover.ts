import type { IoOptions } from '../model/io.ts';
import type { FileReport } from '../report/creation.ts';
import { type Command, DRY_RUN_FLAG, optionalRef } from './command.ts';
import { type CommandResult, invoke } from './invoke.ts';

export interface RecoverOptions extends IoOptions {
  /** A commit whose entries are all restored. Without it, git's history decides which entries to restore. */
  readonly ref?: string;
  readonly dryRun?: boolean;
}

export type RecoverResult = CommandResult<{ readonly files: readonly FileReport[] }>;

/** Mends a baseline that is in conflict, damaged or missing entries, and adds no debt. */
export function runRecover(options: RecoverOptions = {}): Promise<RecoverResult> {
  return invoke(options, async (io) => {
    const [{ planRecovery }, { runForDebt }] = await Promise.all([
      import('../baseline/recover/plan.ts'),
      import('../run/debt.ts'),
    ]);
    const update = await planRecovery(io, options.ref, runForDebt);
    return (await import('./baseline-update.ts')).applyUpdate(update, options.dryRun, io);
  });
}

export const command: Command<RecoverOptions> = {
  operands: '[ref]',
  about:
    "Resolve a merge conflict in the baseline, or restore what it lost, from git's history.\nIt edits that one file and adds no debt. With a ref, it brings back every entry of that commit.",
  example: 'checkride recover',
  flags: { dryRun: DRY_RUN_FLAG },
  words: (words) => ({ ref: optionalRef(words, 'recover') }),
  run: runRecover,
};
