import { UserError } from '../model/errors.ts';
import { type Io, type IoOptions, isGitHubActions } from '../model/io.ts';
import type { Summary } from '../model/summary.ts';
import type { ListedCheck } from '../run/list.ts';
import type { RunSettings } from '../run/options.ts';
import type { Command } from './command.ts';
import { type CommandResult, invoke } from './invoke.ts';
import { REPORT_FLAGS, REVIEWER_FLAGS, SELECTION_FLAGS } from './run-flags.ts';

export interface RunOptions extends IoOptions, RunSettings {}

/** `summary` is what `.check/summary.json` holds. */
export type RunResult = CommandResult<{ readonly summary: Summary }>;

export type ListResult = CommandResult<{ readonly checks: readonly ListedCheck[] }>;

async function discardLastRun(io: Io, settings: RunSettings): Promise<void> {
  (await import('../run/refused.ts')).discardLastRun(io, settings);
}

/** Runs the checks: exit 0 when all passed, 1 when one failed, 2 when they could not be run. */
export function runChecks(options: RunOptions = {}): Promise<RunResult> {
  return invoke(options, async (io) => {
    const isForCi = options.sarif !== undefined || options.shard !== undefined || isGitHubActions(io.env);
    const run = isForCi ? (await import('../run/run-for-ci.ts')).runForCi : (await import('../run/run.ts')).executeRun;
    try {
      const { exitCode, summary } = await run(io, options);
      return { exitCode, summary };
    } catch (error) {
      if (error instanceof UserError) await discardLastRun(io, options);
      throw error;
    }
  });
}

/** Says what `runChecks` would run and why. It runs nothing and writes nothing. */
export function listChecks(options: RunOptions = {}): Promise<ListResult> {
  return invoke(options, async (io) => {
    const { listRun } = await import('../run/list.ts');
    return { exitCode: 0, checks: await listRun(io, options) };
  });
}

export const command: Command<RunOptions & { readonly list?: boolean }> = {
  about:
    'Run the checks, from the project root or any directory under it.\nExit 0: done. Exit 1: a check failed. Exit 2: they could not be run.',
  example: 'checkride --only types,lint --bail',
  flags: {
    ...SELECTION_FLAGS,
    changed: { type: 'boolean', help: 'Narrow each check to what changed since the base' },
    staged: { type: 'boolean', help: 'Check what a commit would hold' },
    base: { type: 'string', value: 'ref', help: 'What --changed compares with (CHECKRIDE_BASE)' },
    bail: { type: 'boolean', help: 'Run one check at a time, and stop at the first failure' },
    concurrency: { type: 'integer', value: 'n', help: 'How many checks run at once' },
    shard: { type: 'string', value: 'i/n', help: 'Run one part of the checks, for "checkride merge" to join' },
    ...REPORT_FLAGS,
    cache: { type: 'boolean', onByDefault: true, help: 'Run every check afresh' },
    list: { type: 'boolean', help: 'Show the plan and its reasons, and run nothing' },
    ...REVIEWER_FLAGS,
  },
  async refused(options, io) {
    if (!options.list) await discardLastRun(io, options);
  },
  run: (options) => (options.list ? listChecks(options) : runChecks(options)),
};
