import type { IoOptions } from '../model/io.ts';
import type { MergeSettings } from '../run/shards/merge.ts';
import type { RunResult } from './check.ts';
import type { Command } from './command.ts';
import { invoke } from './invoke.ts';
import { REPORT_FLAGS, REVIEWER_FLAGS } from './run-flags.ts';

export interface MergeOptions extends IoOptions, MergeSettings {}

export type MergeResult = RunResult;

/** Joins the results of shards: exit 0 or 1 as the whole run would, and 2 when they are not all of one run. */
export function runMerge(options: MergeOptions = {}): Promise<MergeResult> {
  return invoke(options, async (io) => (await import('../run/shards/merge.ts')).mergeShards(io, options));
}

export const command: Command<MergeOptions> = {
  operands: '<dir…>',
  about:
    'Join the output directories of runs with --shard into one summary and verdict.\nExit 2 when a shard is missing or is from another commit.',
  example: 'checkride merge shards/* --strict --sarif checkride.sarif',
  flags: { ...REPORT_FLAGS, out: REVIEWER_FLAGS.out },
  words: (directories) => ({ directories }),
  run: runMerge,
};
